#include "tools/view/scene/encoder.hpp"

#include "tools/view/scene/builder.hpp"

namespace scree::view {
namespace {

/// What a tab spends on a block beyond its bytes.
constexpr size_t block_overhead = 1024;

}  // namespace

struct SceneEncoder::Private {
  struct Held {
    size_t size = 0;
    /// The last scene that needed it.
    uint64_t scene = 0;
    /// False until a message with it has been made.
    bool is_sent = false;
  };

  /// Those that have been out of use for longest, past what the tab keeps.
  std::vector<uint64_t> stale_keys() const {
    std::vector<std::tuple<uint64_t, uint64_t, size_t>> spare;
    size_t total = 0;
    for (const auto& [key, block] : held) {
      if (block.scene == scene || !block.is_sent) continue;
      spare.emplace_back(block.scene, key, block.size);
      total += block.size;
    }
    std::vector<uint64_t> keys;
    if (total <= spare_bytes) return keys;
    std::ranges::sort(spare);
    for (const auto& [last_needed, key, size] : spare) {
      if (total <= spare_bytes) break;
      keys.push_back(key);
      total -= size;
    }
    return keys;
  }

  SceneBuilder builder;
  std::unordered_map<uint64_t, Held> held;
  uint64_t scene = 0;
};

SceneEncoder::SceneEncoder() : private_(std::make_unique<Private>()) {}
SceneEncoder::~SceneEncoder() = default;
SceneEncoder::SceneEncoder(SceneEncoder&&) noexcept = default;
SceneEncoder& SceneEncoder::operator=(SceneEncoder&&) noexcept = default;

std::string SceneEncoder::encode(const Shown& shown, std::string_view look_json) {
  Private& self = *private_;
  const BlockPtr root = self.builder.build(shown, Look::parse(look_json));
  ++self.scene;
  std::vector<const Block*> fresh;
  for_each_block(*root, [&](const Block& block) {
    Private::Held& held = self.held[block.key];
    if (std::exchange(held.scene, self.scene) == self.scene) return false;
    held.size = block.bytes.size() + block_overhead;
    if (!held.is_sent) fresh.push_back(&block);
    return true;
  });
  const std::vector<uint64_t> stale = self.stale_keys();
  Json header{{"scene", key_text(root->key)}, {"drop", Json::array()}};
  for (const uint64_t key : stale) header["drop"].push_back(key_text(key));
  std::string message = make_message(std::move(header), fresh);

  // Nothing throws from here on.
  for (const Block* block : fresh) self.held.find(block->key)->second.is_sent = true;
  for (const uint64_t key : stale) self.held.erase(key);
  return message;
}

}  // namespace scree::view
