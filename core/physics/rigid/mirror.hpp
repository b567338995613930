// The world's own copy of the attributes of its bodies or constraints, as a record per slot. Comparing it
// with the attributes shows what a graph changed between two steps. It holds no array, so it forces no
// copy, and it skips every array whose version it has seen.
#pragma once

#include <span>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/geometry/builtin.hpp"
#include "core/physics/rigid/engine.hpp"
#include "core/physics/world/archive.hpp"

namespace scree::physics {

struct Column {
  const Builtin* attribute;
  /// Of its field in the record.
  size_t offset;
  /// The bits that a change of it sets.
  uint32_t change;
};

struct Changes {
  struct Entry {
    BodySlot slot;
    uint32_t bits;
  };
  /// A new element has every bit, and only a new one has this.
  static constexpr uint32_t added = 1U << 31U;

  /// Whether elements were added, removed or reordered.
  bool rows_moved = false;
  /// Their records stay readable, and their slots unused, until the next `follow`.
  std::vector<BodySlot> removed;
  /// In the order of the rows.
  std::vector<Entry> changed;
};

class MirrorBase {
 public:
  /// Gives the plain values that stand for a column of texts, shapes or point indices.
  using Translate = FunctionRef<Array(const Builtin&, const Array&)>;

  /// Matches rows to slots by their handles, gives handles to new rows, and takes over every value.
  /// `reread_ends` is for constraints whose bodies have moved to other rows.
  Changes follow(Attributes& attributes, Translate translate, bool reread_ends = false);
  /// Stores a plain attribute of these slots. An array that already has the values is left alone.
  void write(Attributes& attributes, const Builtin& attribute, std::span<const BodySlot> slots);
  /// The first of the slot's float attributes that has a value for which `test` holds, or null.
  const Builtin* find_float(BodySlot slot, bool (*test)(const Builtin&, float)) const;

  size_t slot_count() const { return handles_.size(); }
  /// For each row.
  std::span<const BodySlot> slots() const { return slots_; }
  /// -1 for a slot that is not in use.
  int32_t row(BodySlot slot) const { return rows_[slot]; }

  void transfer(Archive& archive);

 protected:
  /// The first column tells the true owner of a handle from its copies.
  MirrorBase(const Builtin& handle, std::span<const Column> columns, size_t record_size);

  std::vector<std::byte> records_;

 private:
  std::byte* field(BodySlot slot, const Column& column) {
    return &records_[slot * record_size_ + column.offset];
  }
  void match_rows(Attributes& attributes, Changes& changes, std::vector<bool>& is_new);
  BodySlot take_slot(Word seed);

  const Builtin* handle_;
  std::span<const Column> columns_;
  size_t record_size_;
  std::vector<Word> handles_;
  std::vector<int32_t> rows_;
  std::vector<BodySlot> slots_, free_;
  uint64_t added_ = 0;
  /// Of each column and last of the handles; 0 for an absent array.
  std::vector<uint64_t> versions_;
};

template <class Record>
class Mirror : public MirrorBase {
 public:
  Mirror(const Builtin& handle, std::span<const Column> columns)
      : MirrorBase(handle, columns, sizeof(Record)) {}

  Record& operator[](BodySlot slot) { return reinterpret_cast<Record*>(records_.data())[slot]; }
  const Record& operator[](BodySlot slot) const {
    return reinterpret_cast<const Record*>(records_.data())[slot];
  }
};

/// Each text's place among the attribute's choices, or their number for one that is not among them.
Array choice_numbers(const Builtin& attribute, const Array& texts);

}  // namespace scree::physics
