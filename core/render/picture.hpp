// A finished picture, and the files that hold pictures.
#pragma once

#include <array>
#include <memory>
#include <span>
#include <vector>

#include "core/base/files.hpp"

struct GifFileType;

namespace scree::io {

/// sRGB.
using Pixel = std::array<uint8_t, 3>;

struct Picture {
  Picture(int width, int height) : width(width), height(height), pixels(size_t(width) * height) {}
  Pixel& at(int x, int y) { return pixels[size_t(y) * width + x]; }

  int width, height;
  /// From the top left, row by row.
  std::vector<Pixel> pixels;
};

void write_png(const Picture& picture, OutputFile& file);

/// A looping GIF with one palette for all frames, so that nothing flickers. Each frame stores only what
/// changed.
class GifEncoder {
 public:
  /// The palette is made to suit `samples`.
  GifEncoder(OutputFile& file, int width, int height, std::span<const Picture> samples);

  void add(const Picture& picture, int centiseconds);
  void finish();

 private:
  uint8_t nearest(Pixel pixel);
  void check(int status);

  OutputFile& file_;
  /// What giflib has written since it was last passed on to the file.
  std::string pending_;
  std::shared_ptr<GifFileType> gif_;
  std::vector<Pixel> palette_;
  /// For each cell of the color cube, the nearest entry plus one, or 0 until that is needed.
  std::vector<uint8_t> lookup_;
  std::vector<uint8_t> shown_;
};

}  // namespace scree::io
