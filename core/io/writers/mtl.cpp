#include <algorithm>

#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

using Channel = Texture::Channel;

class MtlWriter {
 public:
  MtlWriter(const std::string& path, Export& output) : path_(path), output_(output) {}

  void add(const std::string& name, const Material& material) {
    const bool is_opaque = material.alpha_mode == Material::AlphaMode::Opaque;
    const Color base = material.base_color, glow = material.emission;
    text_ += fmt::format("newmtl {}\nKd {} {} {}\nKe {} {} {}\nd {}\nNs {}\nPr {}\nPm {}\n", name, base.r,
                         base.g, base.b, glow.r, glow.g, glow.b, is_opaque ? 1 : material.alpha,
                         1000 * (1 - material.roughness) * (1 - material.roughness), material.roughness,
                         material.metallic);
    if (material.unlit) lose("that a material is unlit");
    uv_set_ = main_uv_set(material);
    TextureForms& forms = output_.textures;
    add_map("map_Kd", material.base_color_texture);
    if (material.alpha_texture) {
      add_map("map_d", material.alpha_texture);
    } else if (!is_opaque && forms.has_alpha(material.base_color_texture)) {
      add_map("map_d", material.base_color_texture);
    }
    if (glow != Color{}) add_map("map_Ke", material.emission_texture);
    // Few programs heed -imfchan, and most show a map in place of its number.
    const Texture& packed = material.metallic_roughness_texture;
    add_map("map_Pr", packed ? forms.gray(packed, Channel::Green, material.roughness, "_roughness")
                             : material.roughness_texture);
    add_map("map_Pm", packed ? forms.gray(packed, Channel::Blue, material.metallic, "_metallic")
                             : material.metallic_texture);
    add_map("norm", material.normal_texture);
    // Blender and others look for normals here.
    add_map("map_Bump", material.bump_texture ? material.bump_texture : material.normal_texture);
    if (material.occlusion_texture) lose("occlusion textures");
    if (material.alpha_mode == Material::AlphaMode::Mask) lose("an alpha cutoff");
    if (material.double_sided) lose("that a material is double-sided");
    text_ += '\n';
  }

  void finish() {
    if (!lost_.empty()) {
      output_.warn("OBJ cannot hold " + listed({lost_.begin(), lost_.end()}, "or"),
                   "write .glb to keep all of a material");
    }
    OutputFile file(path_);
    file.write(text_);
    file.commit();
  }

 private:
  void lose(const char* what) { lost_.emplace(what); }

  void add_map(std::string_view keyword, const Texture& texture) {
    if (!texture) return;
    if (texture.uv_set != uv_set_) return lose("textures on a material's second set of coordinates");
    const Texture::Placement& at = texture.placement;
    const Texture::Sampler& sampler = texture.sampler;
    text_ += keyword;
    if (at.scale_u != 1 || at.scale_v != 1) text_ += fmt::format(" -s {} {} 1", at.scale_u, at.scale_v);
    if (at.offset_u != 0 || at.offset_v != 0) text_ += fmt::format(" -o {} {} 0", at.offset_u, at.offset_v);
    if (at.rotation != 0) lose("a texture's rotation");
    if (sampler.wrap_u == Texture::Wrap::Clamp && sampler.wrap_v == Texture::Wrap::Clamp) {
      text_ += " -clamp on";
    } else if (sampler.wrap_u != Texture::Wrap::Repeat || sampler.wrap_v != Texture::Wrap::Repeat) {
      lose("a texture that is mirrored or clamped one way");
    }
    if (sampler.magnify == Texture::Filter::Nearest) text_ += " -blendu off -blendv off";
    if (texture.strength != 1) text_ += fmt::format(" -bm {}", texture.strength);
    if (texture.channel != Channel::Auto)
      text_ += fmt::format(" -imfchan {}", "lrgbm"[size_t(texture.channel)]);
    text_ += fmt::format(" {}\n", output_.write_image(path_, *texture.image));
  }

  const std::string& path_;
  Export& output_;
  std::string text_;
  int uv_set_ = 0;
  std::set<std::string> lost_;
};

}  // namespace

std::string one_line(std::string_view name) {
  std::string line(name);
  std::ranges::replace_if(line, [](char c) { return static_cast<uint8_t>(c) < ' '; }, '_');
  if (line.ends_with('\\')) line.back() = '_';
  return line;
}

int main_uv_set(const Material& material) {
  for (const TextureSlot& slot : texture_slots) {
    if (slot.member != &Material::occlusion_texture && material.*slot.member)
      return (material.*slot.member).uv_set;
  }
  return 0;
}

std::vector<std::string> write_mtl(const Table& materials, const std::string& path, Export& output) {
  MtlWriter writer(path, output);
  std::vector<std::string> names;
  std::set<std::string> taken;
  for (const ObjectPtr& row : materials) {
    const Material material = row ? static_cast<const Material&>(*row) : Material();
    std::string name = !row ? "default" : material.name.empty() ? "material" : one_line(material.name);
    while (!taken.insert(name).second) name = fmt::format("{}_{}", name, names.size());
    writer.add(name, material);
    names.push_back(std::move(name));
  }
  writer.finish();
  return names;
}

}  // namespace scree::io
