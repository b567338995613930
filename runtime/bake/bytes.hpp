// The numbers, texts and digests that bakes are made of. docs/bake-format.md is their contract.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "core/base/error.hpp"

namespace scree::bake {

static_assert(std::endian::native == std::endian::little, "bakes hold numbers as they lie in memory");

/// XXH3's 128-bit hash.
struct Digest {
  uint64_t low = 0, high = 0;
  auto operator<=>(const Digest&) const = default;

  struct Hash {
    size_t operator()(const Digest& digest) const { return digest.low; }
  };
};

Digest digest_of(std::string_view bytes);

/// Stored bytes are not what was written. Other errors, such as a limit on memory, say nothing against them.
class Damaged : public Error {
 public:
  using Error::Error;
};

inline void require(bool sound, const char* fault = "its contents make no sense") {
  if (!sound) throw Damaged(fault);
}

class ByteWriter {
 public:
  /// Numbers, and structs of them without padding.
  template <class... Ts>
    requires(std::is_trivially_copyable_v<Ts> && ...)
  void put(const Ts&... values) {
    (bytes.append(reinterpret_cast<const char*>(&values), sizeof values), ...);
  }
  void count(size_t count) { put(uint64_t{count}); }
  void text(std::string_view text) {
    count(text.size());
    bytes += text;
  }

  std::string bytes;
};

/// Throws Damaged rather than read past the end.
class ByteReader {
 public:
  explicit ByteReader(std::string_view bytes) : rest_(bytes) {}

  template <class T>
  T get() {
    if constexpr (std::is_same_v<T, bool>) {
      return get<uint8_t>() != 0;
    } else {
      T value;
      take(sizeof value).copy(reinterpret_cast<char*>(&value), sizeof value);
      return value;
    }
  }
  template <class... Ts>
  void into(Ts&... values) {
    ((values = get<Ts>()), ...);
  }
  /// The number of the things that follow, which take at least this many bytes each.
  size_t count(size_t least_size) {
    const auto count = get<uint64_t>();
    expect(count, least_size);
    return count;
  }
  void expect(uint64_t count, size_t least_size) const {
    require(count <= rest_.size() / least_size, "it is cut short");
  }
  std::string text() { return std::string(take(count(1))); }
  std::string_view take(size_t size) {
    expect(size, 1);
    rest_.remove_prefix(size);
    return {rest_.data() - size, size};
  }
  std::string_view rest() const { return rest_; }

 private:
  std::string_view rest_;
};

}  // namespace scree::bake
