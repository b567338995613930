#include "core/io/mesh_parts.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "core/base/cancel_poll.hpp"
#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/topology.hpp"

namespace scree::io {
namespace {

uint64_t edge_key(int32_t a, int32_t b) {
  return uint64_t{uint32_t(std::min(a, b))} << 32U | uint32_t(std::max(a, b));
}

std::vector<uint64_t> edge_keys(const Attributes& edges) {
  const Array first = read(edges, builtin::point1), second = read(edges, builtin::point2);
  std::vector<uint64_t> keys(edges.size());
  for (size_t i = 0; i < keys.size(); ++i) keys[i] = edge_key(first.ints()[i], second.ints()[i]);
  return keys;
}

std::vector<int32_t> edges_not_among(const Attributes& edges, std::vector<uint64_t> others) {
  CancelPoll poll;
  std::sort(others.begin(), others.end(), polling(poll, std::less()));
  const std::vector<uint64_t> keys = edge_keys(edges);
  std::vector<int32_t> indices;
  for (size_t i = 0; i < keys.size(); ++i) {
    poll();
    if (!std::binary_search(others.begin(), others.end(), keys[i])) indices.push_back(int32_t(i));
  }
  return indices;
}

/// `preferred`, and where that holds its default, `fallback`.
Array overlay(std::string_view name, const Array& preferred, const Array& fallback) {
  const Words unset = default_array(name, preferred.type(), 1).words(0);
  std::vector<int32_t> picks(preferred.size());
  for (size_t i = 0; i < picks.size(); ++i) {
    picks[i] = int32_t(preferred.words(i) == unset ? picks.size() + i : i);
  }
  return gather(concatenate(std::array{preferred, fallback}), picks);
}

/// The faces with only the points that they use. `new_index` is -1 for every point, before and after.
Component extract_faces(const Component& mesh, std::span<const int32_t> faces,
                        std::span<const int32_t> starts, std::vector<int32_t>& new_index) {
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  std::vector<int32_t> corners, points, renumbered;
  for (const int32_t face : faces) {
    for (int32_t corner = starts[face]; corner < starts[face + 1]; ++corner) {
      corners.push_back(corner);
      const int32_t point = corner_points.ints()[corner];
      if (std::exchange(new_index[point], 0) < 0) points.push_back(point);
    }
  }
  std::sort(points.begin(), points.end());
  for (size_t i = 0; i < points.size(); ++i) new_index[points[i]] = int32_t(i);
  for (const int32_t corner : corners) renumbered.push_back(new_index[corner_points.ints()[corner]]);
  for (const int32_t point : points) new_index[point] = -1;

  const Attributes kept_points = gather(mesh.points(), points),
                   kept_faces = gather(mesh[Domain::Face], faces);
  const Array new_points = Array::of(renumbered);
  Component part =
      make_mesh(read(kept_points, builtin::position), read(kept_faces, builtin::corner_count), new_points);
  part.points() = kept_points;
  part[Domain::Face] = kept_faces;
  part[Domain::Corner] = gather(mesh[Domain::Corner], corners);
  part[Domain::Corner].set(builtin::corner_point.name, new_points);
  return part;
}

}  // namespace

const Array* find_typed(const Attributes& attributes, std::string_view name, Type type) {
  const Array* array = attributes.find(name);
  return array != nullptr && array->type() == type ? array : nullptr;
}

std::optional<Array> at_corners(const Component& mesh, std::string_view name, Type type) {
  std::optional<Array> values;
  const auto prefer = [&](const Array& finer) { values = values ? overlay(name, finer, *values) : finer; };
  if (const Array* stored = find_typed(mesh.points(), name, type)) {
    prefer(gather(*stored, read(mesh[Domain::Corner], builtin::corner_point).ints()));
  }
  if (const Array* stored = find_typed(mesh[Domain::Face], name, type)) {
    prefer(gather(*stored, Topology(mesh).corner_faces()));
  }
  if (const Array* stored = find_typed(mesh[Domain::Corner], name, type)) prefer(*stored);
  return values;
}

Vector unit_or(Vector normal, Vector fallback) {
  if (std::abs(length(normal) - 1) < 1e-5F) return normal;
  return std::abs(length(normalize(normal)) - 1) < 1e-5F ? normalize(normal) : fallback;
}

Array unit_normals(const Component& mesh) {
  const Array areas = face_area_vectors(mesh);
  const Indices faces = Topology(mesh).corner_faces();
  std::optional<Array> normals = at_corners(mesh, builtin::normal.name, Type::Vector);
  if (!normals) normals = Array::filled(faces.size(), Vector{});
  const auto values = normals->edit<Vector>();
  for (size_t i = 0; i < faces.size(); ++i)
    values.set(i, unit_or(values[i], unit_or(areas.view<Vector>()[faces[i]], {0, 0, 1})));
  return *std::move(normals);
}

void move_to_points(Component& mesh, std::string_view name) {
  const Array* stored = mesh[Domain::Corner].find(name);
  if (stored == nullptr) return;
  const Array points = read(mesh[Domain::Corner], builtin::corner_point);
  const auto unused = int32_t(points.size());
  std::vector<int32_t> sources(mesh.points().size(), unused);
  for (int32_t corner = 0; corner < unused; ++corner) {
    int32_t& source = sources[points.ints()[corner]];
    if (source == unused) source = corner;
    if (stored->words(source) != stored->words(corner)) return;
  }
  const Array with_default = concatenate(std::array{*stored, default_array(name, stored->type(), 1)});
  mesh.points().set(name, gather(with_default, sources));
  mesh[Domain::Corner].remove(name);
}

Component split_at_seams(const Component& mesh, std::span<const std::string> face_attributes) {
  Component result = mesh;
  std::vector<Attributes::Entry> moved;
  for (const Domain domain : {Domain::Corner, Domain::Face}) {
    for (const auto& [name, array] : mesh[domain]) {
      if (is_private(name) || (domain == Domain::Face && std::ranges::count(face_attributes, name) == 0))
        continue;
      if (std::ranges::count(moved, name, &Attributes::Entry::name) == 0) {
        moved.push_back({name, *at_corners(mesh, name, array.type())});
      }
      result[domain].remove(name);
    }
  }
  if (moved.empty()) return result;

  Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  auto* points = corner_points.edit_plane<int32_t>();
  const auto corner_count = int32_t(corner_points.size());
  // For each new point: the old one that it repeats, and a corner that holds its values.
  std::vector<int32_t> origins(mesh.points().size()), holders(origins.size(), -1);
  std::iota(origins.begin(), origins.end(), 0);
  const auto hash = [&](int32_t corner) {
    auto sum = uint64_t(points[corner]);
    for (const auto& entry : moved) {
      for (const Word word : entry.array.words(corner)) sum = hash_combine(sum, word);
    }
    return sum;
  };
  const auto agree = [&](int32_t a, int32_t b) {
    return std::ranges::all_of(moved, [&](const auto& e) { return e.array.words(a) == e.array.words(b); });
  };
  std::unordered_map<uint64_t, int32_t> repeats;
  for (int32_t corner = 0; corner < corner_count; ++corner) {
    if (corner % 65536 == 0) check_canceled();
    const int32_t point = points[corner];
    if (holders[point] < 0) holders[point] = corner;
    if (agree(holders[point], corner)) continue;
    const auto [repeat, is_new] = repeats.try_emplace(hash(corner));
    if (is_new || origins[repeat->second] != point || !agree(holders[repeat->second], corner)) {
      repeat->second = int32_t(origins.size());
      origins.push_back(point);
      holders.push_back(corner);
    }
    points[corner] = repeat->second;
  }

  result.points() = gather(mesh.points(), origins);
  result[Domain::Corner].set(builtin::corner_point.name, corner_points);
  for (size_t i = 0; i < holders.size(); ++i) {
    if (holders[i] < 0) holders[i] = corner_count + int32_t(i);
  }
  for (const auto& [name, array] : moved) {
    const Array* own = find_typed(mesh.points(), name, array.type());
    const Array off_faces = own != nullptr ? *own : default_array(name, array.type(), mesh.points().size());
    result.points().set(name, gather(concatenate(std::array{array, off_faces}), holders));
  }
  return result;
}

void move_sides_with_faces(const Component& whole, Component& split) {
  if (split.points().size() == whole.points().size()) return;
  const Array old_points = read(whole[Domain::Corner], builtin::corner_point),
              new_points = read(split[Domain::Corner], builtin::corner_point);
  constexpr size_t bytes_per_side = 40;
  require_memory(std::min(whole.edges().size(), old_points.size()) * bytes_per_side);
  // The new ends, that of the lower old one first.
  std::unordered_map<uint64_t, std::pair<int32_t, int32_t>> moved;
  const Topology topology(whole);
  topology.for_each_side([&](int32_t face, int32_t b, int32_t /*next*/) {
    int32_t a = topology.previous(face, b);
    const auto was = old_points.ints(), now = new_points.ints();
    if (was[a] > was[b]) std::swap(a, b);
    if (was[a] != now[a] || was[b] != now[b]) moved.try_emplace(edge_key(was[a], was[b]), now[a], now[b]);
  });
  auto* first = materialize(split.edges(), builtin::point1).edit_plane<int32_t>();
  auto* second = materialize(split.edges(), builtin::point2).edit_plane<int32_t>();
  for (size_t i = 0; i < split.edges().size(); ++i) {
    if (i % light_grain == 0) check_canceled();
    const auto side = moved.find(edge_key(first[i], second[i]));
    if (side == moved.end()) continue;
    (first[i] < second[i] ? std::tie(first[i], second[i]) : std::tie(second[i], first[i])) = side->second;
  }
}

std::vector<int32_t> loose_edges(const Component& component) {
  const Array points = read(component[Domain::Corner], builtin::corner_point);
  require_memory((points.size() + component.edges().size()) * sizeof(uint64_t));
  std::vector<uint64_t> sides;
  sides.reserve(points.size());
  Topology(component).for_each_side([&](int32_t /*face*/, int32_t a, int32_t b) {
    sides.push_back(edge_key(points.ints()[a], points.ints()[b]));
  });
  return edges_not_among(component.edges(), std::move(sides));
}

void set_listed_edges(Component& component, const Attributes& edges) {
  if (edges.size() == 0) return;
  const Attributes unlisted = gather(component.edges(), edges_not_among(component.edges(), edge_keys(edges)));
  component.edges() = concatenate(std::array{edges, unlisted});
}

std::vector<Prototype> split_by_name(const Component& mesh) {
  const std::optional<Array> names = at_corners(mesh, builtin::name.name, Type::String);
  if (!names || names->size() == 0) return {Prototype("", mesh)};
  Component unnamed = mesh;
  for (Attributes& attributes : unnamed.domains) attributes.remove(builtin::name.name);

  const Indices starts = Topology(mesh).face_starts();
  std::unordered_map<std::string_view, size_t> group_of;
  std::vector<std::vector<int32_t>> groups;
  for (size_t face = 0; face + 1 < starts.size(); ++face) {
    const auto [entry, is_new] = group_of.try_emplace(names->text(starts[face]), groups.size());
    if (is_new) groups.emplace_back();
    groups[entry->second].push_back(int32_t(face));
  }
  std::vector<Prototype> parts;
  std::vector<int32_t> new_index(mesh.points().size(), -1);
  for (const std::vector<int32_t>& faces : groups) {
    check_canceled();
    parts.emplace_back(std::string(names->text(starts[faces[0]])),
                       groups.size() == 1 ? unnamed : extract_faces(unnamed, faces, starts, new_index));
  }
  return parts;
}

}  // namespace scree::io
