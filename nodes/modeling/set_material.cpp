// The node that gives faces a material.
#include <map>
#include <mutex>

#include "core/base/files.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/geometry/material.hpp"
#include "nodes/modeling/families.hpp"

namespace scree::modeling {
namespace {

/// One object for each distinct value in a run, so that the passes of a loop share a material and its
/// texture, and a file lists them once.
template <class T>
class Interned {
 public:
  std::shared_ptr<const T> of(const std::string& key, T value) {
    const std::lock_guard lock(mutex_);
    if (objects_.size() >= purge_at_) {
      std::erase_if(objects_, [](const auto& entry) { return entry.second.expired(); });
      purge_at_ = 2 * objects_.size() + 16;
    }
    std::shared_ptr<const T> object = objects_[key].lock();
    if (!object) objects_[key] = object = std::make_shared<const T>(std::move(value));
    return object;
  }

 private:
  std::mutex mutex_;
  std::map<std::string, std::weak_ptr<const T>> objects_;
  size_t purge_at_ = 16;
};

std::shared_ptr<const Image> read_texture(const std::string& path) {
  Image image{path.substr(path.rfind('/') + 1), std::string(read_file(path).view())};
  if (!image.is_png() && !image.is_jpeg())
    throw Error(fmt::format("the texture '{}' is not a PNG or a JPEG", path), "save it as one of those");
  const std::string key = fmt::format("{} {}", std::hash<std::string>()(image.bytes), image.name);
  return Execution::current().shared<Interned<Image>>().of(key, std::move(image));
}

Color light(std::string_view name, Color color) {
  for (const float channel : {color.r, color.g, color.b}) {
    if (!std::isfinite(channel) || channel < 0)
      fail("'{}' must be finite and not negative, but holds {}", name, channel);
  }
  return color;
}

struct SetMaterial final : MeshEditor {
  SetMaterial() : MeshEditor("set_material", "Gives faces a material, for previews and files.") {
    details =
        "It replaces the material that they had. For a color that varies, set the attribute `color`, which "
        "multiplies this one.";
  }

  Input<Field<bool>> selection{this, "selection", "true", "The faces that get it."};
  Input<std::string> label{this, "name", "material", "What files call it."};
  Input<Color> color{this, "color", omissible(),
                     "Linear RGB, from 0 to 1. By default light gray, or white with a texture."};
  Input<float> roughness{this, "roughness", "0.5", "From 0 for a mirror to 1 for matte."};
  Input<float> metallic{this, "metallic", "0", "1 for a metal."};
  Input<Path> texture{this, "texture", omissible(),
                      "A PNG or JPEG that multiplies the color, placed by `v@uv`."};
  Input<float> alpha{this, "alpha", "1", "Below 1, it lets what is behind show through."};
  Input<Color> emission{this, "emission", "[0, 0, 0]", "The light that it gives off."};

  ObjectPtr material_of(const Call& call) const {
    Material material;
    material.name = call.get(label);
    const std::string path = call.find(texture).value_or(Path()).text;
    if (!path.empty()) material.base_color_texture.image = read_texture(path);
    const Color base = material.base_color =
        call.find(color).value_or(path.empty() ? default_base_color : Color{1, 1, 1});
    for (const float channel : {base.r, base.g, base.b}) share("color", channel);
    const Color glow = material.emission = light("emission", call.get(emission));
    material.roughness = share("roughness", call.get(roughness));
    material.metallic = share("metallic", call.get(metallic));
    material.alpha = share("alpha", call.get(alpha));
    if (material.alpha < 1) material.alpha_mode = Material::AlphaMode::Blend;
    const std::string key =
        fmt::format("{} {} {} {} {} {} {} {} {} {} {}", base.r, base.g, base.b, glow.r, glow.g, glow.b,
                    material.roughness, material.metallic, material.alpha,
                    static_cast<const void*>(material.base_color_texture.image.get()), material.name);
    return Execution::current().shared<Interned<Material>>().of(key, std::move(material));
  }

  void edit(Call& call, Component& mesh) const override {
    const ObjectPtr material = material_of(call);
    Attributes& faces = mesh[Domain::Face];
    if (faces.size() == 0) return;
    const auto has_uvs = [&](Domain domain) { return mesh[domain].find(uv_attribute) != nullptr; };
    if (static_cast<const Material&>(*material).base_color_texture &&
        std::ranges::none_of(all_domains, has_uvs))
      warn("the mesh has no texture coordinates for its texture",
           "set v@uv on its corners, with set_attributes");
    const Array selected = field::evaluate(mesh, Domain::Face, call.get(selection)),
                old = read(faces, builtin::material);
    Array materials(Type::Material, faces.size());
    Word* rows = materials.edit_plane();
    TableBuilder table(Type::Material);
    std::vector<std::optional<Word>> new_rows(old.table().size() + 1);
    for_each_index(faces.size(), [&](int32_t face) {
      const bool is_selected = selected.ints()[face] != 0;
      std::optional<Word>& row = is_selected ? new_rows.back() : new_rows[old.plane()[face]];
      if (!row) row = table.row_of(is_selected ? material : old.table()[old.plane()[face]]);
      rows[face] = *row;
    });
    materials.set_table(table.table());
    faces.set(builtin::material.name, std::move(materials));
  }
};

}  // namespace

void add_set_material_node(Registry& registry) { registry.add<SetMaterial>(); }

}  // namespace scree::modeling
