#include "core/geometry/topology.hpp"

#include <algorithm>

#include "core/base/error.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/order.hpp"

namespace scree {
namespace {

/// Replaces each reference to a point; -1, the world, stays.
template <class NewIndex>
void remap_points(Component& component, NewIndex new_index) {
  for (const Builtin* reference : point_references) {
    Array* old = component[reference->domain].find(reference->name);
    if (old == nullptr) continue;
    Array remapped(Type::Int, old->size());
    std::transform(old->ints().begin(), old->ints().end(), remapped.edit_plane<int32_t>(),
                   [&](int32_t point) { return point < 0 ? point : new_index(point); });
    *old = std::move(remapped);
  }
}

template <class Keep>
void keep_edges(Component& component, Keep keep) {
  const Array first = read(component.edges(), builtin::point1),
              second = read(component.edges(), builtin::point2);
  std::vector<int32_t> kept;
  for (size_t i = 0; i < first.size(); ++i) {
    if (keep(i, first.ints()[i], second.ints()[i])) kept.push_back(static_cast<int32_t>(i));
  }
  if (kept.size() != first.size()) component.edges() = gather(component.edges(), kept);
}

/// Keeps the faces for which `keep(face, corner, point, next point)` holds at every corner.
template <class Keep>
void keep_faces(Component& mesh, Keep keep) {
  if (mesh[Domain::Face].size() == 0) return;
  const std::vector<int32_t> starts = face_starts(mesh);
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  const auto points = corner_points.ints();
  std::vector<int32_t> faces, corners;
  for (int32_t face = 0; face + 1 < static_cast<int32_t>(starts.size()); ++face) {
    const int32_t begin = starts[face], end = starts[face + 1];
    bool whole = true;
    for (int32_t c = begin; c < end; ++c)
      whole = whole && keep(face, c, points[c], points[c + 1 < end ? c + 1 : begin]);
    if (!whole) continue;
    faces.push_back(face);
    for (int32_t c = begin; c < end; ++c) corners.push_back(c);
  }
  if (faces.size() == mesh[Domain::Face].size()) return;
  mesh[Domain::Face] = gather(mesh[Domain::Face], faces);
  mesh[Domain::Corner] = gather(mesh[Domain::Corner], corners);
}

void remove_edges(Component& component, View<bool> removed) {
  std::vector<std::pair<int32_t, int32_t>> sides;
  keep_edges(component, [&](size_t edge, int32_t a, int32_t b) {
    if (removed[edge] && component.kind == ComponentKind::Mesh) sides.emplace_back(std::minmax(a, b));
    return !removed[edge];
  });
  std::sort(sides.begin(), sides.end());
  keep_faces(component, [&](int32_t, int32_t, int32_t a, int32_t b) {
    return !std::binary_search(sides.begin(), sides.end(), std::pair<int32_t, int32_t>(std::minmax(a, b)));
  });
}

}  // namespace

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
  Attributes result(indices.size());
  for (const auto& [name, array] : source) result.set(name, gather(array, indices));
  return result;
}

void keep_points(Component& component, std::span<const int32_t> indices) {
  const size_t old_size = component.points().size();
  component.next_id = next_free_id(component);
  component.points() = gather(component.points(), indices);
  if (component.points().find(builtin::id.name) == nullptr) {
    Array ids(Type::Int, indices.size());
    std::copy(indices.begin(), indices.end(), ids.edit_plane<int32_t>());
    component.points().set(builtin::id.name, std::move(ids));
  }
  component.order = order_of_picked(component.points());
  if (component.edges().size() == 0 && component[Domain::Face].size() == 0) return;

  const Scratch<int32_t> new_index(old_size);
  std::fill(new_index.begin(), new_index.end(), -1);
  for (size_t i = indices.size(); i-- > 0;) new_index[indices[i]] = static_cast<int32_t>(i);
  const auto stays = [&](int32_t point) { return point < 0 || new_index[point] >= 0; };
  keep_edges(component, [&](size_t, int32_t a, int32_t b) { return stays(a) && stays(b); });
  keep_faces(component, [&](int32_t, int32_t, int32_t point, int32_t) { return stays(point); });
  remap_points(component, [&](int32_t point) { return new_index[point]; });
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
  const Scratch<int32_t> sources(total);
  auto* numbers = copies.edit_plane<int32_t>();
  for (size_t i = 0, at = 0; i < counts.size(); ++i) {
    for (int32_t copy = 0; copy < counts.ints()[i]; ++copy, ++at) {
      sources[at] = static_cast<int32_t>(i);
      numbers[at] = copy;
    }
  }
  if (added == 0 && total == counts.size()) return copies;
  keep_points(component, sources);
  auto* ids = materialize(component.points(), builtin::id).edit_plane<int32_t>();
  for (size_t i = 0; i < total; ++i) {
    if (numbers[i] > 0) ids[i] = component.next_id++;
  }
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
  const View<bool> removed = flags.view<bool>();
  if (domain == Domain::Point) return keep_points(component, indices_where(flags, false));
  if (domain == Domain::Edge) return remove_edges(component, removed);
  keep_faces(component, [&](int32_t face, int32_t corner, int32_t, int32_t) {
    return !removed[domain == Domain::Face ? face : corner];
  });
}

}  // namespace scree
