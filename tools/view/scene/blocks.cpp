#include "tools/view/scene/blocks.hpp"

#include <fmt/core.h>
#include <xxhash.h>

#include "core/io/conventions.hpp"

namespace scree::view {
namespace {

static_assert(std::endian::native == std::endian::little, "the page reads arrays as they lie in memory");

BlockPtr make_block(std::string bytes, std::vector<BlockPtr> needs) {
  const uint64_t key = XXH3_64bits(bytes.data(), bytes.size());
  return std::make_shared<const Block>(Block{key, std::move(bytes), std::move(needs)});
}

/// Names in files need not be UTF-8.
size_t padded(size_t size) { return (size + 3) / 4 * 4; }

}  // namespace

std::string text_of(const Json& json) { return json.dump(-1, ' ', false, Json::error_handler_t::replace); }

std::string key_text(uint64_t key) { return fmt::format("{:016x}", key); }

BlockPtr block_of(std::string bytes) { return make_block(std::move(bytes), {}); }

BlockPtr block_of(std::span<const int32_t> values) {
  require_memory(values.size_bytes());
  return block_of(std::string(reinterpret_cast<const char*>(values.data()), values.size_bytes()));
}

BlockPtr block_of(const Array& array) {
  const size_t plane_size = array.size() * sizeof(Word), size = plane_size * plane_count(array.type());
  require_memory(size);
  std::string bytes;
  bytes.reserve(size);
  for (int p = 0; p < plane_count(array.type()); ++p)
    bytes.append(reinterpret_cast<const char*>(array.plane(p)), plane_size);
  return block_of(std::move(bytes));
}

uint32_t packed(Color color, uint8_t last) {
  constexpr int steps = 8192;
  static const std::vector<uint8_t> table = [] {
    std::vector<uint8_t> bytes;
    for (int i = 0; i <= steps; ++i) bytes.push_back(io::to_byte(io::to_srgb(float(i) / steps)));
    return bytes;
  }();
  const auto channel = [](float value) -> uint32_t {
    return table[(int(io::saturate(value) * 2 * steps) + 1) / 2];
  };
  return channel(color.r) | channel(color.g) << 8U | channel(color.b) << 16U | uint32_t{last} << 24U;
}

BlockPtr color_block(const Array& colors, const Array* alphas) {
  Array words(Type::Int, colors.size());
  Word* out = words.edit_plane();
  for (size_t i = 0; i < colors.size(); ++i)
    out[i] = packed(colors.view<Color>()[i], alphas != nullptr ? io::to_byte(alphas->view<float>()[i]) : 255);
  return block_of(words);
}

Json json_of(Vector vector) { return {vector.x, vector.y, vector.z}; }

std::string Needs::operator()(BlockPtr block) {
  return key_text(blocks_.emplace_back(std::move(block))->key);
}

BlockPtr Needs::finish(const Json& json) { return make_block(text_of(json), std::move(blocks_)); }

void for_each_block(const Block& root, FunctionRef<bool(const Block&)> visit) {
  if (!visit(root)) return;
  for (const BlockPtr& block : root.needs) for_each_block(*block, visit);
}

std::string make_message(Json header, std::span<const Block* const> blocks) {
  Json& list = header["blocks"] = Json::array();
  size_t size = 0;
  for (const Block* block : blocks) {
    list.push_back({key_text(block->key), block->bytes.size()});
    size += padded(block->bytes.size());
  }
  std::string text = text_of(header);
  text.resize(padded(text.size()), ' ');
  const auto length = uint32_t(text.size());
  size += sizeof length + text.size();
  require_memory(size);
  std::string message;
  message.reserve(size);
  message.append(reinterpret_cast<const char*>(&length), sizeof length).append(text);
  for (const Block* block : blocks) {
    message += block->bytes;
    message.resize(padded(message.size()));
  }
  return message;
}

}  // namespace scree::view
