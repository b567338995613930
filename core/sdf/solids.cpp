// OpenVDB takes all that cannot be reached from outside to be inside. That is quick, and right unless the
// surface has a cavity. If one is found, each voxel gets its sign from the winding of the faces instead.
#include "core/sdf/solids.hpp"

#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/base/hash.hpp"
#include "core/mesh/merge.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/precise.hpp"
#include "core/spatial/solid.hpp"

namespace scree::sdf {
namespace {

/// A set of triangles that share points.
struct Shell {
  bool is_closed() const { return unmatched == 0; }

  double volume = 0;
  /// The sum of a hash of each side, less that of each side reversed.
  uint64_t unmatched = 0;
  bool is_buried = true, is_flipped = false;
  Vector place;
};

struct Shells {
  explicit Shells(const Triangles& surface) : of_triangle(surface.indices.size()) {
    const List<int32_t> parents(surface.points.size());
    std::iota(parents.begin(), parents.end(), 0);
    const auto root_of = [&](int32_t point) { return root_in(parents.data(), point); };
    for (const auto& [a, b, c] : surface.indices) {
      const int32_t root = root_of(a);
      parents[root_of(b)] = root;
      parents[root_of(c)] = root;
    }
    const List<int32_t> numbers(surface.points.size(), -1);
    for_each_index(surface.indices.size(), [&](int32_t triangle) {
      const auto [a, b, c] = surface.indices[triangle];
      const int32_t root = root_of(a);
      if (numbers[root] < 0) {
        numbers[root] = all.count();
        all.push_back({.place = surface.points[root]});
      }
      Shell& shell = all[of_triangle[triangle] = numbers[root]];
      const Precise origin = shell.place;
      shell.volume +=
          dot(surface.points[a] - origin, cross(surface.points[b] - origin, surface.points[c] - origin));
      const auto hash = [](uint64_t from, uint64_t to) { return mix_bits(from << 32U | to); };
      shell.unmatched += hash(a, b) + hash(b, c) + hash(c, a) - hash(b, a) - hash(c, b) - hash(a, c);
    });
  }

  bool are_closed() const { return std::ranges::all_of(all, &Shell::is_closed); }

  /// The triangles of some shells, the right way round.
  Triangles select(const Triangles& surface, FunctionRef<bool(const Shell&)> is_wanted) const {
    Triangles part{surface.points};
    for_each_index(of_triangle.size(), [&](int32_t triangle) {
      const Shell& shell = all[of_triangle[triangle]];
      const auto [a, b, c] = surface.indices[triangle];
      if (is_wanted(shell)) part.indices.push_back({a, shell.is_flipped ? c : b, shell.is_flipped ? b : c});
    });
    return part;
  }

  List<Shell> all;
  List<int32_t> of_triangle;
};

SdfPtr enclosed(const Triangles& surface, float voxel_size) {
  if (surface.indices.empty()) return nullptr;
  return make(voxel_size, [&](Stop stop) { return library().enclosed(surface, voxel_size, stop); });
}

void weld(Triangles& surface, float distance) {
  const Array points = Array::of(surface.points);
  const List<int32_t> targets =
      merge_targets(points.view<Vector>(), Array::filled(points.size(), true), distance);
  for (auto& triangle : surface.indices) {
    for (int32_t& point : triangle) point = targets[point];
  }
}

Solid solid_of(const Triangles& surface) {
  Array corners(Type::Int, 3 * surface.indices.size());
  for (auto* out = corners.edit_plane<int32_t>(); const auto& triangle : surface.indices)
    out = std::ranges::copy(triangle, out).out;
  return Solid(
      make_mesh(Array::of(surface.points), Array::filled(surface.indices.size(), int32_t{3}), corners));
}

/// Places a little off the faces of closed shells that lie well within what was filled. Also notes which
/// shells reach its surface.
List<Vector> buried_places(const Triangles& surface, const Sdf& filled, Shells& shells) {
  List<Vector> places;
  filled.voxels->read([&](Voxels::Read read) {
    for_each_index(surface.indices.size(), [&](int32_t triangle) {
      Shell& shell = shells.all[shells.of_triangle[triangle]];
      if (!shell.is_closed()) return;
      const auto [i, j, k] = surface.indices[triangle];
      const Precise a = surface.points[i], b = surface.points[j], c = surface.points[k],
                    middle = (a + b + c) * (1.0 / 3);
      const float quarter = filled.voxel_size / 4;
      shell.is_buried = shell.is_buried && read(a.rounded()).distance < -quarter;
      if (read(middle.rounded()).distance >= -quarter) return;
      const Precise step = normalize(cross(b - a, c - a)) * (4 * quarter);
      for (const Precise place : {middle + step, middle - step}) {
        if (read(place.rounded()).distance < -4 * quarter) places.push_back(place.rounded());
      }
    });
  });
  return places;
}

/// A buried shell is turned with what it lies in, so that a void stays one.
void turn_outwards(const Triangles& surface, Shells& shells) {
  const auto is_outer = [](const Shell& shell) { return shell.is_closed() && !shell.is_buried; };
  const auto looks_in = [&](const Shell& shell) { return is_outer(shell) && shell.volume < 0; };
  if (std::ranges::none_of(shells.all, looks_in)) return;
  const Solid outer = solid_of(shells.select(surface, is_outer));
  for (Shell& shell : shells.all)
    shell.is_flipped = shell.is_buried ? outer.winding(shell.place) < 0 : looks_in(shell);
}

}  // namespace

Inside inside_of(Triangles surface, float voxel_size) {
  Shells shells(surface);
  if (!shells.are_closed()) {
    weld(surface, voxel_size / 1024);
    shells = Shells(surface);
  }
  Inside inside{enclosed(surface, voxel_size), shells.are_closed()};
  if (!inside.sdf || shells.all.size() == 1) return inside;
  const List<Vector> places = buried_places(surface, *inside.sdf, shells);
  if (places.empty()) return inside;

  turn_outwards(surface, shells);
  const Triangles closed = shells.select(surface, [](const Shell& shell) { return shell.is_closed(); });
  const Solid solid = solid_of(closed);
  const auto contains = [&](Vector place) { return solid.contains(place); };
  if (std::ranges::all_of(places, contains)) return inside;
  inside.sdf = nullptr;
  inside.sdf = combine_two(
      make(voxel_size, [&](Stop stop) { return library().bounded(closed, contains, voxel_size, stop); }),
      enclosed(shells.select(surface, [](const Shell& shell) { return !shell.is_closed(); }), voxel_size),
      Operation::Union);
  return inside;
}

SdfPtr combine_two(const SdfPtr& a, const SdfPtr& b, Operation operation) {
  if (!a || !b)
    return operation == Operation::Intersect ? nullptr : operation == Operation::Union && b ? b : a;
  require_memory(a->voxels->bytes() + b->voxels->bytes());
  return make(a->voxel_size, [&](Stop) { return a->voxels->combined(*b->voxels, operation); });
}

}  // namespace scree::sdf
