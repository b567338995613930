#include "core/sdf/sdf.hpp"

#include "runtime/bake/codec.hpp"

namespace scree::bake {
namespace {

using sdf::Block;
static_assert(sizeof(Block) == 12 + 64 + 2048);

void write_sdf(Encoder& encoder, ByteWriter& out, const Object& object) {
  const auto& field = static_cast<const Sdf&>(object);
  const size_t size = field.voxels->block_count() * sizeof(Block);
  require_memory(size);
  std::string bytes;
  bytes.reserve(size);
  field.voxels->for_each_block([&](const Block& block) { bytes += bytes_of(&block, 1); });
  out.put(field.voxel_size);
  encoder.add_bytes(out, encoder.keep(std::move(bytes)), true);
}

ObjectPtr read_sdf(Decoder& decoder, ByteReader& in) {
  const auto voxel_size = in.get<float>();
  const auto size = in.get<uint64_t>();
  const std::vector<Digest> pieces = decoder.find_pieces(in, size);
  require(sdf::is_voxel_size(voxel_size) && size > 0 && size % sizeof(Block) == 0);
  const Scratch<Block> blocks(size / sizeof(Block));
  decoder.read_pieces(pieces, blocks.data(), size);
  for (const Block& block : blocks) {
    require(std::ranges::all_of(block.origin, [](int32_t at) {
      return at % Block::side == 0 && at >= -2 * Sdf::reach && at <= 2 * Sdf::reach;
    }));
    require(std::ranges::all_of(block.values, [](float value) { return std::isfinite(value); }));
  }
  require_memory(2 * size);
  return sdf::make(voxel_size, [&](sdf::Stop) { return sdf::library().of_blocks(blocks, voxel_size); });
}

}  // namespace

const Codec sdf_codec{Type::Sdf, write_sdf, read_sdf};

}  // namespace scree::bake
