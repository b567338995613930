#include "core/geometry/topology.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/component_type.hpp"
#include "core/mesh/propagate.hpp"
#include "core/mesh/topology.hpp"

namespace scree {
namespace {

/// Which elements of each domain go. A domain that loses none may have no flags.
class Losses {
 public:
  explicit Losses(const Component& component) : component_(component) {}

  bool goes(Domain domain, int32_t element) const {
    const std::vector<uint8_t>& flags = flags_[static_cast<size_t>(domain)];
    return !flags.empty() && flags[element] != 0;
  }
  bool any(Domain domain) const { return !flags_[static_cast<size_t>(domain)].empty(); }
  void drop(Domain domain, int32_t element) {
    std::vector<uint8_t>& flags = flags_[static_cast<size_t>(domain)];
    flags.resize(component_[domain].size());
    flags[element] = 1;
  }
  void drop_all_but(Domain domain, std::span<const int32_t> kept) {
    std::vector<uint8_t>& flags = flags_[static_cast<size_t>(domain)];
    flags.assign(component_[domain].size(), 1);
    for (const int32_t element : kept) flags[element] = 0;
  }

  /// Drops the elements that name a point that goes.
  void follow_points() {
    for (const Reference& reference : type_of_component(component_).references) {
      const Domain domain = reference.attribute->domain;
      const Array* points = component_[domain].find(reference.attribute->name);
      if (reference.into || points == nullptr) continue;
      for (int32_t i = 0; i < static_cast<int32_t>(points->size()); ++i) {
        if (points->ints()[i] >= 0 && goes(Domain::Point, points->ints()[i])) drop(domain, i);
      }
    }
  }

  /// Drops the faces that lose a corner, or a side if `by_sides`, and the other corners of the faces that go.
  void follow_faces(bool by_sides) {
    if (component_[Domain::Face].size() == 0) return;
    const Topology topology(component_);
    std::vector<std::pair<int32_t, int32_t>> sides;
    if (by_sides) {
      const Array first = read(component_.edges(), builtin::point1),
                  second = read(component_.edges(), builtin::point2);
      for (int32_t edge = 0; edge < static_cast<int32_t>(first.size()); ++edge) {
        if (goes(Domain::Edge, edge))
          sides.emplace_back(std::minmax(first.ints()[edge], second.ints()[edge]));
      }
      std::ranges::sort(sides);
    }
    const auto points = topology.corner_points();
    topology.for_each_side([&](int32_t face, int32_t corner, int32_t next) {
      const std::pair<int32_t, int32_t> side = std::minmax(points[corner], points[next]);
      if (goes(Domain::Corner, corner) || std::ranges::binary_search(sides, side)) drop(Domain::Face, face);
    });
    topology.for_each_side([&](int32_t face, int32_t corner, int32_t /*next*/) {
      if (goes(Domain::Face, face)) drop(Domain::Corner, corner);
    });
  }

  std::vector<int32_t> kept(Domain domain) const {
    std::vector<int32_t> indices;
    for (int32_t i = 0; i < static_cast<int32_t>(component_[domain].size()); ++i) {
      if (!goes(domain, i)) indices.push_back(i);
    }
    return indices;
  }

 private:
  const Component& component_;
  std::array<std::vector<uint8_t>, all_domains.size()> flags_;
};

}  // namespace

void keep_elements(Component& component, Domain domain, std::span<const int32_t> kept) {
  Losses losses(component);
  const bool stands_alone = std::ranges::all_of(
      all_domains, [&](Domain other) { return other == domain || component[other].size() == 0; });
  if (kept.size() < component[domain].size() && !stands_alone) {
    losses.drop_all_but(domain, kept);
    if (domain == Domain::Point) losses.follow_points();
    losses.follow_faces(domain == Domain::Edge);
  }
  ElementMap map;
  std::array<std::vector<int32_t>, all_domains.size()> others;
  for (const Domain other : all_domains) {
    if (losses.any(other) && (other != domain || domain == Domain::Corner)) {
      map[other] = Origins::picked(others[static_cast<size_t>(other)] = losses.kept(other));
    } else if (other == domain) {
      map[other] = Origins::picked(kept);
    }
  }
  propagate(component, map);
}

Scratch<int32_t> indices_where(const Array& flags, bool value) {
  const auto set = flags.ints();
  const size_t count =
      std::count_if(set.begin(), set.end(), [&](int32_t flag) { return (flag != 0) == value; });
  Scratch<int32_t> indices(count);
  int32_t* out = indices.data();
  for (size_t i = 0, found = 0; found < count; ++i) {
    out[found] = static_cast<int32_t>(i);
    found += (set[i] != 0) == value ? 1 : 0;
  }
  return indices;
}

Attributes gather(const Attributes& source, std::span<const int32_t> indices) {
  return propagate(source, {.indices = indices});
}

void keep_points(Component& component, std::span<const int32_t> indices) {
  type_of_component(component).keep(component, Domain::Point, indices);
}

Array duplicate_points(Component& component, const Array& counts) {
  size_t total = 0, added = 0;
  for (size_t i = 0; i < counts.size(); ++i) {
    const int32_t count = counts.ints()[i];
    if (count < 0) fail("the count must not be negative, but is {} on point {}", count, i);
    total += count;
    added += std::max(count - 1, 0);
  }
  Array copies(Type::Int, total);
  check_ids_left(next_free_id(component), added);
  if (const Scratch<int32_t> kept = indices_where(counts, true); kept.size() < counts.size())
    keep_points(component, kept);
  const Scratch<int32_t> sources(total);
  auto* numbers = copies.edit_plane<int32_t>();
  int32_t point = 0;
  for (size_t at = 0; const int32_t count : counts.ints()) {
    for (int32_t copy = 0; copy < count; ++copy, ++at) {
      sources[at] = point;
      numbers[at] = copy;
    }
    point += count > 0 ? 1 : 0;
  }
  if (added == 0) return copies;
  ElementMap map;
  map[Domain::Point] = Origins{.indices = sources};
  propagate(component, map);
  if (const auto duplicated = type_of_component(component).duplicated) duplicated(component, copies);
  return copies;
}

void reorder_points(Component& component, const Array& order, bool reverse) {
  const auto size = static_cast<int32_t>(order.size());
  const Scratch<int32_t> inverse(size);
  std::fill(inverse.begin(), inverse.end(), -1);
  bool moves = false;
  for (int32_t i = 0; i < size; ++i) {
    const int32_t to = order.ints()[i];
    if (to < 0 || to >= size || inverse[to] >= 0) {
      const bool repeats = to >= 0 && to < size;
      throw Error(repeats ? fmt::format("the order is no permutation: points {} and {} both have {}",
                                        inverse[to], i, to)
                          : fmt::format("the order is no permutation: point {} has {}", i, to),
                  fmt::format("give each number from 0 to {} to one point", size - 1));
    }
    inverse[to] = i;
    moves = moves || to != i;
  }
  if (moves) keep_points(component, reverse ? std::span<const int32_t>(inverse) : order.ints());
}

void remove_elements(Component& component, Domain domain, const Array& flags) {
  if (std::none_of(flags.ints().begin(), flags.ints().end(), [](int32_t flag) { return flag != 0; })) return;
  type_of_component(component).keep(component, domain, indices_where(flags, false));
}

}  // namespace scree
