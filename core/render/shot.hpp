// What a camera measures at each pixel, beside its color.
#pragma once

#include "core/render/stage.hpp"

namespace scree::io {

/// Each is taken through the middle of its pixel, so none is a blend of two things. Rows count from the top.
struct Measurements {
  int width = 0, height = 0;
  /// Along the camera's axis. Infinite where there is nothing.
  Scratch<float> depths;
  /// In the world's axes, on the camera's side. Zero where there is nothing.
  Scratch<Vector> normals;
  Scratch<int32_t> ids;
};
Measurements measure(const Stage& stage, int width, int height);

struct Shot {
  std::optional<Picture> color;
  std::optional<Measurements> measurements;
};
/// Of a geometry that `drawable` gave.
Shot shoot(const Geometry& geometry, const PreviewOptions& options, bool with_color, bool with_measurements);

}  // namespace scree::io
