// The pixels of textures, for the preview and for formats that arrange them in different ways.
#pragma once

#include <array>

#include "core/base/function_ref.hpp"
#include "core/geometry/material.hpp"

namespace scree::io {

/// Red, green, blue and alpha from 0 to 1, as the file has them: colors are still sRGB.
using Texel = std::array<float, 4>;

/// The attribute that holds a set of texture coordinates.
std::string uv_name(int uv_set);
/// Where in its image a texture is for these coordinates, before they are wrapped.
Vector placed(Vector uv, const Texture::Placement& placement);
/// The index within `size` for a whole number that may lie outside it.
int wrapped(double index, int size, Texture::Wrap wrap);

class Texels {
 public:
  static constexpr int largest_side = 8192;

  /// Empty if the image is damaged or too large.
  explicit Texels(const Image& image);

  bool empty() const { return !bytes_; }
  /// Rows count from the top.
  Texel at(int column, int row) const;
  Texel sample(Vector uv, const Texture::Sampler& sampler) const;
  /// The one number that a texel gives. With `is_opacity`, an `Auto` channel prefers alpha.
  float number(const Texel& texel, Texture::Channel channel, bool is_opacity = false) const;

  /// Whether any texel is not opaque.
  bool has_alpha() const { return has_alpha_; }
  /// Normals are bluish on the whole, while heights are gray.
  bool looks_like_normals() const;

  int width = 0, height = 0;

 private:
  std::shared_ptr<uint8_t> bytes_;
  bool has_alpha_ = false;
};

/// A PNG with 1, 3 or 4 channels. `texel_at` is given the coordinates of each texel's center, and is called
/// on several threads.
std::shared_ptr<const Image> draw_image(std::string name, int width, int height, int channels,
                                        FunctionRef<Texel(Vector uv)> texel_at);

}  // namespace scree::io
