// An evaluation as a flat list of values, in which equal values are one. Its structure is kept apart
// from its constants, arrays and kernels, which change from frame to frame while the structure stays.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "core/field/build/walk.hpp"

namespace scree::field {

struct TapeTerm {
  enum class Kind : uint8_t {
    Constant,  ///< in[0] numbers the constant.
    Stream,    ///< in[0] numbers a plane in memory.
    Index,
    Operation,  ///< `in` holds the operands.
    Call,       ///< The kernel's number, its first argument and how many it has. Its outputs follow it.
    Output,     ///< in[0] is the call.
  };
  bool operator==(const TapeTerm&) const = default;

  Kind kind;
  Op op = Op::Copy;
  std::array<Id, 3> in{};
};

struct Structure {
  bool operator==(const Structure&) const = default;
  /// The values that a term reads.
  std::span<const Id> operands(Id id) const;

  std::vector<TapeTerm> terms;
  std::vector<Id> arguments;
  std::vector<Id> results;
};

class Tape {
 public:
  Tape();

  Id constant(Word word);
  /// A null plane is a new stream whose memory is given when the tape runs.
  Id stream(const Word* plane);
  Id index();
  Id operation(Op op, Id a, Id b = 0, Id c = 0);
  /// The first output; the others follow it.
  Id call(const std::shared_ptr<const Kernel>& kernel, std::span<const Id> inputs, size_t outputs);

  /// Names the results, and adds the checks that those use. Nothing may be added afterwards.
  void finish(std::vector<Id> results);

  /// Null unless the value is of that kind.
  const Word* constant_of(Id id) const;
  const Word* stream_of(Id id) const;

  /// Adds a plane whose operands have their values in `walk`. `leaf` gives those of the expressions
  /// that `is_leaf`, which must include all but operations, calls, outputs and checks.
  template <class IsLeaf, class Leaf>
  Id add(const Plane& root, Walk& walk, const IsLeaf& is_leaf, const Leaf& leaf) {
    walk.from(
        root, [&](const Expression& e) { return !is_leaf(e); },
        [&](const Expression& e) { return is_leaf(e) ? leaf(e) : combine(e, walk); });
    return value_of(root, walk);
  }

  Structure structure;
  std::vector<Word> constants;
  std::vector<const Word*> streams;
  std::vector<std::shared_ptr<const Kernel>> kernels;

 private:
  struct Check {
    Id value, fails, detail;
    std::shared_ptr<const Kernel> report;
  };

  std::vector<Id> find_uses();
  Id append(const TapeTerm& term);
  Id remember(IdMap::Key key, const TapeTerm& term);
  Id value_of(const Plane& plane, const Walk& walk);
  Id combine(const Expression& expression, const Walk& walk);

  IdMap known_;
  std::vector<Check> checks_;
};

}  // namespace scree::field
