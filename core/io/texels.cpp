#include "core/io/texels.hpp"

#include <stb/stb_image.h>
#include <stb/stb_image_write.h>

#include "core/base/parallel.hpp"
#include "core/io/conventions.hpp"

namespace scree::io {

int wrapped(double index, int size, Texture::Wrap wrap) {
  if (index >= 0 && index < size) return int(index);
  if (wrap == Texture::Wrap::Clamp) return index < 0 ? 0 : size - 1;
  const int period = wrap == Texture::Wrap::Mirror ? 2 * size : size;
  const int within = (int(std::fmod(index, period)) + period) % period;
  return within < size ? within : period - 1 - within;
}

std::string uv_name(int uv_set) {
  return std::string(uv_attribute) + (uv_set > 0 ? std::to_string(uv_set) : "");
}

Vector placed(Vector uv, const Texture::Placement& placement) {
  const float u = uv.x * placement.scale_u, v = uv.y * placement.scale_v;
  const float cos = std::cos(placement.rotation), sin = std::sin(placement.rotation);
  return {cos * u - sin * v + placement.offset_u, sin * u + cos * v + placement.offset_v, 0};
}

Texels::Texels(const Image& image) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(image.bytes.data());
  const int size = int(std::min<size_t>(image.bytes.size(), INT32_MAX));
  int channels = 0;
  if (stbi_info_from_memory(bytes, size, &width, &height, &channels) == 0 ||
      std::max(width, height) > largest_side)
    return;
  const size_t count = size_t(width) * height;
  require_memory(count * 8);
  if (uint8_t* decoded = stbi_load_from_memory(bytes, size, &width, &height, &channels, 4))
    bytes_ = {decoded, stbi_image_free};
  for (size_t i = 0; bytes_ && i < count && !has_alpha_; ++i) has_alpha_ = bytes_.get()[4 * i + 3] < 255;
}

Texel Texels::at(int column, int row) const {
  const uint8_t* bytes = bytes_.get() + 4 * (size_t(row) * width + column);
  return {float(bytes[0]) / 255, float(bytes[1]) / 255, float(bytes[2]) / 255, float(bytes[3]) / 255};
}

Texel Texels::sample(Vector uv, const Texture::Sampler& sampler) const {
  if (!is_finite(uv)) uv = {};
  const auto fetch = [&](double column, double row) {
    return at(wrapped(column, width, sampler.wrap_u), wrapped(row, height, sampler.wrap_v));
  };
  const double x = double(uv.x) * width, y = (1 - double(uv.y)) * height;
  if (sampler.magnify == Texture::Filter::Nearest) return fetch(std::floor(x), std::floor(y));
  const double left = std::floor(x - 0.5), top = std::floor(y - 0.5);
  Texel sum{};
  for (const int down : {0, 1}) {
    for (const int across : {0, 1}) {
      const auto weight =
          float((1 - std::abs(x - 0.5 - left - across)) * (1 - std::abs(y - 0.5 - top - down)));
      const Texel texel = fetch(left + across, top + down);
      for (size_t c = 0; c < sum.size(); ++c) sum[c] += weight * texel[c];
    }
  }
  return sum;
}

float Texels::number(const Texel& texel, Texture::Channel channel, bool is_opacity) const {
  if (channel != Texture::Channel::Auto) return texel[size_t(channel) - size_t(Texture::Channel::Red)];
  return is_opacity && has_alpha_ ? texel[3] : 0.2126F * texel[0] + 0.7152F * texel[1] + 0.0722F * texel[2];
}

bool Texels::looks_like_normals() const {
  constexpr int steps = 16;
  float blueness = 0;
  for (int i = 0; i < steps * steps; ++i) {
    const Texel texel = at(i % steps * width / steps, i / steps * height / steps);
    blueness += texel[2] - (texel[0] + texel[1]) / 2;
  }
  return blueness > 0.15F * steps * steps;
}

std::shared_ptr<const Image> draw_image(std::string name, int width, int height, int channels,
                                        FunctionRef<Texel(Vector uv)> texel_at) {
  const Scratch<uint8_t> bytes(size_t(width) * height * channels);
  parallel_for(height, 16, [&](size_t begin, size_t end) {
    uint8_t* out = &bytes[begin * width * channels];
    for (size_t row = begin; row < end; ++row) {
      for (int column = 0; column < width; ++column) {
        const Texel texel =
            texel_at({(float(column) + 0.5F) / float(width), 1 - (float(row) + 0.5F) / float(height), 0});
        for (int c = 0; c < channels; ++c) *out++ = to_byte(texel[c]);
      }
    }
  });
  require_memory(3 * bytes.size());
  const auto image = std::make_shared<Image>(Image{std::move(name)});
  const auto keep = [](void* out, void* data, int size) {
    static_cast<std::string*>(out)->append(static_cast<char*>(data), size);
  };
  if (stbi_write_png_to_func(keep, &image->bytes, width, height, channels, bytes.data(), 0) == 0)
    throw std::bad_alloc();
  return image;
}

}  // namespace scree::io
