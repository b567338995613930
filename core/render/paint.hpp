// What the materials of a mesh show on its triangles.
#pragma once

#include <map>
#include <optional>

#include "core/io/texels.hpp"
#include "core/mesh/mesh.hpp"

namespace scree::io {

/// False for the gray of a material that nobody set, which gives way to the palette.
bool has_color(const Material& material);

/// Decodes each texture once.
class Textures {
 public:
  /// Null if there is no image, or it cannot be decoded.
  const Texels* find(const Texture& texture);
  /// Warns, once, of a material that has what a preview cannot show.
  void check(const Material& material);

 private:
  std::map<std::shared_ptr<const Image>, Texels> decoded_;
  bool has_warned_ = false;
};

/// `u` and `v` weigh a triangle's second and third corners.
class Paint {
 public:
  /// The triangles and the textures must outlive it.
  Paint(const Component& mesh, std::span<const Triangle> triangles, Textures& textures);

  /// `own` is the color of the mesh's attribute. Nothing where neither gives one.
  std::optional<Color> color_at(size_t triangle, float u, float v, std::optional<Color> own) const;

  /// Whether a texture cuts anything away, as from a leaf.
  bool has_holes() const;
  bool is_hole(size_t triangle, float u, float v) const;

 private:
  /// A texture with what it takes to look it up. Without texels, it is absent.
  struct Layer {
    const Texture* texture = nullptr;
    const Texels* texels = nullptr;
    const Array* uvs = nullptr;
  };
  struct Look {
    const Material* material = nullptr;
    Layer base_color, occlusion, emission, alpha;
  };

  /// White for a layer that is absent.
  Texel texel_at(const Layer& layer, size_t triangle, float u, float v) const;
  const Look& look_of(size_t triangle) const { return looks_[materials_.plane()[triangles_[triangle].face]]; }

  std::span<const Triangle> triangles_;
  Array materials_;
  /// At the corners, by set.
  std::map<int, std::optional<Array>> uvs_;
  /// For each row of the materials' table.
  std::vector<Look> looks_;
};

inline Color operator*(Color a, Color b) { return {a.r * b.r, a.g * b.g, a.b * b.b}; }

}  // namespace scree::io
