#include "runtime/bake/codec.hpp"
#include "runtime/bake/spellings.hpp"

namespace scree::bake {
namespace {

void write_material(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& material = static_cast<const Material&>(object);
  out.text(material.name);
  out.text(alpha_modes.of(material.alpha_mode));
  out.put(material.base_color, material.alpha, material.alpha_cutoff, material.metallic, material.roughness,
          material.emission, material.double_sided);
  for (const auto member : fixed_textures) {
    out.put(bool(material.*member));
    if (material.*member) encoder.add_image(out, (material.*member).image);
  }
  // Nothing computed depends on the records, and an input must be known again from a bake that had none.
  if (encoder.makes_likeness()) return;
  std::map<std::string, ByteWriter> records;
  if (material.unlit) records["unlit"].put(true);
  for (const TextureSlot& slot : texture_slots) {
    const Texture& texture = material.*slot.member;
    if (!texture) continue;
    const auto record = [&](std::string_view part) -> ByteWriter& {
      return records[fmt::format("{}.{}", slot.name, part)];
    };
    if (std::ranges::count(fixed_textures, slot.member) == 0)
      encoder.add_image(record("image"), texture.image);
    if (texture.uv_set != 0) record("uv_set").put(texture.uv_set);
    if (const Texture::Sampler& sampler = texture.sampler; sampler != Texture::Sampler()) {
      for (const auto wrap : {sampler.wrap_u, sampler.wrap_v}) record("sampler").text(texture_wraps.of(wrap));
      for (const auto filter : {sampler.magnify, sampler.minify, sampler.mipmap})
        record("sampler").text(texture_filters.of(filter));
    }
    if (const Texture::Placement& at = texture.placement; at != Texture::Placement())
      record("placement").put(at.scale_u, at.scale_v, at.rotation, at.offset_u, at.offset_v);
    if (texture.strength != 1) record("strength").put(texture.strength);
    if (texture.channel != Texture::Channel::Auto)
      record("channel").text(texture_channels.of(texture.channel));
  }
  // Without even a count, such a material has the digest that it had in version 1.
  if (records.empty()) return;
  out.count(records.size());
  for (const auto& [name, record] : records) {
    out.text(name);
    out.text(record.bytes);
  }
}

void read_texture_record(Decoder& decoder, std::string_view part, ByteReader& in, Texture& texture) {
  Texture::Placement& at = texture.placement;
  if (part == "image") texture.image = decoder.read_image(in);
  if (part == "uv_set") in.into(texture.uv_set);
  if (part == "sampler") {
    texture.sampler = {texture_wraps.read(in), texture_wraps.read(in), texture_filters.read(in),
                       texture_filters.read(in), texture_filters.read(in)};
  }
  if (part == "placement") in.into(at.scale_u, at.scale_v, at.rotation, at.offset_u, at.offset_v);
  if (part == "strength") in.into(texture.strength);
  if (part == "channel") texture.channel = texture_channels.read(in);
  require(texture.uv_set >= 0 && texture.uv_set < Texture::max_uv_sets);
}

ObjectPtr read_material(Decoder& decoder, ByteReader& in) {
  auto material = std::make_shared<Material>();
  material->name = in.text();
  material->alpha_mode = alpha_modes.read(in);
  in.into(material->base_color, material->alpha, material->alpha_cutoff, material->metallic,
          material->roughness, material->emission, material->double_sided);
  for (const auto member : fixed_textures) {
    if (in.get<bool>()) ((*material).*member).image = decoder.read_image(in);
  }
  for (size_t left = in.rest().empty() ? 0 : in.count(2 * sizeof(uint64_t)); left > 0; --left) {
    const std::string name = in.text();
    ByteReader record(in.take(in.count(1)));
    if (name == "unlit") record.into(material->unlit);
    const size_t dot = name.find('.');
    const auto* slot = std::ranges::find(texture_slots, name.substr(0, dot), &TextureSlot::name);
    if (slot != texture_slots.end())
      read_texture_record(decoder, name.substr(dot + 1), record, (*material).*slot->member);
  }
  return material;
}

}  // namespace

const Codec material_codec{Type::Material, write_material, read_material};

}  // namespace scree::bake
