// Where a glTF's nodes are, and how morph targets and skins move its vertices. The pose is the one at rest:
// the nodes' own transforms and the default weights. With a clip, its tracks' openings replace the
// transforms.
#pragma once

#include <Eigen/Core>

#include "core/io/readers/gltf_clip.hpp"
#include "core/io/readers/gltf_motion.hpp"

namespace scree::io {

struct GltfPose {
  /// The rotation is x, y, z, w. Each may be null.
  static GltfPose of(const double* translation, const double* rotation, const double* scale);
  /// Sixteen numbers, column by column.
  static GltfPose of_matrix(const double* numbers);
  GltfPose operator*(const GltfPose& inner) const {
    return {linear * inner.linear, linear * inner.offset + offset};
  }
  /// Nothing if it shears or flattens.
  std::optional<GltfTrs> as_trs() const;

  Eigen::Matrix3d linear = Eigen::Matrix3d::Identity();
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();
};

/// Nothing if the map shears or flattens, which no rotation and scale can express.
std::optional<Transform> decompose(const Eigen::Matrix3d& linear);
/// The mesh under any linear map.
Component sheared(Component mesh, const Eigen::Matrix3d& linear);

class GltfPosing {
 public:
  /// The clip may be null.
  GltfPosing(GltfFile& file, const GltfClip* clip) : file_(file), clip_(clip) {}

  /// Within its parent.
  GltfPose local(size_t node) const;
  /// The same. Nothing for a node that has a matrix and no tracks.
  std::optional<GltfTrs> trs_of(size_t node) const;

  std::optional<size_t> parent_of(size_t node);
  /// The node's ancestors and then itself, from below the nearest that is known already.
  std::vector<size_t> lineage(size_t node, FunctionRef<bool(size_t)> is_known);
  /// Each joint's node, and its inverse bind matrix if the skin has those.
  std::vector<std::pair<size_t, std::optional<GltfPose>>> bindings_of(size_t skin);

  /// All that decides the shape of a node's mesh. Nodes that agree on it share the mesh.
  struct Deformation {
    bool operator<(const Deformation& other) const;

    size_t mesh = 0;
    std::vector<double> weights;
    std::optional<size_t> skin;
    /// Whether the clip changes the weights.
    bool is_morphed = false;
  };
  Deformation deformation_of(size_t node) const;

  /// Takes the place of a skinned node's own pose: it moves to where the first joint puts the mesh's origin,
  /// and skinned vertices are measured from there.
  GltfPose pose_of_skin(size_t skin) { return {.offset = joints_of(skin)[0].offset}; }

  /// Morphs and then skins the vertices. True if that mirrors them, so that their faces must be turned round.
  bool deform(const Deformation& deformation, const JsonValue& primitive, GltfVertices& vertices);

 private:
  const GltfPose& in_scene(size_t node);
  /// For each joint, what takes a vertex from where it was bound to where it is.
  const std::vector<GltfPose>& joints_of(size_t skin);
  void morph(const JsonValue& target, double weight, GltfVertices& vertices);
  bool skin(std::span<const GltfPose> joints, const JsonValue& primitive, GltfVertices& vertices);

  GltfFile& file_;
  const GltfClip* clip_;
  /// Found when they are first needed.
  std::optional<std::map<size_t, size_t>> parents_;
  std::map<size_t, GltfPose> in_scene_;
  std::map<size_t, std::vector<GltfPose>> joints_;
};

}  // namespace scree::io
