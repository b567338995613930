// glTF packs several numbers into one image, where an MTL has an image for each. These give a material's
// textures in the form that a format wants, and draw new images only where those at hand will not do.
#pragma once

#include <map>
#include <optional>
#include <tuple>

#include "core/io/texels.hpp"

namespace scree::io {

class Export;

class TextureForms {
 public:
  explicit TextureForms(Export& output) : output_(output) {}

  /// The base color, with the opacity in its alpha.
  Texture color_and_alpha(const Material& material);
  /// Roughness in green and metallic in blue.
  Texture metallic_roughness(const Material& material);
  /// The normal texture, or else the bump texture as normals.
  Texture normals(const Material& material);

  /// The texture, with a channel that is not `Auto`.
  Texture with_channel(Texture texture, bool is_opacity);
  /// A gray image of one channel times the factor.
  Texture gray(const Texture& texture, Texture::Channel channel, float factor, std::string_view suffix);
  bool has_alpha(const Texture& texture);

 private:
  /// Empty after a warning if the image cannot be decoded.
  Texels decode(const Texture& texture);
  /// One image of a color and an opacity, or of a roughness and a metallic. An absent texture is white.
  Texture merged(const Material& material, const Texture& first, const Texture& second, bool is_opacity);

  struct Traits {
    bool has_alpha, looks_like_normals;
  };
  Traits traits_of(const Texture& texture);

  using ImagePtr = std::shared_ptr<const Image>;
  Export& output_;
  /// By the images that went in, and a description of what was done with them.
  std::map<std::tuple<ImagePtr, ImagePtr, std::string>, ImagePtr> drawn_;
  std::map<ImagePtr, Traits> traits_;
};

}  // namespace scree::io
