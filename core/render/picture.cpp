#include "core/render/picture.hpp"

#include <gif_lib.h>
#include <stb/stb_image_write.h>

#include <algorithm>
#include <utility>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/geometry/math.hpp"

namespace scree::io {
namespace {

/// The last entry of the palette stands for a pixel that did not change.
constexpr int unchanged = 255;

Vector as_vector(Pixel pixel) { return {float(pixel[0]), float(pixel[1]), float(pixel[2])}; }
/// The eye sees green best and blue least.
float difference(Vector a, Vector b) { return dot((a - b) * (a - b), {3, 4, 2}); }

struct Shade {
  Vector color;
  float weight;
};

/// A run of shades that one entry of the palette stands for.
struct Cluster {
  explicit Cluster(std::span<Shade> members) : shades(members) {
    float total = 0;
    for (const Shade& shade : shades) mean = mean + shade.color * shade.weight, total += shade.weight;
    mean = mean / total;
    for (const Shade& shade : shades)
      spread = spread + (shade.color - mean) * (shade.color - mean) * shade.weight;
  }
  float error() const { return shades.size() > 1 ? spread.x + spread.y + spread.z : 0; }

  std::span<Shade> shades;
  Vector mean, spread;
};

/// Splits the cluster with the most error at its mean until there are enough.
std::vector<Pixel> make_palette(std::span<const Picture> samples) {
  std::vector<Pixel> pixels;
  for (const Picture& picture : samples) {
    const size_t step = 1 + picture.pixels.size() / 200000;
    const auto sorted = ptrdiff_t(pixels.size());
    for (size_t i = 0; i < picture.pixels.size(); i += step) pixels.push_back(picture.pixels[i]);
    check_canceled();
    std::sort(pixels.begin() + sorted, pixels.end());
    std::inplace_merge(pixels.begin(), pixels.begin() + sorted, pixels.end());
  }
  std::vector<Shade> shades;
  for (auto run = pixels.begin(); run != pixels.end();) {
    const auto end = std::upper_bound(run, pixels.end(), *run);
    // Bands show in the wide, smooth shadows and not on small things, so a shade weighs as much as its area.
    shades.push_back({as_vector(*run), float(end - run)});
    run = end;
  }
  std::vector<Cluster> clusters{Cluster(shades)};
  while (clusters.size() < unchanged) {
    check_canceled();
    Cluster& worst = *std::ranges::max_element(clusters, {}, &Cluster::error);
    const Vector spread = worst.spread;
    const int axis = spread.y >= spread.x && spread.y >= spread.z ? 1 : spread.x >= spread.z ? 0 : 2;
    const std::span all = worst.shades;
    const size_t low =
        std::stable_partition(all.begin(), all.end(),
                              [&](const Shade& shade) { return shade.color[axis] < worst.mean[axis]; }) -
        all.begin();
    if (low == 0 || low == all.size()) break;
    worst = Cluster(all.first(low));
    clusters.emplace_back(all.subspan(low));
  }
  std::vector<Pixel> palette;
  for (const Cluster& cluster : clusters) {
    const Vector mean = cluster.mean;
    palette.push_back(
        {uint8_t(std::lrint(mean.x)), uint8_t(std::lrint(mean.y)), uint8_t(std::lrint(mean.z))});
  }
  return palette;
}

}  // namespace

void write_png(const Picture& picture, OutputFile& file) {
  std::string bytes;
  const auto collect = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
  };
  if (stbi_write_png_to_func(collect, &bytes, picture.width, picture.height, 3, picture.pixels.data(), 0) ==
      0) {
    fail("there is not enough memory to compress the picture");
  }
  file.write(bytes);
}

GifEncoder::GifEncoder(OutputFile& file, int width, int height, std::span<const Picture> samples)
    : file_(file),
      palette_(make_palette(samples)),
      lookup_(size_t{1} << 21U),
      shown_(size_t(width) * height, unchanged) {
  const auto collect = [](GifFileType* gif, const GifByteType* bytes, int size) {
    static_cast<std::string*>(gif->UserData)->append(reinterpret_cast<const char*>(bytes), size);
    return size;
  };
  gif_ = {EGifOpen(&pending_, collect, nullptr), [](GifFileType* gif) { EGifCloseFile(gif, nullptr); }};
  check(gif_ ? GIF_OK : GIF_ERROR);
  EGifSetGifVersion(gif_.get(), true);
  std::array<GifColorType, 256> colors{};
  for (size_t i = 0; i < palette_.size(); ++i) colors[i] = {palette_[i][0], palette_[i][1], palette_[i][2]};
  const ColorMapObject map{256, 8, false, colors.data()};
  check(EGifPutScreenDesc(gif_.get(), width, height, 8, 0, &map));
  // The extension that makes a GIF loop for ever.
  check(EGifPutExtensionLeader(gif_.get(), APPLICATION_EXT_FUNC_CODE));
  check(EGifPutExtensionBlock(gif_.get(), 11, "NETSCAPE2.0"));
  check(EGifPutExtensionBlock(gif_.get(), 3, "\1\0\0"));
  check(EGifPutExtensionTrailer(gif_.get()));
}

void GifEncoder::check(int status) {
  if (status != GIF_OK) fail("there is not enough memory to compress the movie");
  file_.write(std::exchange(pending_, {}));
}

uint8_t GifEncoder::nearest(Pixel pixel) {
  uint8_t& known = lookup_[(pixel[0] / 2 * 128 + pixel[1] / 2) * 128 + pixel[2] / 2];
  if (known == 0) {
    for (uint8_t& channel : pixel) channel |= 1U;
    const auto distance = [&](Pixel entry) { return difference(as_vector(entry), as_vector(pixel)); };
    known = uint8_t(1 + std::ranges::min_element(palette_, {}, distance) - palette_.begin());
  }
  return known - 1;
}

void GifEncoder::add(const Picture& picture, int centiseconds) {
  // A change this small is noise that would cost bytes and not be seen.
  constexpr float tolerance = 20;
  std::vector<uint8_t> changes(shown_.size(), unchanged);
  int left = picture.width - 1, top = picture.height - 1, right = 0, bottom = 0;
  for (size_t i = 0; i < shown_.size(); ++i) {
    if (i % 16384 == 0) check_canceled();
    const uint8_t best = nearest(picture.pixels[i]);
    const auto error = [&](uint8_t entry) {
      return difference(as_vector(palette_[entry]), as_vector(picture.pixels[i]));
    };
    if (shown_[i] == best || (shown_[i] != unchanged && error(shown_[i]) <= error(best) + tolerance))
      continue;
    shown_[i] = changes[i] = best;
    const auto x = int(i % picture.width), y = int(i / picture.width);
    left = std::min(left, x), right = std::max(right, x), top = std::min(top, y),
    bottom = std::max(bottom, y);
  }
  left = std::min(left, right), top = std::min(top, bottom);
  const GraphicsControlBlock control{DISPOSE_DO_NOT, false, centiseconds, unchanged};
  std::array<GifByteType, 4> extension{};
  EGifGCBToExtension(&control, extension.data());
  check(EGifPutExtension(gif_.get(), GRAPHICS_EXT_FUNC_CODE, extension.size(), extension.data()));
  check(EGifPutImageDesc(gif_.get(), left, top, right - left + 1, bottom - top + 1, false, nullptr));
  for (int y = top; y <= bottom; ++y)
    check(EGifPutLine(gif_.get(), &changes[size_t(y) * picture.width + left], right - left + 1));
}

void GifEncoder::finish() {
  gif_.reset();
  check(GIF_OK);
}

}  // namespace scree::io
