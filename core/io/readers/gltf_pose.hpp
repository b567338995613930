// Where a glTF's nodes are, and how morph targets and skins move its vertices. The pose is the one at rest:
// the nodes' own transforms and the default weights.
#pragma once

#include <Eigen/Core>

#include "core/io/readers/gltf_file.hpp"

namespace scree::io {

struct GltfPose {
  /// The rotation is x, y, z, w. Each may be null.
  static GltfPose of(const double* translation, const double* rotation, const double* scale);
  /// Sixteen numbers, column by column.
  static GltfPose of_matrix(const double* numbers);
  GltfPose operator*(const GltfPose& inner) const {
    return {linear * inner.linear, linear * inner.offset + offset};
  }

  Eigen::Matrix3d linear = Eigen::Matrix3d::Identity();
  Eigen::Vector3d offset = Eigen::Vector3d::Zero();
};

class GltfPosing {
 public:
  explicit GltfPosing(GltfFile& file) : file_(file) {}

  /// Within its parent.
  GltfPose local(size_t node) const;

  /// All that decides the shape of a node's mesh. Nodes that agree on it share the mesh.
  struct Deformation {
    bool operator<(const Deformation& other) const;

    size_t mesh = 0;
    std::vector<double> weights;
    std::optional<size_t> skin;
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
  /// Found when a skin first needs them.
  std::map<size_t, size_t> parents_;
  std::map<size_t, GltfPose> in_scene_;
  std::map<size_t, std::vector<GltfPose>> joints_;
};

}  // namespace scree::io
