// A mesh's vertices with their morph targets and joints, laid out to be posed again and again.
#pragma once

#include "core/io/readers/gltf_file.hpp"
#include "core/io/readers/gltf_motion.hpp"

namespace scree::io {

/// What a morph target adds to an attribute of `count` vertices. It has no rows if it leaves that alone.
GltfValues morph_shifts(GltfFile& file, const JsonValue& target, const std::string& semantic, size_t count);
/// Each set of joints, with its weights.
std::vector<std::pair<GltfValues, GltfValues>> joint_sets(const JsonValue& primitive,
                                                          const GltfVertices& vertices);

class GltfRig {
 public:
  /// Appends a primitive's vertices, with the morph targets that are flagged.
  void add(GltfFile& file, const JsonValue& primitive, const GltfVertices& vertices,
           const std::vector<bool>& targets, bool is_skinned);
  /// Leaves only these vertices, which are in rising order.
  void keep(std::span<const int32_t> indices);
  size_t size() const { return vertices_.size(); }

  struct Pose {
    /// Without a skin there is one, which moves all vertices.
    std::vector<GltfMotion> joints;
    /// Of the morph targets.
    std::vector<double> weights, weight_rates;
  };
  struct Output {
    EditView<Vector> positions;
    std::optional<EditView<Vector>> normals, velocities;
  };
  /// Writes the vertices from the element `first` on.
  void deform(const Pose& pose, const Output& out, size_t first) const;

 private:
  struct Vertex {
    Vector position, normal;
  };
  struct Shift {
    int32_t vertex;
    Vertex by;
  };
  struct Influence {
    uint32_t joint;
    float weight;
  };

  void add_target(GltfFile& file, const JsonValue& target, const GltfVertices& vertices,
                  std::vector<Shift>& shifts);
  void add_influences(const JsonValue& primitive, const GltfVertices& vertices);

  std::vector<Vertex> vertices_;
  /// For each target, the vertices that it moves, in order. Those of a face's expression are few.
  std::vector<std::vector<Shift>> targets_;
  size_t shift_count_ = 0;
  /// With a skin, each vertex's range in `influences_`.
  std::vector<std::pair<size_t, size_t>> ranges_;
  std::vector<Influence> influences_;
};

}  // namespace scree::io
