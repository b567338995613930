// The compiled form of a tape's structure: steps that each work on one chunk of elements.
#pragma once

#include <vector>

#include "core/field/compile/tape.hpp"

namespace scree::field {

/// A slot points at one chunk of one plane. The streams come first, then the results, then the
/// registers, which hold what is computed on the way.
using ChunkSlot = uint32_t;

struct Step {
  enum class Kind : uint8_t { Operation, Index, Call, Function };

  bool is_constant(int operand) const { return ((constants >> operand) & 1U) != 0; }

  Kind kind;
  Op op = Op::Copy;
  /// A bit for each operand that numbers a constant instead of a slot.
  uint8_t constants = 0;
  /// For a call: the number of outputs. For a function of machine code: its number.
  ChunkSlot out = 0;
  /// For a call: the kernel's number, its first entry in `call_slots`, and the number of inputs.
  std::array<ChunkSlot, 3> in{};
};

/// The results are written last, so they may be the very memory that the streams read.
struct Sequence {
  explicit Sequence(const Structure& structure);

  ChunkSlot first_register() const { return stream_count + result_count; }

  std::vector<Step> steps;
  /// Each call's inputs, then its outputs.
  std::vector<ChunkSlot> call_slots;
  ChunkSlot stream_count = 0, result_count = 0, register_count = 0;
  size_t call_count = 0;
  /// The most inputs and outputs of one call.
  size_t widest_call = 0;
};

}  // namespace scree::field
