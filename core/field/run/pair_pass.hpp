// Runs a tape on every pair of a neighbor list, a few hundred pairs at a time, and reduces each row.
#pragma once

#include "core/field/build/neighbors.hpp"
#include "core/field/run/executable.hpp"

namespace scree::field {

/// What one of the tape's streams holds for a pair.
struct PairSource {
  /// A plane of the searched points, which is read at the neighbor. It is needed only while the pass
  /// is constructed.
  const Word* other = nullptr;
  /// Where that is null: which of the kernel's inputs is read at the row.
  size_t input = 0;
};

/// The first input is the index, and output i is the tape's result i combined by reductions[i].
class PairPass final : public Kernel {
 public:
  /// A row is cut into groups of this many pairs, and pair k goes to partial result k % group. The
  /// order of a sum is therefore the same for every width of vector.
  static constexpr size_t group = 8;
  /// The neighbors' planes are interleaved this many at a time, so that one load fetches them all.
  static constexpr size_t record = 4;

  struct Plan {
    NeighborList list;
    std::vector<Op> reductions;
    /// The tape's streams that hold the row's own values, each with its input.
    std::vector<std::pair<size_t, size_t>> own;
    /// Those that hold the neighbor's, in the order of the records.
    std::vector<size_t> others;
    std::vector<Scratch<Word>> records;
  };

  PairPass(NeighborList list, size_t searched_count, Tape tape, std::span<const PairSource> sources,
           std::vector<Op> reductions);
  void run(const Chunk& chunk) const override;

 private:
  Plan plan_;
  Tape tape_;
  Executable executable_;
};

}  // namespace scree::field
