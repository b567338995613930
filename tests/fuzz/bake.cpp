#include "tests/fuzz/bake.hpp"

#include "core/geometry/instances.hpp"
#include "core/mesh/mesh.hpp"
#include "runtime/bake/frame_files.hpp"
#include "runtime/bake/recipe.hpp"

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
  sealed.put(digest_of(sealed.bytes));
  in.get<Digest>();
  sealed.bytes += in.rest();
  blocks_of(Pack(sealed.bytes));
}

void read_edited(std::string_view edits) {
  static const Head head = FrameFiles(fixture).head(1).value();
  static const Blocks sound = blocks_of(Pack::open(std::string(fixture) + "/000001.frame").value());
  Blocks blocks = sound;
  for (ByteReader in(edits); in.rest().size() >= 4;) {
    const size_t number = in.get<uint8_t>() % blocks.contents.size(), place = in.get<uint16_t>();
    const char byte = in.get<char>();
    std::string& block = std::next(blocks.contents.begin(), static_cast<ptrdiff_t>(number))->second;
    if (!block.empty()) block[place % block.size()] = byte;
  }
  Recipe::decode(blocks.block(head.recipe));

  // What was read is walked, so that a wild index shows.
  const State state = Decoder(blocks).read_state(head.state);
  Encoder().add_state(state);
  for (const auto& [name, value] : state) {
    if (value.type() != Type::Geometry) continue;
    for (const ComponentKind kind : all_components) {
      const Component* component = value.geometry().find(kind);
      if (component != nullptr && has_instances(*component)) triangulate(realize_instances(*component));
    }
  }
}

}  // namespace

void read_bake(std::string_view bytes) {
  bytes.starts_with(signature) ? read_pack(bytes) : read_edited(bytes);
}

}  // namespace scree::test
