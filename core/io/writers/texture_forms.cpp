#include "core/io/writers/texture_forms.hpp"

#include <algorithm>

#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

using Channel = Texture::Channel;

/// An MTL does not say how high white is. This is its share of the image's width.
constexpr float bump_height = 0.01F;

/// Keeps the values of an image that is read at its own size.
constexpr Texture::Sampler nearest{.magnify = Texture::Filter::Nearest};

/// A texture that is tiled into another's image makes that no larger than this.
constexpr int largest_tiled_side = 4096;

/// One of the two textures that go into an image, as seen from the frame that the image will lie in. Only an
/// MTL has such textures, so they are on the same coordinates and are not turned.
struct Ingredient {
  Ingredient(const Texture& texture, const Texture& frame) : texture(texture) {
    const Texture::Placement &own = texture.placement, &outer = frame.placement;
    if (!texture || own == outer || outer.scale_u == 0 || outer.scale_v == 0) return;
    const float u = own.scale_u / outer.scale_u, v = own.scale_v / outer.scale_v;
    placement = {u, v, 0, own.offset_u - u * outer.offset_u, own.offset_v - v * outer.offset_v};
  }

  /// Whether it looks the same beyond the image's edges too.
  bool goes_on_like(const Texture& frame) const {
    if (!texture || texture.lies_like(frame)) return true;
    const auto repeats = [](const Texture& each) {
      return each.sampler.wrap_u == Texture::Wrap::Repeat && each.sampler.wrap_v == Texture::Wrap::Repeat;
    };
    return repeats(texture) && repeats(frame) && placement.scale_u == std::round(placement.scale_u) &&
           placement.scale_v == std::round(placement.scale_v);
  }
  /// The width and height that keep its detail.
  std::pair<int, int> size() const {
    if (!texels) return {1, 1};
    const auto side = [](int own, float scale) {
      return int(std::clamp(std::ceil(float(own) * std::abs(scale)), 1.0F,
                            float(std::max(own, largest_tiled_side))));
    };
    return {side(texels->width, placement.scale_u), side(texels->height, placement.scale_v)};
  }
  Texel at(Vector uv) const {
    return texels ? texels->sample(placed(uv, placement), texture.sampler) : Texel{1, 1, 1, 1};
  }
  float number_at(Vector uv, bool is_opacity) const {
    return texels ? texels->number(at(uv), texture.channel, is_opacity) : 1;
  }
  std::string description() const {
    const Texture::Sampler& sampler = texture.sampler;
    return fmt::format("{} {} {} {} {} {} {} {}", int(texture.channel), int(sampler.wrap_u),
                       int(sampler.wrap_v), int(sampler.magnify), placement.scale_u, placement.scale_v,
                       placement.offset_u, placement.offset_v);
  }

  const Texture& texture;
  Texture::Placement placement;
  std::optional<Texels> texels;
};

}  // namespace

Texels TextureForms::decode(const Texture& texture) {
  Texels texels(*texture.image);
  if (texels.empty()) {
    output_.warn(fmt::format("the texture '{}' cannot be converted, as it is damaged or over {} pixels wide",
                             texture.image->name, Texels::largest_side));
  }
  return texels;
}

TextureForms::Traits TextureForms::traits_of(const Texture& texture) {
  if (const auto known = traits_.find(texture.image); known != traits_.end()) return known->second;
  const Texels texels = decode(texture);
  return traits_[texture.image] = {texels.has_alpha(), texels.empty() || texels.looks_like_normals()};
}

bool TextureForms::has_alpha(const Texture& texture) {
  return texture && texture.image->is_png() && traits_of(texture).has_alpha;
}

Texture TextureForms::with_channel(Texture texture, bool is_opacity) {
  if (texture && texture.channel == Channel::Auto)
    texture.channel = is_opacity && has_alpha(texture) ? Channel::Alpha : Channel::Green;
  return texture;
}

Texture TextureForms::merged(const Material& material, const Texture& first, const Texture& second,
                             bool is_opacity) {
  const std::string suffix = is_opacity ? "_alpha" : "_metallic_roughness";
  const auto tiles = [](const Texture& texture) {
    return texture ? std::abs(texture.placement.scale_u * texture.placement.scale_v) : INFINITY;
  };
  Texture result = tiles(second) < tiles(first) || !first ? second : first;
  Ingredient a(first, result), b(second, result);
  if (!a.goes_on_like(result) || !b.goes_on_like(result)) {
    output_.warn(
        fmt::format("the textures '{}' and '{}' of the material '{}' must share an image, and beyond its "
                    "edges one of them will not repeat as it did",
                    first.image->name, second.image->name, material.name),
        "write .usda to keep them apart");
  }
  ImagePtr& image = drawn_[{first.image, second.image, suffix + a.description() + ' ' + b.description()}];
  if (!image) {
    for (Ingredient* each : {&a, &b}) {
      if (each->texture && each->texels.emplace(decode(each->texture)).empty())
        return is_opacity ? first : Texture();
    }
    const std::pair size{std::max(a.size().first, b.size().first),
                         std::max(a.size().second, b.size().second)};
    image = draw_image((first ? first : second).image->name + suffix, size.first, size.second,
                       is_opacity ? 4 : 3, [&](Vector uv) {
                         if (!is_opacity) return Texel{1, a.number_at(uv, false), b.number_at(uv, false), 1};
                         Texel texel = a.at(uv);
                         texel[3] = b.number_at(uv, true);
                         return texel;
                       });
  }
  result.image = image;
  result.channel = Channel::Auto;
  return result;
}

Texture TextureForms::color_and_alpha(const Material& material) {
  const Texture &color = material.base_color_texture, &alpha = material.alpha_texture;
  if (!alpha) return color;
  const bool is_own_alpha = alpha.image == color.image && alpha.lies_like(color) &&
                            with_channel(alpha, true).channel == Channel::Alpha;
  return is_own_alpha ? color : merged(material, color, alpha, true);
}

Texture TextureForms::metallic_roughness(const Material& material) {
  if (!material.roughness_texture && !material.metallic_texture) return material.metallic_roughness_texture;
  return merged(material, material.roughness_texture, material.metallic_texture, false);
}

Texture TextureForms::normals(const Material& material) {
  Texture bump = material.bump_texture;
  if (material.normal_texture && bump) {
    output_.warn(fmt::format("the bump texture '{}' is left out, as its material has a normal texture too",
                             bump.image->name));
  }
  if (material.normal_texture || !bump) return material.normal_texture;
  if (bump.channel == Channel::Auto && traits_of(bump).looks_like_normals) return bump;
  ImagePtr& image = drawn_[{bump.image, nullptr,
                            fmt::format("normals {} {} {}", int(bump.channel), int(bump.sampler.wrap_u),
                                        int(bump.sampler.wrap_v))}];
  if (!image) {
    const Texels heights = decode(bump);
    if (heights.empty()) return {};
    const Texture::Sampler sampler{bump.sampler.wrap_u, bump.sampler.wrap_v, Texture::Filter::Nearest};
    image = draw_image(bump.image->name + "_normals", heights.width, heights.height, 3, [&](Vector uv) {
      const auto slope = [&](Vector step) {
        const auto height = [&](Vector at) {
          return heights.number(heights.sample(at, sampler), bump.channel);
        };
        return (height(uv + step) - height(uv - step)) / 2 * bump_height * float(heights.width);
      };
      const Vector normal = normalize(
          Vector{-slope({1 / float(heights.width), 0, 0}), -slope({0, 1 / float(heights.height), 0}), 1});
      return Texel{(normal.x + 1) / 2, (normal.y + 1) / 2, (normal.z + 1) / 2, 1};
    });
  }
  bump.image = image;
  return bump;
}

Texture TextureForms::gray(const Texture& texture, Channel channel, float factor, std::string_view suffix) {
  if (!texture) return {};
  ImagePtr& image = drawn_[{texture.image, nullptr, fmt::format("{} {} {}", suffix, int(channel), factor)}];
  if (!image) {
    const Texels texels = decode(texture);
    if (texels.empty()) return {};
    image = draw_image(
        texture.image->name + std::string(suffix), texels.width, texels.height, 1,
        [&](Vector uv) { return Texel{factor * texels.number(texels.sample(uv, nearest), channel)}; });
  }
  Texture result = texture;
  result.image = image;
  result.channel = Channel::Auto;
  return result;
}

}  // namespace scree::io
