#include "tests/fuzz/bake.hpp"

#include "core/geometry/component_type.hpp"
#include "core/geometry/instances.hpp"
#include "core/io/drawing.hpp"
#include "core/mesh/mesh.hpp"
#include "runtime/api/visible.hpp"
#include "runtime/bake/frame_files.hpp"
#include "runtime/bake/recipe.hpp"
#include "runtime/exec/instance.hpp"
#include "tests/fuzz/targets.hpp"

namespace scree::test {
namespace {

using namespace bake;

constexpr std::string_view signature = "SCREEBAK";
constexpr const char* fixture = "tests/runtime/bake/version_1/sim";

struct Blocks final : BlockSource {
  size_t size_of(const Digest& digest) const override {
    require(contents.contains(digest));
    return contents.at(digest).size();
  }
  void read(const Digest& digest, std::span<char> out) const override {
    require(size_of(digest) == out.size());
    contents.at(digest).copy(out.data(), out.size());
  }

  std::map<Digest, std::string> contents;
};

Blocks blocks_of(const Pack& pack) {
  Blocks blocks;
  for (const Digest& digest : pack.digests()) blocks.contents[digest] = PackSource(pack).block(digest);
  return blocks;
}

void read_pack(std::string_view bytes) {
  ByteReader in(bytes);
  in.take(signature.size() + sizeof format_version);
  in.text();
  ByteWriter sealed{std::string(bytes.substr(0, bytes.size() - in.rest().size()))};
  sealed.put(bake::digest_of(sealed.bytes));
  in.get<Digest>();
  sealed.bytes += in.rest();
  blocks_of(Pack(sealed.bytes));
}

Blocks edited(Blocks blocks, std::string_view edits) {
  for (ByteReader in(edits); in.rest().size() >= 4;) {
    const size_t number = in.get<uint8_t>() % blocks.contents.size(), place = in.get<uint16_t>();
    const char byte = in.get<char>();
    std::string& block = std::next(blocks.contents.begin(), static_cast<ptrdiff_t>(number))->second;
    if (!block.empty()) block[place % block.size()] = byte;
  }
  return blocks;
}

/// What was read is walked, so that a wild index shows.
void read_state(const Blocks& blocks, const Digest& digest) {
  const State state = Decoder(blocks).read_state(digest);
  Encoder().add_state(state);
  for (const auto& [name, value] : state) {
    if (value.type() != Type::Geometry && value.type() != Type::Sdf) continue;
    const Geometry geometry = visible_geometry(value);
    io::batches_of(drawable(geometry));
    for (const ComponentKind kind : all_components) {
      const Component* component = geometry.find(kind);
      if (component != nullptr && has_instances(*component)) triangulate(realize_instances(*component));
    }
  }
}

void read_edited(std::string_view edits) {
  static const Head head = FrameFiles(fixture).head(1).value();
  static const Blocks sound = blocks_of(Pack::open(std::string(fixture) + "/000001.frame").value());
  const Blocks blocks = edited(sound, edits);
  Recipe::decode(blocks.block(head.recipe));
  read_state(blocks, head.state);
}

std::pair<Blocks, Digest> state_of_everything() {
  Instance instance(compile_text(everything_text(), everything, shared_registry()), {.run = {.threads = 1}});
  instance.evaluate(2);
  State state;
  for (const char* name : {"scene", "ring", "painted", "sdf", "shape"}) state[name] = instance.output(name);
  Encoder encoder;
  const Digest digest = encoder.add_state(state);
  std::string bytes;
  write_pack("", encoder.blocks(), [&](std::string_view part) { bytes += part; });
  return {blocks_of(Pack(bytes)), digest};
}

}  // namespace

void read_bake(std::string_view bytes) {
  bytes.starts_with(signature) ? read_pack(bytes) : read_edited(bytes);
}

void read_bake_2(std::string_view edits) {
  static const std::pair<Blocks, Digest> sound = state_of_everything();
  read_state(edited(sound.first, edits), sound.second);
}

}  // namespace scree::test
