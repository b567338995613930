// An image as numbers, with all the precision that its file has.
#pragma once

#include <array>
#include <string>

#include "core/base/buffer.hpp"
#include "core/geometry/material.hpp"

namespace scree::io {

class Raster {
 public:
  /// Decodes a PNG, a JPEG or an EXR of less than 2 GiB. Errors name the path.
  Raster(const std::string& path, std::string_view contents);

  /// Red, green, blue and alpha at a place, with (0, 0) at the lower left corner and (1, 1) at the upper
  /// right. Whole numbers run from 0 to 1. `as_light` takes their colors from sRGB to linear; those of an EXR
  /// are already.
  std::array<float, 4> sample(float u, float v, Texture::Wrap wrap, bool blends, bool as_light) const;

  int width = 0, height = 0;

 private:
  void decode_exr(const std::string& path, std::string_view contents);

  /// Gray, gray and alpha, RGB or RGBA.
  int channels_ = 0;
  /// Only one is used. Rows count from the top.
  Scratch<uint16_t> wholes_;
  Scratch<float> floats_;
};

}  // namespace scree::io
