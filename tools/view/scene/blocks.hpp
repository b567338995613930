// A scene travels as blocks that are named by their contents, so that what did not change is not sent again.
// A block is an array, an image, or JSON that names other blocks. page/src/viewport/scene.ts reads them.
#pragma once

#include <memory>
#include <nlohmann/json.hpp>
#include <span>
#include <string>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/geometry/array.hpp"

namespace scree::view {

using Json = nlohmann::json;

struct Block;
using BlockPtr = std::shared_ptr<const Block>;

struct Block {
  uint64_t key;
  std::string bytes;
  /// The blocks that it names.
  std::vector<BlockPtr> needs;
};

/// Bytes that are not UTF-8 become U+FFFD.
std::string text_of(const Json& json);

/// A key as JSON spells it.
std::string key_text(uint64_t key);

BlockPtr block_of(std::string bytes);
BlockPtr block_of(std::span<const int32_t> values);
/// Its planes, one after the other.
BlockPtr block_of(const Array& array);

/// Four bytes: red, green and blue in sRGB, and `last`.
uint32_t packed(Color color, uint8_t last = 255);
/// Those bytes for each color, with its opacity last.
BlockPtr color_block(const Array& colors, const Array* alphas = nullptr);

Json json_of(Vector vector);

/// Collects the blocks that a piece of JSON names.
class Needs {
 public:
  /// The block's name.
  std::string operator()(BlockPtr block);
  BlockPtr finish(const Json& json);

 private:
  std::vector<BlockPtr> blocks_;
};

/// Visits the block, and where `visit` gives true those that it needs.
void for_each_block(const Block& root, FunctionRef<bool(const Block&)> visit);

/// The length of the header in four bytes, the header with the blocks' keys and sizes added to it, and the
/// blocks. Each part is padded to a multiple of four bytes.
std::string make_message(Json header, std::span<const Block* const> blocks);

}  // namespace scree::view
