// The values of a program's inputs, from frame to frame.
#pragma once

#include <algorithm>

#include "core/base/pool.hpp"
#include "runtime/bake/inputs.hpp"
#include "runtime/exec/ledger.hpp"

namespace scree {

class Timelines {
 public:
  struct Mark {
    /// Of the value on a frame, and of all values up to it with the frames on which they came.
    bake::Digest value, history;
  };

  /// Each input has its default. The changes that are recorded count against the pool's limit.
  Timelines(const Program& program, std::shared_ptr<Pool> pool);

  const std::vector<bake::Timeline>& all() const { return values_; }
  /// The entry that holds on a frame; null while a default is computed.
  const bake::Timeline::value_type* at(size_t input, int frame) const;
  const Mark& mark(size_t input, int frame);

  /// Whether `set_from` would change nothing.
  bool has_already(size_t input, int frame, const Value& value);
  /// Replaces all later changes. Throws Error, and then changes nothing, if there is no memory for it.
  void set_from(size_t input, int frame, Value value);
  /// Takes over what was set on the inputs of another program, by name. Throws Error if one does not fit.
  void take_settings(const Program& program, const Program& theirs, const Timelines& other);
  /// Once the other is to be dropped. Until then it counts the changes that the two share.
  void take_reservation(Timelines& other) { memory_.take_over(other.memory_); }

  /// Refuses the frames before this one from now on, for each input that had changed by then.
  void close_before(int frame);
  /// Drops the values that ended before this frame.
  void drop_before(int frame);
  /// The first frame for which the input's values are known.
  int horizon(size_t input) const { return details_[input].horizon; }
  int last_horizon() const { return std::ranges::max(details_, {}, &Details::horizon).horizon; }

  /// For a saved instance. A value that equals the default counts as never set.
  void restore(const InputInfo& info, size_t input, bake::Timeline values);
  /// The values before this frame were forgotten, so their history is like no other.
  void restore_horizon(size_t input, int frame);

 private:
  struct Details {
    /// Whether its first value was given, and is not the default.
    bool is_set = false;
    /// Whether its first value stands in for earlier ones that were dropped.
    bool is_cut = false;
    int horizon = bake::always;
    /// Made when first asked for, since hashing a geometry takes time.
    std::map<int, Mark> marks;
  };

  void erase(size_t input, bake::Timeline::iterator begin, bake::Timeline::iterator end);

  std::vector<bake::Timeline> values_;
  std::vector<Details> details_;
  Ledger recorded_;
  size_t changes_ = 0;
  Reservation memory_;
};

/// Equal for values that nothing can tell apart. Not for fields.
bake::Digest digest_of(const Value& value);

}  // namespace scree
