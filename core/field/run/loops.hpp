// Each primitive operation as a SIMD loop, for the best instruction set that this CPU has.
#pragma once

#include <array>

#include "core/field/op.hpp"

namespace scree::field {

/// `size` is a multiple of Array::padding. A constant operand points at its one word.
using Loop = void (*)(const Word* a, const Word* b, const Word* c, Word* out, size_t size);

struct Loops {
  /// By operation, then by Step::constants.
  std::array<std::array<Loop, 8>, op_count> operations;
  /// Counts up from the constant `a`.
  Loop count;
  bool has_avx2;
};

const Loops& best_loops();

}  // namespace scree::field
