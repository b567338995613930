#include "core/mesh/orient.hpp"

#include "core/base/cancel_poll.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/precise.hpp"

namespace scree {

Array misoriented_faces(const MeshView& mesh) {
  const List<EdgeUse> uses = edge_uses(mesh);
  const Indices edges = mesh.topology.corner_edges(), faces = mesh.topology.corner_faces();
  Array result(Type::Bool, mesh.face_count());
  Word* turns = result.edit_plane();
  const List<bool> is_seen(mesh.face_count(), false);
  List<int32_t> patch;
  CancelPoll poll;
  for (int32_t seed = 0; seed < mesh.face_count(); ++seed) {
    if (std::exchange(is_seen[seed], true)) continue;
    turns[seed] = 0;
    patch.clear();
    patch.push_back(seed);
    const Precise origin = mesh.positions[mesh.points_of(seed)[0]];
    double area = 0, volume = 0;
    bool has_border = false;
    for (size_t i = 0; i < patch.size(); ++i) {
      poll();
      const int32_t face = patch[i];
      const Precise normal = precise_area(mesh.positions, mesh.points_of(face));
      const double sign = turns[face] != 0 ? -1 : 1;
      area += sign * length(normal);
      volume += sign * dot(normal, Precise(mesh.positions[mesh.points_of(face)[0]]) - origin);
      mesh.for_each_side(face, [&](int32_t corner, int32_t /*next*/) {
        if (edges[corner] < 0) return;
        const EdgeUse& use = uses[edges[corner]];
        has_border = has_border || use.count % 2 != 0;
        const int32_t other = use.count == 2 ? faces[use.corners[use.corners[0] == corner ? 1 : 0]] : face;
        if (std::exchange(is_seen[other], true)) return;
        turns[other] = turns[face] ^ Word(use.net != 0);
        patch.push_back(other);
      });
    }
    for (const int32_t face : patch) turns[face] ^= Word((has_border ? area : volume) < 0);
  }
  return result;
}

}  // namespace scree
