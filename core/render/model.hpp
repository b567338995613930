// A mesh made ready for rays: its tree, and what its surface looks like.
#pragma once

#include <optional>

#include "core/mesh/mesh.hpp"
#include "core/render/paint.hpp"

struct RTCSceneTy;

namespace scree::io {

class Model {
 public:
  /// `corner_colors` replace the mesh's own colors and materials.
  Model(const Component& mesh, Textures& textures, std::optional<Array> corner_colors = std::nullopt);

  RTCSceneTy* scene() const { return scene_.get(); }

  struct Surface {
    Vector flat_normal, normal;
    /// Absent where the mesh has no color or material.
    std::optional<Color> color;
    /// One of the face's.
    int32_t corner = 0;
  };
  /// `u` and `v` weigh the triangle's second and third corners.
  Surface surface_at(size_t triangle, float u, float v) const;

 private:
  std::vector<Triangle> triangles_;
  Array positions_, normals_;
  std::optional<Array> colors_;
  /// Null without materials. The scene refers to it.
  std::unique_ptr<Paint> paint_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace scree::io
