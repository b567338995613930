#include "core/mesh/propagate.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/base/parallel.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/ids.hpp"
#include "core/geometry/order.hpp"

namespace scree {
namespace {

std::pair<size_t, size_t> range_of(const Origins& origins, size_t element) {
  if (origins.starts.empty()) return {element * origins.width, (element + 1) * origins.width};
  return {origins.starts[element], origins.starts[element + 1]};
}

bool only_copies(const Origins& origins) {
  return origins.distinct || (origins.starts.empty() && origins.width == 1 &&
                              std::ranges::all_of(origins.indices, [](int32_t index) { return index >= 0; }));
}

/// As differences from the first origin, so that equal values stay exactly what they were.
float blend(const float* values, float base, const Origins& origins, size_t first, size_t last) {
  float sum = base;
  for (size_t k = first + 1; k < last; ++k) sum += (values[origins.indices[k]] - base) * origins.weights[k];
  // Origins of a fixed width keep the NaN, because released results of scatter_on_mesh have it.
  if (!std::isnan(sum) || origins.starts.empty()) return sum;
  // The differences give NaN for an infinite value, so the values themselves are summed, without those of
  // weight 0.
  sum = 0;
  for (size_t k = first; k < last; ++k) {
    if (origins.weights[k] != 0) sum += values[origins.indices[k]] * origins.weights[k];
  }
  return sum;
}

Array mix(std::string_view name, const Array& stored, const Origins& origins) {
  const Type type = stored.type();
  Array source = stored;
  const bool has_orphans = std::ranges::any_of(origins.indices, [](int32_t index) { return index < 0; });
  if (has_orphans) source = concatenate(std::array{stored, default_array(name, type, 1)});
  const bool blends = has_float_planes(type) && type != Type::Rotation;
  Array result(type, origins.size());
  result.share_table(source);
  Word* out = result.edit_plane();
  parallel_for(result.size(), light_grain / 4, [&](size_t begin, size_t end) {
    for (int p = 0; p < plane_count(type); ++p) {
      const Word* words = source.plane(p);
      const auto* floats = source.plane<float>(p);
      Word* to = out + p * result.stride();
      for (size_t i = begin; i < end; ++i) {
        auto [first, last] = range_of(origins, i);
        const int32_t from = origins.indices[first];
        if (from < 0 || last == first + 1 || (!blends && i < origins.continued)) {
          to[i] = words[from < 0 ? stored.size() : from];
        } else if (blends) {
          to[i] = std::bit_cast<Word>(blend(floats, floats[from], origins, first, last));
        } else {
          const float* weights = origins.weights.data();
          to[i] = words[origins.indices[std::max_element(weights + first, weights + last) - weights]];
        }
      }
    }
  });
  return result;
}

Attributes propagate_around(const Attributes& source, const Origins& origins, const Attributes& made) {
  const bool copies =
      std::ranges::all_of(source, [&](const auto& entry) { return made.find(entry.name) != nullptr; }) ||
      only_copies(origins);
  Attributes result(origins.size());
  for (const auto& [name, array] : source) {
    const Array* own = made.find(name);
    result.set(name, own != nullptr ? *own
                     : copies       ? gather(array, origins.indices)
                                    : mix(name, array, origins));
  }
  for (const auto& [name, array] : made) result.set(name, array);
  return result;
}

/// The old point of which a new one is a plain copy, or -1.
int32_t copied_point(const Origins& origins, size_t point) {
  if (point < origins.continued) return static_cast<int32_t>(point);
  const auto [first, last] = range_of(origins, point);
  return last == first + 1 ? origins.indices[first] : -1;
}

Scratch<int32_t> first_copies(const Origins& origins, size_t old_size) {
  Scratch<int32_t> copies(old_size);
  std::ranges::fill(copies, -1);
  for (size_t i = origins.size(); i-- > 0;) {
    if (const int32_t old = copied_point(origins, i); old >= 0) copies[old] = static_cast<int32_t>(i);
  }
  return copies;
}

void give_new_ids(Component& component, const Origins& origins, const Scratch<int32_t>& copies) {
  auto* ids = component.points().find(builtin::id.name)->edit_plane<int32_t>();
  for (size_t i = 0; i < origins.size(); ++i) {
    const int32_t old = copied_point(origins, i);
    if (old >= 0 && size_t(copies[old]) == i) continue;
    check_ids_left(component.next_id, 1);
    ids[i] = component.next_id++;
  }
}

void redirect(Array& references, const Scratch<int32_t>& copies) {
  Array redirected(Type::Int, references.size());
  std::ranges::transform(references.ints(), redirected.edit_plane<int32_t>(), [&](int32_t point) {
    if (point >= 0 && copies[point] < 0) throw std::logic_error("an element has lost one of its points");
    return point < 0 ? point : copies[point];
  });
  references = std::move(redirected);
}

}  // namespace

Array propagate(std::string_view name, const Array& source, const Origins& origins) {
  return only_copies(origins) ? gather(source, origins.indices) : mix(name, source, origins);
}

Attributes propagate(const Attributes& source, const Origins& origins) {
  return propagate_around(source, origins, Attributes());
}

void propagate(Component& component, const ElementMap& map, const Component* made) {
  const Component nothing(component.kind);
  const Component& given = made != nullptr ? *made : nothing;
  const size_t old_size = component.points().size();
  const std::optional<Origins>& points = map[Domain::Point];
  if (points) component.next_id = next_free_id(component);
  for (const Domain domain : all_domains) {
    if (map[domain]) {
      component[domain] = propagate_around(component[domain], *map[domain], given[domain]);
    } else if (given[domain].size() > 0) {
      component[domain] = given[domain];
    }
  }
  if (!points) {
    if (given.points().size() > 0) component.order = order_of_new(component.points());
    return;
  }

  if (component.points().find(builtin::id.name) == nullptr) {
    Array ids(Type::Int, points->size());
    auto* out = ids.edit_plane<int32_t>();
    for (size_t i = 0; i < ids.size(); ++i) out[i] = copied_point(*points, i);
    component.points().set(builtin::id.name, std::move(ids));
  }
  std::optional<Scratch<int32_t>> copies;
  if (!points->distinct) give_new_ids(component, *points, copies.emplace(first_copies(*points, old_size)));
  component.order = order_of_picked(component.points());
  for (const Reference& reference : type_of_component(component.kind).references) {
    const Builtin& attribute = *reference.attribute;
    Array* stored = component[attribute.domain].find(attribute.name);
    if (reference.into || stored == nullptr || given[attribute.domain].find(attribute.name) != nullptr)
      continue;
    if (!copies) copies = first_copies(*points, old_size);
    redirect(*stored, *copies);
  }
}

}  // namespace scree
