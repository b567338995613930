#include "core/physics/matter/facets.hpp"

#include "core/base/parallel.hpp"
#include "core/physics/matter/graphs.hpp"

namespace scree::matter {

std::vector<Facet> facets_of(std::span<const Corners> triangles, std::span<const IndexPair> segments,
                             size_t point_count, std::span<const Vector> places) {
  std::vector<Facet> facets;
  List<IndexPair> sides;
  for (const Corners& corners : triangles) {
    const Facet& facet = facets.emplace_back(Facet{corners, 3});
    for (size_t corner = 0; corner < 3; ++corner)
      sides.push_back(IndexPair::unordered(facet.side(corner).first, facet.side(corner).second));
  }
  const auto normal_of = [&](const Corners& of) {
    return normalize(cross(places[of[1]] - places[of[0]], places[of[2]] - places[of[0]]));
  };
  const List<int32_t> firsts = first_equal(sides, point_count);
  for_each_index(sides.size(), [&](int32_t side) {
    const int32_t first = firsts[side];
    const auto bit = uint8_t(1U << unsigned(first % 3));
    if (first == side) {
      facets[first / 3].own_sides |= bit;
    } else if (!places.empty() &&
               dot(normal_of(triangles[first / 3]), normal_of(triangles[side / 3])) > 0.99999F) {
      facets[first / 3].own_sides &= uint8_t(~bit);
    }
  });
  for (const auto [from, to] : segments)
    facets.push_back({.points = {from, to, to}, .size = 2, .own_sides = 1});

  std::vector<bool> is_taken(point_count);
  for (Facet& facet : facets) {
    for (size_t corner = 0; corner < facet.size; ++corner) {
      if (is_taken[facet.points[corner]] ||
          !(facet.owns_side(corner) || facet.owns_side((corner + facet.size - 1) % facet.size)))
        continue;
      is_taken[facet.points[corner]] = true;
      facet.own_points |= uint8_t(1U << corner);
    }
  }
  return facets;
}

std::vector<Corners> outer_faces(std::span<const std::array<int32_t, 4>> tetrahedra, size_t point_count) {
  std::vector<Corners> faces, outer;
  std::vector<int32_t> lowest;
  for (const auto [a, b, c, d] : tetrahedra)
    faces.insert(faces.end(), {{a, c, b}, {a, b, d}, {b, c, d}, {a, d, c}});
  for (const Corners& face : faces) lowest.push_back(std::ranges::min(face));
  const Adjacency faces_at = members_of(lowest, point_count);
  for_each_index(faces.size(), [&](int32_t face) {
    const auto is_same = [&](int32_t other) {
      return std::ranges::is_permutation(faces[other], faces[face]);
    };
    if (std::ranges::count_if(faces_at.of(lowest[face]), is_same) == 1) outer.push_back(faces[face]);
  });
  return outer;
}

}  // namespace scree::matter
