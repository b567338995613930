// Builds a puppet while a glTF's scene is read.
#pragma once

#include "core/io/readers/gltf_mesh.hpp"
#include "core/io/readers/gltf_pose.hpp"
#include "core/io/readers/gltf_puppet.hpp"

namespace scree::io {

class GltfRigging {
 public:
  using Deformation = GltfPosing::Deformation;

  GltfRigging(GltfFile& file, GltfPosing& posing, const GltfClip& clip)
      : file_(file), posing_(posing), clip_(clip) {
    puppet.start = clip.start;
    puppet.end = clip.end;
  }

  /// Takes the vertices before they are deformed, in the order in which read_gltf_mesh offers them.
  void add_primitive(const Deformation& deformation, const JsonValue& primitive,
                     const GltfVertices& vertices);
  /// Adds a piece for the node or for each of its instances, which are given within it. Returns whether the
  /// clip changes them.
  bool add_node(size_t node, const Deformation& deformation, const GltfMesh& mesh,
                std::span<const GltfPose> instances);

  GltfPuppet puppet;

 private:
  struct Rigs {
    std::shared_ptr<GltfRig> surface = std::make_shared<GltfRig>(), loose = std::make_shared<GltfRig>();
  };

  size_t add(GltfPuppet::Link link);
  size_t link_of(size_t node);
  std::shared_ptr<const std::vector<size_t>> joints_of(size_t skin);

  GltfFile& file_;
  GltfPosing& posing_;
  const GltfClip& clip_;
  std::map<Deformation, Rigs> rigs_;
  std::map<size_t, size_t> links_;
  std::map<size_t, std::shared_ptr<const std::vector<size_t>>> joints_;
};

}  // namespace scree::io
