#include "core/geometry/material.hpp"

#include <gtest/gtest.h>

#include <algorithm>

#include "core/geometry/builtin.hpp"
#include "core/mesh/primitives.hpp"
#include "runtime/bake/decoder.hpp"

namespace scree::test {
namespace {

bake::State state_with(const Material& material) {
  Component box = make_box({1, 1, 1});
  box[Domain::Face].set(builtin::material.name,
                        Array::filled(Type::Material, 6, std::make_shared<Material>(material)));
  return {{"box", Geometry(box)}};
}

TEST(BakedMaterial, KeepsAllOfItsTextures) {
  Material material;
  material.unlit = true;
  int count = 0;
  for (const TextureSlot& slot : texture_slots) {
    const auto n = float(++count);
    material.*
        slot.member = {std::make_shared<Image>(Image{std::string(slot.name), std::string(count, 'x')}),
                       count,
                       {Texture::Wrap(count % 3), Texture::Wrap(count / 3 % 3), Texture::Filter(count % 2),
                        Texture::Filter::Linear, Texture::Filter(count % 3)},
                       {n, n + 1, n + 2, n + 3, n + 4},
                       1 / n,
                       Texture::Channel(count % 5)};
  }
  const bake::State state = state_with(material);
  bake::Encoder encoder;
  const bake::Digest digest = encoder.add_state(state);
  std::string bytes;
  bake::write_pack("", encoder.blocks(), [&](std::string_view part) { bytes += part; });
  const bake::Pack pack(bytes);
  const bake::PackSource source(pack);
  const Geometry box = bake::Decoder(source).read_state(digest).at("box").geometry();
  Material found =
      *read((*box.find(ComponentKind::Mesh))[Domain::Face], builtin::material).object<Material>(0);
  EXPECT_TRUE(found.unlit);
  for (const TextureSlot& slot : texture_slots) {
    const Texture& expected = material.*slot.member;
    ASSERT_TRUE(found.*slot.member) << slot.name;
    EXPECT_EQ(std::exchange((found.*slot.member).image, expected.image)->bytes, expected.image->bytes);
    EXPECT_TRUE(found.*slot.member == expected) << slot.name;
  }
}

TEST(BakedMaterial, OneWithNothingNewHasTheBytesOfVersion1) {
  Material material;
  material.name = "oak";
  material.normal_texture.image = std::make_shared<Image>(Image{"grain", "pixels"});
  bake::ByteWriter image, expected;
  image.text("grain");
  image.put(uint64_t{6}, bake::digest_of("pixels"));
  for (const char* text : {"material", "oak", "opaque"}) expected.text(text);
  expected.put(0.8F, 0.8F, 0.8F, 1.0F, 0.5F, 0.0F, 0.5F, 0.0F, 0.0F, 0.0F, false);
  expected.put(false, false, true, bake::digest_of(image.bytes), false, false);

  const bake::State state = state_with(material);
  bake::Encoder encoder;
  encoder.add_state(state);
  EXPECT_EQ(std::ranges::count(encoder.blocks(), bake::digest_of(expected.bytes), &bake::Block::digest), 1);

  // An input that now keeps its sampler is still the one that an older bake was made with.
  material.normal_texture.sampler.magnify = Texture::Filter::Linear;
  EXPECT_EQ(bake::Encoder::likeness(state_with(material)), bake::Encoder::likeness(state));
}

}  // namespace
}  // namespace scree::test
