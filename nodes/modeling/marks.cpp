#include "nodes/modeling/marks.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/base/hash.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/geometry/order.hpp"

namespace scree::modeling {
namespace {

// A node's marks are attributes such as `.mark7.top`, and `.mark7.stamp`. The number only counts along the
// way to the node, so that the passes of a for_each agree on it and their join stays small. Meshes that came
// different ways share it too, and the stamp tells those apart.
constexpr std::string_view mark_prefix = ".mark";

/// The newest first.
std::vector<int64_t> mark_numbers(const Attributes& faces) {
  std::vector<int64_t> numbers;
  for (const auto& [name, array] : faces) {
    if (name.starts_with(mark_prefix) && name.ends_with(".stamp"))
      numbers.push_back(std::strtoll(&name[mark_prefix.size()], nullptr, 10));
  }
  std::ranges::sort(numbers, std::greater());
  return numbers;
}

std::string stem_of(int64_t number) { return fmt::format("{}{}.", mark_prefix, number); }

}  // namespace

Marks::Marks(const Component& mesh, uint64_t salt)
    : stamp_(static_cast<int32_t>(hash_combine(order_of_new(mesh.points()), salt) | 1U)) {
  const std::vector<int64_t> numbers = mark_numbers(mesh[Domain::Face]);
  stem_ = stem_of(numbers.empty() ? 0 : numbers[0] + 1);
}

Field<bool> Marks::add(Component& mesh, std::string_view name, Array flags) const {
  Attributes& faces = mesh[Domain::Face];
  const std::string stamp = stem_ + "stamp", own = stem_ + std::string(name);
  if (faces.find(stamp) == nullptr) faces.set(stamp, Array::filled(faces.size(), stamp_));
  faces.set(own, std::move(flags));
  const std::vector<int64_t> numbers = mark_numbers(faces);
  for (size_t old = most; old < numbers.size(); ++old) {
    for (const auto& entry : Attributes(faces)) {
      if (entry.name.starts_with(stem_of(numbers[old]))) faces.remove(entry.name);
    }
  }
  return field::equal(field::attribute(stamp, Type::Int), Field<int32_t>(stamp_)) &&
         Field<bool>(field::attribute(own, Type::Bool));
}

Field<bool> Marks::add_last(Component& mesh, std::string_view name, size_t count) const {
  Array flags = Array::filled(mesh[Domain::Face].size(), false);
  std::fill_n(flags.edit_plane() + flags.size() - count, count, 1);
  return add(mesh, name, std::move(flags));
}

uint64_t hash_of(const Array& values) {
  uint64_t hash = 0;
  for (int p = 0; p < plane_count(values.type()); ++p) {
    uint64_t sum = 0;
    for (uint64_t i = 0; i < values.size(); ++i) sum += values.plane(p)[i] * (i + 1) * (i + 1);
    hash = hash_combine(hash, sum);
  }
  return hash;
}

}  // namespace scree::modeling
