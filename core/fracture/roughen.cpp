#include "core/fracture/roughen.hpp"

#include <unordered_map>

#include "core/base/hash.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/edges.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/precise.hpp"
#include "core/shape/rough.hpp"

namespace scree {
namespace {

/// From -1 to 1 on each axis, blended smoothly between the corners of unit cubes.
Precise value_noise(Precise place, uint64_t seed) {
  Precise sum;
  for (int corner = 0; corner < 8; ++corner) {
    double weight = 1;
    uint64_t hash = seed;
    for (int axis = 0; axis < 3; ++axis) {
      const double low = std::floor(place[axis]), t = place[axis] - low, ease = t * t * (3 - 2 * t);
      const int step = corner >> axis & 1;
      weight *= step != 0 ? ease : 1 - ease;
      hash = hash_combine(hash, std::bit_cast<uint64_t>(low + step + 0.5));
    }
    const auto part = [&](unsigned shift) { return double(hash >> shift & 0xFFFFU) / 0x8000 - 1; };
    sum = sum + Precise(part(0), part(16), part(32)) * weight;
  }
  return sum;
}

/// Halves every side that is too long, again and again. What it makes depends only on the places of a face's
/// corners, so the pieces on both sides of it get the same triangles.
class Divider {
 public:
  Divider(const MeshView& mesh, const Array& selected, double longest)
      : mesh_(mesh), selected_(selected), longest_(longest) {
    points_ = Sources::counting(mesh.point_count, mesh.point_count);
    for (int32_t point = 0; point < mesh.point_count; ++point) {
      places.push_back(mesh.positions[point]);
      is_held.push_back(false);
    }
    mesh.topology.for_each_side([&](int32_t face, int32_t corner, int32_t next) {
      if (selected.ints()[face] != 0) return;
      is_held[mesh.corner_points[corner]] = true;
      middles_[key_of(mesh.corner_points[corner], mesh.corner_points[next])] = -1;
    });
  }

  MeshEdit run() {
    PolygonCover cutter;
    for_each_index(mesh_.face_count(), [&](int32_t face) {
      if (selected_.ints()[face] != 0) return divide_face(face, cutter);
      mesh_.for_each_side(
          face, [&](int32_t corner, int32_t) { faces_.add_corner(mesh_.corner_points[corner], corner); });
      faces_.end_face(face);
    });
    MeshEdit edit;
    EdgeList edges(mesh_.edge_count() + faces_.corner_points.size());
    for (int32_t edge = 0; edge < mesh_.edge_count(); ++edge)
      edges.add(mesh_.first_ends[edge], mesh_.second_ends[edge], edge);
    edges.make_provisional();
    edges.add_sides(faces_.corner_counts, faces_.corner_points);
    edges.finish(places.size(), edit);
    std::move(faces_).put_in(edit);
    edit[Domain::Point] = std::move(points_);
    return edit;
  }

  /// By point, old and new.
  List<Vector> places;
  /// Whether a face that is not selected has it.
  List<bool> is_held;

 private:
  static uint64_t key_of(int32_t a, int32_t b) {
    return uint64_t(std::min(a, b)) << 32U | uint64_t(std::max(a, b));
  }
  double span_of(int32_t a, int32_t b) const { return length(Precise(places[a]) - places[b]); }

  /// -1 if the side stays whole. A new point takes its values from an end.
  int32_t middle_of(int32_t a, int32_t b) {
    if (!(span_of(a, b) > longest_)) return -1;
    const auto [entry, is_new] = middles_.try_emplace(key_of(a, b), places.count());
    if (is_new) {
      places.push_back(((Precise(places[a]) + places[b]) * 0.5).rounded());
      is_held.push_back(false);
      points_.add(points_.indices[std::min(a, b)]);
    }
    return entry->second;
  }

  void divide_face(int32_t face, PolygonCover& cutter) {
    std::vector ring(mesh_.points_of(face).begin(), mesh_.points_of(face).end());
    // Seen from either side, the ring starts at the same corner and runs the same way. Rounding seldom
    // decides along a slanted direction.
    const Precise slant(0.31, 0.53, 0.79);
    const bool is_reversed = dot(precise_area(mesh_.positions, ring), slant) < 0;
    if (is_reversed) std::ranges::reverse(ring);
    std::ranges::rotate(ring, std::ranges::min_element(ring, {}, [&](int32_t point) {
                          return dot(Precise(places[point]), slant);
                        }));
    for (const auto& [a, b, c] : cutter.cut(mesh_.positions, ring))
      divide(face, {ring[a], ring[is_reversed ? c : b], ring[is_reversed ? b : c]});
  }

  void divide(int32_t face, std::array<int32_t, 3> corners) {
    // Halving the longest side first keeps the triangles from growing thin.
    int longest = -1;
    double most = 0;
    for (int side = 0; side < 3; ++side) {
      const double span = span_of(corners[side], corners[(side + 1) % 3]);
      if (span > most && middle_of(corners[side], corners[(side + 1) % 3]) >= 0)
        std::tie(longest, most) = std::pair(side, span);
    }
    const double held = std::max(
        {span_of(corners[0], corners[1]), span_of(corners[1], corners[2]), span_of(corners[2], corners[0])});
    if (longest < 0) {
      for (const int32_t point : corners) faces_.add_corner(point, mesh_.face_starts[face]);
      return faces_.end_face(face);
    }
    std::ranges::rotate(corners, corners.begin() + longest);
    const int32_t middle = middle_of(corners[0], corners[1]);
    // Beside a longer side that must stay whole, halving would never end.
    if (held > most) middles_.try_emplace(key_of(middle, corners[2]), -1);
    divide(face, {corners[0], middle, corners[2]});
    divide(face, {middle, corners[1], corners[2]});
  }

  const MeshView& mesh_;
  const Array& selected_;
  double longest_;
  std::unordered_map<uint64_t, int32_t> middles_;
  Sources points_;
  NewFaces faces_;
};

}  // namespace

Vector Roughness::at(Vector place) const {
  // It grows with the depth so slowly that no point is moved out through the surface.
  const float full_depth = 3 * height;
  const std::optional<SurfaceHit> near = surface.nearest(place, full_depth);
  const Precise scaled = Precise(place) * (1.0 / size);
  const Precise bumps = value_noise(scaled, seed) * 0.7 + value_noise(scaled * 2.3, ~seed) * 0.3;
  return (bumps * (height * (near ? near->distance / full_depth : 1))).rounded();
}

void roughen(Component& mesh, const Array& selected, const Roughness& roughness) {
  const MeshView view(mesh);
  Divider divider(view, selected, roughness.size / 2);
  MeshEdit edit = divider.run();
  Array positions(Type::Vector, divider.places.size()), moves(Type::Vector, divider.places.size());
  const EditView<Vector> moved = positions.edit<Vector>(), by = moves.edit<Vector>();
  for_each_index(positions.size(), [&](int32_t point) {
    by.set(point, divider.is_held[point] ? Vector() : roughness.at(divider.places[point]));
    moved.set(point, divider.places[point] + by[point]);
  });
  edit.set(builtin::position, std::move(positions));
  edit.set(builtin::roughness, std::move(moves));
  apply(edit, mesh);
}

}  // namespace scree
