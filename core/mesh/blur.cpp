#include "core/mesh/blur.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/measure.hpp"

namespace scree {

Adjacency neighbors_on(const MeshView& mesh, Domain domain) {
  const bool of_faces = domain == Domain::Face;
  const List<EdgeUse> uses = of_faces ? edge_uses(mesh) : List<EdgeUse>();
  const Indices faces = mesh.topology.corner_faces();
  const auto for_each_pair = [&](const auto& visit) {
    for_each_index(mesh.edge_count(), [&](int32_t edge) {
      if (of_faces && uses[edge].count != 2) return;
      const int32_t a = of_faces ? faces[uses[edge].corners[0]] : mesh.first_ends[edge],
                    b = of_faces ? faces[uses[edge].corners[1]] : mesh.second_ends[edge];
      if (a < 0 || b < 0) return;
      visit(a, b);
      visit(b, a);
    });
  };
  return Adjacency::collect(of_faces ? mesh.face_count() : mesh.point_count, 2 * size_t(mesh.edge_count()),
                            for_each_pair);
}

Array blur(Array values, const Adjacency& neighbors, const Array& weights, int iterations) {
  Array next(values.type(), values.size());
  for (int pass = 0; pass < iterations; ++pass) {
    auto* out = next.edit_plane<float>();
    parallel_for(values.size(), light_grain / 2, [&](size_t begin, size_t end) {
      for (int p = 0; p < plane_count(values.type()); ++p) {
        const auto* in = values.plane<float>(p);
        for (size_t i = begin; i < end; ++i) {
          const float weight = weights.plane<float>()[i];
          const auto around = neighbors.of(i);
          float sum = 0;
          for (const int32_t other : around) sum += in[other] - in[i];
          out[p * next.stride() + i] =
              weight == 0 || around.empty() ? in[i] : in[i] + sum * weight / float(around.size());
        }
      }
    });
    std::swap(values, next);
  }
  return values;
}

}  // namespace scree
