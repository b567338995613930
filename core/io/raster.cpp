#include "core/io/raster.hpp"

#include <stb/stb_image.h>
#include <tinyexr.h>

#include "core/base/execution.hpp"
#include "core/base/files.hpp"
#include "core/io/conventions.hpp"
#include "core/io/texels.hpp"

namespace scree::io {
namespace {

struct Exr {
  Exr() {
    InitEXRHeader(&header);
    InitEXRImage(&image);
  }
  ~Exr() {
    FreeEXRImage(&image);
    FreeEXRHeader(&header);
    if (message != nullptr) FreeEXRErrorMessage(message);
  }
  Exr(const Exr&) = delete;
  Exr& operator=(const Exr&) = delete;

  /// The channel of that name, or else the first such of a layer, as `Combined.R` is. -1 if there is none.
  int find(const std::string& name) const {
    int found = -1;
    for (int c = header.num_channels; c-- > 0;) {
      if (header.channels[c].name == name) return c;
      if (std::string_view(header.channels[c].name).ends_with("." + name)) found = c;
    }
    return found;
  }

  /// The channels to keep, in the order of a Raster's.
  std::vector<int> channels() const {
    std::vector<int> kept{find("R"), find("G"), find("B")};
    const int alpha = header.num_channels > 1 ? find("A") : -1;
    if (std::ranges::min(kept) < 0) {
      // Without all three colors it is gray: its red, its luminance, or else its first channel that is not
      // alpha.
      const int named = kept[0] >= 0 ? kept[0] : find("Y"), first = alpha == 0 ? 1 : 0;
      kept = {named >= 0 ? named : first};
    }
    if (alpha >= 0) kept.push_back(alpha);
    return kept;
  }

  EXRHeader header{};
  EXRImage image{};
  const char* message = nullptr;
};

const std::vector<float>& light_of_wholes() {
  static const std::vector<float> table = [] {
    std::vector<float> values(65536);
    for (size_t i = 0; i < values.size(); ++i) values[i] = from_srgb(float(i) / 65535);
    return values;
  }();
  return table;
}

}  // namespace

Raster::Raster(const std::string& path, std::string_view contents) {
  if (contents.starts_with("v/1\x01")) {
    decode_exr(path, contents);
    return;
  }
  if (const Image start{.bytes = std::string(contents.substr(0, 8))}; !start.is_png() && !start.is_jpeg())
    throw Unreadable(path, "it is not a PNG, a JPEG or an EXR; save it as one of those");
  const auto* bytes = reinterpret_cast<const uint8_t*>(contents.data());
  const auto size = static_cast<int>(contents.size());
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels_) == 0)
    throw Unreadable(path, "the image is damaged");
  const size_t count = size_t(width) * height * channels_;
  wholes_ = Scratch<uint16_t>(count);
  require_memory(4 * count);
  int stored = 0;
  const std::unique_ptr<uint16_t, void (*)(void*)> decoded(
      stbi_load_16_from_memory(bytes, size, &width, &height, &stored, channels_), stbi_image_free);
  if (!decoded) throw Unreadable(path, "the image is damaged");
  std::copy_n(decoded.get(), count, wholes_.data());
}

void Raster::decode_exr(const std::string& path, std::string_view contents) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(contents.data());
  EXRVersion version{};
  Exr exr;
  const auto require = [&](bool holds) {
    if (holds) return;
    throw Unreadable(path,
                     "the EXR is damaged, or of a kind that is not supported; save it as one flat image, "
                     "with ZIP or PIZ compression");
  };
  require(ParseEXRVersionFromMemory(&version, bytes, contents.size()) == TINYEXR_SUCCESS);
  require(version.multipart == 0 && version.non_image == 0);
  EXRHeader& header = exr.header;
  require(ParseEXRHeaderFromMemory(&header, &version, bytes, contents.size(), &exr.message) ==
          TINYEXR_SUCCESS);
  const double columns = 1.0 + header.data_window.max_x - header.data_window.min_x,
               rows = 1.0 + header.data_window.max_y - header.data_window.min_y;
  require(columns > 0 && rows > 0 && columns * rows < INT32_MAX && header.num_channels > 0);
  for (int c = 0; c < header.num_channels; ++c) {
    require(header.channels[c].x_sampling == 1 && header.channels[c].y_sampling == 1);
    if (header.pixel_types[c] == TINYEXR_PIXELTYPE_HALF)
      header.requested_pixel_types[c] = TINYEXR_PIXELTYPE_FLOAT;
  }
  // The order only says how the file is laid out, but tinyexr would turn the image over for it.
  header.line_order = 0;
  const std::vector<int> kept = exr.channels();
  width = int(columns);
  height = int(rows);
  channels_ = int(kept.size());
  floats_ = Scratch<float>(size_t(width) * height * channels_);
  std::ranges::fill(floats_, 0.0F);
  require_memory(size_t(width) * height * header.num_channels * sizeof(float));
  // tinyexr sets this only when it succeeds, and would otherwise not free the channels of a damaged file.
  exr.image.num_channels = header.num_channels;
  const int status = LoadEXRImageFromMemory(&exr.image, &header, bytes, contents.size(), &exr.message);
  // When it fails, tinyexr frees the image and leaves the pointers in it.
  if (status != TINYEXR_SUCCESS) InitEXRImage(&exr.image);
  require(status == TINYEXR_SUCCESS);

  const auto copy = [&](uint8_t* const* planes, int64_t left, int64_t top, int across, int down,
                        size_t stride) {
    require(planes != nullptr && left >= 0 && top >= 0 && left + across <= width && top + down <= height);
    for (int y = 0; y < down; ++y) {
      check_canceled();
      float* out = &floats_[((top + y) * width + left) * channels_];
      for (size_t i = y * stride; i < y * stride + across; ++i) {
        for (const int c : kept) {
          *out++ = header.pixel_types[c] == TINYEXR_PIXELTYPE_UINT
                       ? float(reinterpret_cast<const uint32_t*>(planes[c])[i])
                       : reinterpret_cast<const float*>(planes[c])[i];
        }
      }
    }
  };
  if (header.tiled == 0) return copy(exr.image.images, 0, 0, width, height, width);
  for (const EXRTile& tile : std::span(exr.image.tiles, exr.image.num_tiles)) {
    copy(tile.images, int64_t{tile.offset_x} * header.tile_size_x,
         int64_t{tile.offset_y} * header.tile_size_y, tile.width, tile.height, header.tile_size_x);
  }
}

std::array<float, 4> Raster::sample(float u, float v, Texture::Wrap wrap, bool blends, bool as_light) const {
  using Pixel = std::array<float, 4>;
  const float* light = as_light && wholes_.size() > 0 ? light_of_wholes().data() : nullptr;
  const auto fetch = [&](double column, double row) {
    const size_t first =
        (size_t(wrapped(row, height, wrap)) * width + wrapped(column, width, wrap)) * channels_;
    const auto number = [&](int c) {
      return floats_.size() > 0 ? floats_[first + c] : float(wholes_[first + c]) / 65535;
    };
    Pixel pixel{0, 0, 0, channels_ % 2 == 0 ? number(channels_ - 1) : 1};
    for (int c = 0; c < 3; ++c) {
      const int from = channels_ < 3 ? 0 : c;
      pixel[c] = light != nullptr ? light[wholes_[first + from]] : number(from);
    }
    return pixel;
  };
  const double x = std::isfinite(u) ? double(u) * width : 0,
               y = (1 - (std::isfinite(v) ? double(v) : 0)) * height;
  if (!blends) return fetch(std::floor(x), std::floor(y));
  const double left = std::floor(x - 0.5), top = std::floor(y - 0.5);
  const auto mix = [](Pixel a, Pixel b, double t) {
    for (size_t c = 0; c < a.size(); ++c)
      a[c] = t == 0 || a[c] == b[c] ? a[c] : float(a[c] * (1 - t) + b[c] * t);
    return a;
  };
  const auto along = [&](double row) { return mix(fetch(left, row), fetch(left + 1, row), x - 0.5 - left); };
  return mix(along(top), along(top + 1), y - 0.5 - top);
}

}  // namespace scree::io
