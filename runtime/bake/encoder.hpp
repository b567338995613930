// Turns values into blocks. Equal contents give equal digests, which is how they come to be stored once.
#pragma once

#include <deque>
#include <functional>
#include <map>
#include <unordered_set>

#include "core/node/value.hpp"
#include "runtime/bake/pack.hpp"

namespace scree {
struct Image;
}  // namespace scree

namespace scree::bake {

/// A simulation's items by name.
using State = std::map<std::string, Value>;

class Encoder {
 public:
  /// What one frame's encoder leaves to the next, so that what has not changed is not hashed again.
  struct Memory {
    struct Known {
      /// Its own come last.
      std::vector<Digest> blocks;
      std::weak_ptr<const void> object;
    };
    /// By an array's version, and the address of a table or an object.
    std::map<std::pair<uint64_t, const void*>, Known> known;
  };

  Encoder() = default;
  /// `is_stored` says which blocks need not be written again.
  Encoder(std::function<bool(const Digest&)> is_stored, Memory last)
      : is_stored_(std::move(is_stored)), last_(std::move(last)) {}

  /// A digest that leaves out what nothing computed depends on: the order of attributes and of tables' rows.
  static Digest likeness(const State& state);

  Digest add_block(std::string bytes);
  /// Any number of bytes. They, like values, must outlive the encoder's blocks.
  void add_bytes(ByteWriter& out, std::string_view bytes, bool words = false);
  void add_value(ByteWriter& out, const Value& value);
  Digest add_state(const State& state);

  /// For codecs.
  bool makes_likeness() const { return likeness_; }
  /// Holds bytes that were made for add_bytes.
  std::string_view keep(std::string bytes) { return owned_.emplace_back(std::move(bytes)); }
  void add_array(ByteWriter& out, const Array& array);
  Digest add_component(const Component& component);
  void add_order(ByteWriter& out, uint64_t order);
  void add_image(ByteWriter& out, const std::shared_ptr<const Image>& image);

  const std::vector<Block>& blocks() const { return blocks_; }
  Memory take_memory() { return std::move(next_); }

 private:
  bool has(const Digest& digest) const;
  void queue(const Block& block);
  void add_pieces(ByteWriter& out, std::span<const std::string_view> runs, bool words);
  /// The last `count` blocks that `make` adds, or that it added for the frame before.
  void remember(ByteWriter& out, std::pair<uint64_t, const void*> key,
                const std::shared_ptr<const void>& object, size_t count, FunctionRef<void()> make);
  void add_domain(ByteWriter& out, const Attributes& elements);
  void add_geometry(ByteWriter& out, const Geometry& geometry);
  Digest add_table(Type type, const Table& table);
  void add_object(ByteWriter& out, Type type, const ObjectPtr& object);

  std::function<bool(const Digest&)> is_stored_;
  Memory last_, next_;
  bool likeness_ = false;
  int depth_ = 0;
  std::vector<Block> blocks_;
  std::deque<std::string> owned_;
  std::unordered_set<Digest, Digest::Hash> queued_;
  /// Every block that was asked for, in order.
  std::vector<Digest> trail_;
  std::map<uint64_t, uint64_t> orders_;
};

}  // namespace scree::bake
