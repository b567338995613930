// A run of a sequence's operations in terms of AVX2's instructions, before registers are chosen.
#pragma once

#include <span>
#include <vector>

#include "core/field/compile/sequence.hpp"

namespace scree::field {

struct Avx2Instruction {
  enum class Code : uint8_t {
    // These stay in memory until they are needed. `number` is the slot, or the row of constants.
    ChunkSlot,
    Constant,
    Carried,  ///< What the first stage left in place `number`.
    // Of one operand.
    Carry,  ///< Leaves it in place `number` for the second stage.
    Store,  ///< To the slot `number`.
    Move,
    Sqrt,
    Round,  ///< In the mode `number`.
    IntToFloat,
    Truncate,
    // Of two, in either order.
    Add,
    Multiply,
    AddInt,
    MultiplyInt,
    MinInt,
    MaxInt,
    EqualInt,
    And,
    Or,
    Xor,
    // Of two, in this order.
    Subtract,
    Divide,
    Min,
    Max,
    Compare,  ///< By the predicate `number`.
    SubtractInt,
    GreaterInt,
    // Of three: the second where the third is all ones, and otherwise the first.
    Blend,
  };

  bool is_in_memory() const { return code <= Code::Carried; }
  bool is_store() const { return code == Code::Carry || code == Code::Store; }
  bool commutes() const { return code >= Code::Add && code <= Code::Xor; }
  std::span<const Id> operands() const {
    return std::span(in).first(is_in_memory() ? 0 : code < Code::Add ? 1 : code < Code::Blend ? 2 : 3);
  }

  Code code;
  std::array<Id, 3> in{};
  uint32_t number = 0;
};

/// The first rows of constants. The tape's follow.
inline constexpr std::array<Word, 6> fixed_constants{0,           1,           0xFFFFFFFFU,
                                                     0x80000000U, 0x7FFFFFFFU, std::bit_cast<Word>(0x1p31F)};

/// `is_kept[i]` says whether what step i computes is read after the run.
std::vector<Avx2Instruction> select_instructions(std::span<const Step> steps,
                                                 std::span<const uint8_t> is_kept);

/// Roots and divisions take so long that the instructions which wait for them clog the CPU. A loop
/// therefore runs the first of them, and what those need, one turn ahead of the rest.
struct Stages {
  /// `ahead` is empty where there is nothing to gain.
  std::vector<Avx2Instruction> ahead, rest;
  uint32_t carried = 0;
};
Stages split_stages(const std::vector<Avx2Instruction>& instructions);

}  // namespace scree::field
