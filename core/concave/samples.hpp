// Places that are spread evenly over a part's share of the surface.
#pragma once

#include <vector>

#include "core/base/hash.hpp"
#include "core/mesh/lean_mesh.hpp"
#include "core/mesh/precise.hpp"

namespace scree::concave {

/// From 0 up to 1, and always the same for the same numbers.
inline float chance(uint64_t seed, uint64_t draw) {
  return float(hash_combine(seed, draw) >> 40U) * 0x1p-24F;
}

struct Sample {
  Vector place, normal;
};

/// None lie on caps. The other faces must be convex. Without an area there are none.
inline std::vector<Sample> samples_on(const LeanMesh& mesh, size_t count) {
  const View<Vector> positions = mesh.positions.view<Vector>();
  const auto for_each_triangle = [&](const auto& visit) {
    for_each_index(mesh.faces.size(), [&](int32_t face) {
      const auto points = mesh.points_of(face);
      const Vector a = positions[points[0]];
      for (size_t i = 2; i < points.size() && !mesh.faces[face].is_cap; ++i)
        visit(a, positions[points[i - 1]] - a, positions[points[i]] - a);
    });
  };
  double total = 0, passed = 0;
  for_each_triangle([&](Vector /*a*/, Vector ab, Vector ac) { total += length(cross(ab, ac)); });
  std::vector<Sample> samples;
  for_each_triangle([&](Vector a, Vector ab, Vector ac) {
    passed += length(cross(ab, ac));
    for (size_t i = samples.size(); (double(i) + chance(i, 0)) * total < passed * double(count); ++i) {
      const float reach = std::sqrt(chance(i, 1)), share = chance(i, 2);
      samples.push_back({a + (ab * share + ac * (1 - share)) * reach, normalize(cross(ab, ac))});
    }
  });
  return samples;
}

}  // namespace scree::concave
