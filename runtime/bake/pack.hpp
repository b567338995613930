// The one kind of file in a bake: a checksummed record, and compressed blocks named by their digests.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <vector>

#include "core/base/function_ref.hpp"
#include "runtime/bake/bytes.hpp"

namespace scree::bake {

inline constexpr uint32_t format_version = 2;
/// Long arrays and files are cut into blocks of this many bytes, which are packed side by side.
inline constexpr size_t piece_size = size_t{1} << 20U;

struct Block {
  Digest digest;
  std::string_view bytes;
  /// Whether it holds 32-bit words, which compress better byte by byte.
  bool words = false;
};

/// Gives a pack's bytes, part by part.
void write_pack(std::string_view record, std::span<const Block> blocks,
                FunctionRef<void(std::string_view)> write);

/// All of it throws Damaged for bytes that are not whole, and Error for those of a later release.
class Pack {
 public:
  /// Reads only the head. Nothing if there is no such file.
  static std::optional<Pack> open(const std::string& path);
  /// The bytes must outlive it.
  explicit Pack(std::string_view bytes);

  const std::string& record() const { return record_; }
  bool has(const Digest& digest) const { return places_.contains(digest); }
  std::vector<Digest> digests() const;
  size_t size_of(const Digest& digest) const;
  /// Safe on several threads at once.
  void read(const Digest& digest, std::span<char> out) const;

 private:
  struct Place {
    uint64_t offset, size, stored_size;
    bool words;
  };

  Pack() = default;
  void read_head(uint64_t total_size);
  std::string fetch(uint64_t offset, size_t size) const;

  std::string path_;
  std::string_view bytes_;
  std::string record_;
  std::unordered_map<Digest, Place, Digest::Hash> places_;
};

}  // namespace scree::bake
