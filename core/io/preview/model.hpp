// A mesh made ready for rays: its tree, and what its surface looks like.
#pragma once

#include <map>
#include <optional>

#include "core/geometry/material.hpp"
#include "core/geometry/mesh.hpp"

struct RTCSceneTy;

namespace scree::io {

/// Decodes each texture once.
class Textures {
 public:
  struct Decoded {
    /// Linear, and repeating.
    Color at(Vector uv) const;

    int width = 0, height = 0;
    std::shared_ptr<uint8_t> texels;
  };
  /// Null if there is no image, or it cannot be decoded.
  const Decoded* find(const std::shared_ptr<const Image>& image);

 private:
  std::map<std::shared_ptr<const Image>, Decoded> decoded_;
};

class Model {
 public:
  /// `corner_colors` replace the mesh's own colors and materials.
  Model(const Component& mesh, Textures& textures, std::optional<Array> corner_colors = std::nullopt);

  RTCSceneTy* scene() const { return scene_.get(); }

  struct Surface {
    Vector flat_normal, normal;
    /// Absent where the mesh has no color or material.
    std::optional<Color> color;
  };
  /// `u` and `v` weigh the triangle's second and third corners.
  Surface surface_at(size_t triangle, float u, float v) const;

 private:
  std::vector<Triangle> triangles_;
  Array positions_, normals_;
  std::optional<Array> colors_, uvs_, materials_;
  /// For each row of the materials' table.
  std::vector<const Textures::Decoded*> textures_;
  std::shared_ptr<RTCSceneTy> scene_;
};

inline Color operator*(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }

}  // namespace scree::io
