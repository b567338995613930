// A material as a network of UsdPreviewSurface's shaders.
#include <numbers>

#include "core/io/writers/usd_prim.hpp"

namespace scree::io {
namespace {

using Channel = Texture::Channel;

/// An input of the surface, and the output of a texture that feeds it.
struct Link {
  std::string_view input, output;
};

std::string_view output_for(Channel channel) {
  return std::string_view("rgba").substr(size_t(channel) - size_t(Channel::Red), 1);
}

class Network {
 public:
  Network(UsdPrim& prim, const std::string& file, Export& output)
      : prim_(prim), file_(file), output_(output), surface_(shader("surface", "UsdPreviewSurface")) {
    surface_.add_line("token outputs:surface");
    prim.add_line(fmt::format("token outputs:surface.connect = <{}.outputs:surface>", surface_.path()));
  }

  void set(std::string_view input, float value) {
    surface_.add_line(fmt::format("float inputs:{} = {}", input, value));
  }
  void set(std::string_view input, Color value) {
    surface_.add_line(fmt::format("color3f inputs:{} = ({}, {}, {})", input, value.r, value.g, value.b));
  }

  /// Each output is the texel times `scale`, plus `bias`.
  void add_texture(const std::string& name, const Texture& texture, bool is_color, Texel scale, Texel bias,
                   const std::vector<Link>& links) {
    if (!texture) return;
    const std::string coordinates = coordinates_of(name, texture);
    UsdPrim& reader = shader(name, "UsdUVTexture");
    reader.add_line(fmt::format("asset inputs:file = @./{}@", output_.write_image(file_, *texture.image)));
    reader.add_line(fmt::format("float2 inputs:st.connect = <{}.outputs:result>", coordinates));
    reader.add_line(fmt::format("token inputs:sourceColorSpace = \"{}\"", is_color ? "sRGB" : "raw"));
    reader.add_line(fmt::format("float4 inputs:scale = ({})", fmt::join(scale, ", ")));
    reader.add_line(fmt::format("float4 inputs:bias = ({})", fmt::join(bias, ", ")));
    constexpr const char* wraps[] = {"repeat", "clamp", "mirror"};
    reader.add_line(fmt::format("token inputs:wrapS = \"{}\"", wraps[size_t(texture.sampler.wrap_u)]));
    reader.add_line(fmt::format("token inputs:wrapT = \"{}\"", wraps[size_t(texture.sampler.wrap_v)]));
    if (texture.sampler.magnify == Texture::Filter::Nearest) {
      output_.warn("USD cannot ask for a texture's nearest texel, so sharp pixels will be blurred",
                   "write .glb to keep them");
    }
    for (const auto& [input, output] : links) {
      const bool is_number = output.size() == 1;
      reader.add_line(fmt::format("{} outputs:{}", is_number ? "float" : "float3", output));
      surface_.add_line(fmt::format("{} inputs:{}.connect = <{}.outputs:{}>",
                                    is_number           ? "float"
                                    : input == "normal" ? "normal3f"
                                                        : "color3f",
                                    input, reader.path(), output));
    }
  }

  /// A texture that gives one number.
  void add_number(const std::string& input, const Texture& texture, float factor) {
    if (!texture) return;
    const Texture chosen = output_.textures.with_channel(texture, input == "opacity");
    add_texture(input, chosen, false, {factor, factor, factor, factor}, {},
                {{input, output_for(chosen.channel)}});
  }

 private:
  UsdPrim& shader(const std::string& name, std::string_view id) {
    UsdPrim& added = prim_.child(name, "Shader", name);
    added.add_line(fmt::format("uniform token info:id = \"{}\"", id));
    return added;
  }

  /// The path of the shader whose result is the place in the image.
  std::string coordinates_of(const std::string& name, const Texture& texture) {
    UsdPrim& reader = shader("coordinates" + (texture.uv_set > 0 ? std::to_string(texture.uv_set) : ""),
                             "UsdPrimvarReader_float2");
    reader.add_line(fmt::format("string inputs:varname = \"{}\"", usd_uv_name(texture.uv_set)));
    reader.add_line("float2 outputs:result");
    const Texture::Placement& at = texture.placement;
    if (at == Texture::Placement()) return reader.path();
    UsdPrim& transform = shader(name + "_placement", "UsdTransform2d");
    transform.add_line(fmt::format("float2 inputs:in.connect = <{}.outputs:result>", reader.path()));
    transform.add_line(fmt::format("float2 inputs:scale = ({}, {})", at.scale_u, at.scale_v));
    transform.add_line(
        fmt::format("float inputs:rotation = {}", float(at.rotation * 180.0 / std::numbers::pi)));
    transform.add_line(fmt::format("float2 inputs:translation = ({}, {})", at.offset_u, at.offset_v));
    transform.add_line("float2 outputs:result");
    return transform.path();
  }

  UsdPrim& prim_;
  const std::string& file_;
  Export& output_;
  UsdPrim& surface_;
};

}  // namespace

void describe_material(UsdPrim& prim, const Material& material, const std::string& file, Export& output) {
  Network network(prim, file, output);
  const Color base = material.base_color, glow = material.emission;
  const bool is_opaque = material.alpha_mode == Material::AlphaMode::Opaque;
  // What is unlit reflects nothing, and glows in its color.
  network.set("diffuseColor", material.unlit ? Color{} : base);
  network.set("emissiveColor", material.unlit ? base : glow);
  network.set("metallic", material.unlit ? 0 : material.metallic);
  network.set("roughness", material.unlit ? 1 : material.roughness);
  if (!is_opaque) network.set("opacity", material.alpha);
  if (material.alpha_mode == Material::AlphaMode::Mask)
    network.set("opacityThreshold", material.alpha_cutoff);

  std::vector<Link> base_links{{material.unlit ? "emissiveColor" : "diffuseColor", "rgb"}};
  if (!is_opaque && !material.alpha_texture) base_links.push_back({"opacity", "a"});
  network.add_texture("base_color", material.base_color_texture, true,
                      {base.r, base.g, base.b, material.alpha}, {}, base_links);
  if (!is_opaque) network.add_number("opacity", material.alpha_texture, material.alpha);
  if (material.unlit) return;
  network.add_texture("emission", material.emission_texture, true, {glow.r, glow.g, glow.b, 1}, {},
                      {{"emissiveColor", "rgb"}});
  network.add_texture("metallic_roughness", material.metallic_roughness_texture, false,
                      {1, material.roughness, material.metallic, 1}, {},
                      {{"roughness", "g"}, {"metallic", "b"}});
  network.add_number("roughness", material.roughness_texture, material.roughness);
  network.add_number("metallic", material.metallic_texture, material.metallic);
  const Texture normals = output.textures.normals(material);
  const float tilt = normals.strength, depth = material.occlusion_texture.strength;
  network.add_texture("normal", normals, false, {2 * tilt, 2 * tilt, 2, 1}, {-tilt, -tilt, -1, 0},
                      {{"normal", "rgb"}});
  network.add_texture("occlusion", material.occlusion_texture, false, {depth, depth, depth, 1},
                      {1 - depth, 1 - depth, 1 - depth, 0}, {{"occlusion", "r"}});
}

}  // namespace scree::io
