#include "core/field/run/loops.hpp"

#include <utility>

#include "core/geometry/array.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/field/run/loops.cpp"
#include <hwy/foreach_target.h>

#include "core/field/run/operation-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::field::HWY_NAMESPACE {
namespace {

constexpr hn::CappedTag<Word, Array::padding / 2> d;

template <Op op, unsigned constants>
void loop(const Word* a, const Word* b, const Word* c, Word* out, size_t size) {
  constexpr int count = operand_count(op);
  constexpr bool fixed_a = (constants & 1U) != 0, fixed_b = (constants & 2U) != 0,
                 fixed_c = (constants & 4U) != 0;
  const auto x = hn::Set(d, fixed_a ? *a : 0), y = hn::Set(d, fixed_b ? *b : 0),
             z = hn::Set(d, fixed_c ? *c : 0);
#pragma GCC unroll 2
  for (size_t i = 0; i < size; i += hn::Lanes(d)) {
    hn::Store(
        apply_lanes<op>(d, fixed_a ? x : hn::Load(d, a + i), fixed_b || count < 2 ? y : hn::Load(d, b + i),
                        fixed_c || count < 3 ? z : hn::Load(d, c + i)),
        d, out + i);
  }
}

void count(const Word* first, const Word* /*b*/, const Word* /*c*/, Word* out, size_t size) {
  auto next = hn::Iota(d, *first);
  for (size_t i = 0; i < size; i += hn::Lanes(d)) {
    hn::Store(next, d, out + i);
    next = hn::Add(next, hn::Set(d, hn::Lanes(d)));
  }
}

/// Only the mixes of constants that folding leaves.
template <Op op>
constexpr std::array<Loop, 8> variants() {
  if constexpr (op == Op::Copy) {
    return {loop<op, 0>, loop<op, 1>};
  } else if constexpr (operand_count(op) == 1) {
    return {loop<op, 0>};
  } else if constexpr (operand_count(op) == 2) {
    return {loop<op, 0>, loop<op, 1>, loop<op, 2>};
  } else {
    return {loop<op, 0>, nullptr, loop<op, 2>, nullptr, loop<op, 4>, nullptr, loop<op, 6>};
  }
}

template <size_t... ops>
constexpr Loops make_loops(std::index_sequence<ops...> /*all*/) {
  return {{variants<static_cast<Op>(ops)>()...}, count, HWY_ARCH_X86_64 && HWY_TARGET <= HWY_AVX2};
}

}  // namespace

const Loops* all_loops() {
  static constexpr Loops loops = make_loops(std::make_index_sequence<op_count>());
  return &loops;
}

}  // namespace scree::field::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::field {

HWY_EXPORT(all_loops);

const Loops& best_loops() { return *HWY_DYNAMIC_DISPATCH(all_loops)(); }

}  // namespace scree::field
#endif
