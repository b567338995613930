// Turns blocks back into values, and trusts nothing in them: all of it may throw Damaged.
#pragma once

#include "runtime/bake/encoder.hpp"

namespace scree::bake {

/// Where blocks are read from. Safe on several threads at once.
class BlockSource {
 public:
  virtual size_t size_of(const Digest& digest) const = 0;
  virtual void read(const Digest& digest, std::span<char> out) const = 0;

  std::string block(const Digest& digest) const;

 protected:
  ~BlockSource() = default;
};

class PackSource final : public BlockSource {
 public:
  explicit PackSource(const Pack& pack) : pack_(pack) {}
  size_t size_of(const Digest& digest) const override { return pack_.size_of(digest); }
  void read(const Digest& digest, std::span<char> out) const override { pack_.read(digest, out); }

 private:
  const Pack& pack_;
};

class Decoder {
 public:
  /// What one frame's decoder leaves to the next, so that what has not changed stays the same object.
  struct Memory {
    std::unordered_map<Digest, Array, Digest::Hash> arrays;
    std::unordered_map<Digest, std::pair<Type, std::weak_ptr<const Object>>, Digest::Hash> objects;
  };

  explicit Decoder(const BlockSource& source, Memory last = {})
      : source_(source), last_arrays_(std::move(last.arrays)), memory_{{}, std::move(last.objects)} {}

  std::string read_bytes(ByteReader& in);
  Value read_value(ByteReader& in);
  State read_state(const Digest& digest);

  /// For codecs.
  Array read_array(ByteReader& in);
  Component read_component(const Digest& digest);
  uint64_t read_order(ByteReader& in);
  std::shared_ptr<const Image> read_image(ByteReader& in);
  /// Checks that the blocks of a run of bytes are there, before anything is allocated for them.
  std::vector<Digest> find_pieces(ByteReader& in, uint64_t size) const;
  void read_pieces(std::span<const Digest> pieces, void* out, size_t size) const;

  Memory take_memory();

 private:
  Table read_table(Type type, const Digest& digest);
  ObjectPtr read_object(ByteReader& in, Type type);
  Attributes read_domain(ByteReader& in);
  Geometry read_geometry(ByteReader& in, bool by_name);

  const BlockSource& source_;
  std::unordered_map<Digest, Array, Digest::Hash> last_arrays_;
  Memory memory_;
  std::map<uint64_t, uint64_t> orders_;
  std::map<Digest, std::shared_ptr<const Image>> images_;
  int depth_ = 0;
};

}  // namespace scree::bake
