// A sequence whose runs of operations are each one loop of AVX2 code, so that values stay in the CPU's
// registers. It gives the same bits as the loops of loops.hpp, which serve wherever this cannot.
#pragma once

#include <memory>

#include "core/field/compile/sequence.hpp"

namespace scree::field {

struct MachineCode {
  /// One word in every lane of a register.
  struct alignas(32) Row {
    std::array<Word, 8> lanes;
  };
  /// `size` is a multiple of Array::padding.
  using Function = void (*)(Word* const* slots, const Row* constants, size_t size, Word* spills);

  /// Null on other CPUs, and where the system gives no executable memory.
  static std::unique_ptr<const MachineCode> generate(const Sequence& sequence);
  static std::vector<Row> rows_of(std::span<const Word> constants);

  /// The sequence's steps, with a Step::Kind::Function in place of each run.
  std::vector<Step> steps;
  std::vector<Function> functions;
  /// The sequence's registers that are still read or written.
  std::vector<ChunkSlot> registers;
  size_t spill_words = 0;
  std::shared_ptr<void> memory;
};

}  // namespace scree::field
