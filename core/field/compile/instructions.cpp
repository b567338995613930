#include "core/field/compile/instructions.hpp"

#include <unordered_map>

namespace scree::field {
namespace {

using Code = Avx2Instruction::Code;

enum Fixed : uint32_t { Zero, One, AllOnes, SignBit, AllButSign, TwoToThe31 };
enum Predicate : uint32_t { IsEqual = 0, IsLess = 1, IsLessOrEqual = 2, IsUnequal = 4, AreNumbers = 7 };
enum Rounding : uint32_t { Down = 9, Up = 10 };

/// A comparison gives a mask of all ones, which is what a blend takes. It becomes 1 only where it is
/// stored or counted with.
struct Value {
  Id id = 0;
  bool is_mask = false;
};

class Selector {
 public:
  void add(const Step& step, bool is_kept) {
    std::array<Value, 3> in;
    for (int i = 0; i < operand_count(step.op); ++i) {
      in[i] = step.is_constant(i) ? Value{fixed(fixed_constants.size() + step.in[i])} : read(step.in[i]);
    }
    const Value result = slots_[step.out] = translate(step, in);
    if (is_kept) instructions.push_back({Code::Store, {word(result)}, step.out});
  }

  std::vector<Avx2Instruction> instructions;

 private:
  Id emit(Code code, Id a = 0, Id b = 0, uint32_t number = 0) {
    const IdMap::Key key(uint64_t{a} << 32U | b, uint64_t{number} << 8U | static_cast<uint64_t>(code));
    if (known_.find(key) == no_id) known_.set(key, append({code, {a, b}, number}));
    return known_.find(key);
  }
  Id append(const Avx2Instruction& instruction) {
    instructions.push_back(instruction);
    return instructions.size() - 1;
  }
  Id fixed(uint32_t row) { return emit(Code::Constant, 0, 0, row); }
  Value read(ChunkSlot slot) {
    const auto found = slots_.find(slot);
    return found != slots_.end() ? found->second : Value{emit(Code::ChunkSlot, 0, 0, slot)};
  }
  Id word(Value value) { return value.is_mask ? emit(Code::And, value.id, fixed(One)) : value.id; }
  Value inverted(Id mask) { return {emit(Code::Xor, mask, fixed(AllOnes)), true}; }

  Value translate(const Step& step, const std::array<Value, 3>& in) {
    const auto [a, b, c] = in;
    const auto plain = [&](Code code, uint32_t number = 0) {
      const Id first = word(a);
      return emit(code, first, operand_count(step.op) > 1 ? word(b) : 0, number);
    };
    const auto with = [&](Code code, Fixed row, uint32_t number = 0) {
      const Id first = word(a);
      return emit(code, first, fixed(row), number);
    };
    switch (step.op) {
      case Op::Add: return {plain(Code::Add)};
      case Op::Subtract: return {plain(Code::Subtract)};
      case Op::Multiply: return {plain(Code::Multiply)};
      case Op::Divide: {
        const Id quotient = plain(Code::Divide);
        if (step.is_constant(1)) return {quotient};  // A constant zero was folded away.
        return {emit(Code::And, quotient, emit(Code::Compare, word(b), fixed(Zero), IsUnequal))};
      }
      case Op::Min: return {plain(Code::Min)};
      case Op::Max: return {plain(Code::Max)};
      case Op::Negate: return {with(Code::Xor, SignBit)};
      case Op::Abs: return {with(Code::And, AllButSign)};
      case Op::Sqrt: return {emit(Code::Sqrt, with(Code::Max, Zero))};
      case Op::Floor: return {plain(Code::Round, Down)};
      case Op::Ceil: return {plain(Code::Round, Up)};
      case Op::Less: return {plain(Code::Compare, IsLess), true};
      case Op::LessEqual: return {plain(Code::Compare, IsLessOrEqual), true};
      case Op::Equal: return {plain(Code::Compare, IsEqual), true};
      case Op::NotEqual: return {plain(Code::Compare, IsUnequal), true};
      case Op::AddInt: return {plain(Code::AddInt)};
      case Op::SubtractInt: return {plain(Code::SubtractInt)};
      case Op::MultiplyInt: return {plain(Code::MultiplyInt)};
      case Op::MinInt: return {plain(Code::MinInt)};
      case Op::MaxInt: return {plain(Code::MaxInt)};
      case Op::LessInt: return {emit(Code::GreaterInt, word(b), word(a)), true};
      case Op::LessEqualInt: return inverted(plain(Code::GreaterInt));
      case Op::EqualInt: return {plain(Code::EqualInt), true};
      case Op::NotEqualInt: return inverted(plain(Code::EqualInt));
      case Op::And:
      case Op::Or: {
        const Code code = step.op == Op::And ? Code::And : Code::Or;
        return a.is_mask && b.is_mask ? Value{emit(code, a.id, b.id), true} : Value{plain(code)};
      }
      case Op::Not: return a.is_mask ? inverted(a.id) : Value{with(Code::Xor, One)};
      case Op::Select:
        return {append(a.is_mask
                           ? Avx2Instruction{Code::Blend, {word(c), word(b), a.id}}
                           : Avx2Instruction{Code::Blend, {word(b), word(c), with(Code::EqualInt, Zero)}})};
      case Op::IntToFloat: return {plain(Code::IntToFloat)};
      case Op::FloatToInt: {
        // The instruction gives the smallest int for all that does not fit.
        const Id too_large = emit(Code::Compare, fixed(TwoToThe31), word(a), IsLessOrEqual);
        const Id clamped = emit(Code::Xor, plain(Code::Truncate), too_large);
        return {emit(Code::And, clamped, emit(Code::Compare, word(a), word(a), AreNumbers))};
      }
      case Op::Copy: break;
    }
    // A slot may be overwritten while its copy lives.
    return instructions[a.id].code == Code::ChunkSlot ? Value{plain(Code::Move)} : a;
  }

  IdMap known_;
  std::unordered_map<ChunkSlot, Value> slots_;
};

}  // namespace

std::vector<Avx2Instruction> select_instructions(std::span<const Step> steps,
                                                 std::span<const uint8_t> is_kept) {
  Selector selector;
  for (size_t i = 0; i < steps.size(); ++i) selector.add(steps[i], is_kept[i] != 0);
  return std::move(selector.instructions);
}

Stages split_stages(const std::vector<Avx2Instruction>& instructions) {
  const size_t count = instructions.size();
  std::vector<uint8_t> is_ahead(count), is_read_later(count);
  std::vector<uint8_t> is_late(count);
  for (size_t i = 0; i < count; ++i) {
    const Avx2Instruction& now = instructions[i];
    const bool is_slow = now.code == Code::Sqrt || now.code == Code::Divide;
    const bool waits = std::ranges::any_of(now.operands(), [&](Id operand) { return is_late[operand] != 0; });
    is_late[i] = is_slow || waits ? 1 : 0;
    is_ahead[i] = is_slow && !waits ? 1 : 0;
  }
  for (size_t i = count; i-- > 0;) {
    const Avx2Instruction& now = instructions[i];

    for (const Id operand : now.operands()) (is_ahead[i] != 0 ? is_ahead : is_read_later)[operand] = 1;
  }

  Stages stages;
  std::vector<Id> in_ahead(count), in_rest(count);
  const auto append = [](std::vector<Avx2Instruction>& stage, Avx2Instruction instruction,
                         const std::vector<Id>& ids) {
    for (size_t k = 0; k < instruction.operands().size(); ++k) instruction.in[k] = ids[instruction.in[k]];
    stage.push_back(instruction);
    return static_cast<Id>(stage.size() - 1);
  };
  for (Id i = 0; i < count; ++i) {
    if (is_ahead[i] != 0) in_ahead[i] = append(stages.ahead, instructions[i], in_ahead);
    if (is_ahead[i] == 0 || instructions[i].is_in_memory()) {
      in_rest[i] = append(stages.rest, instructions[i], in_rest);
    } else if (is_read_later[i] != 0) {
      append(stages.ahead, {Code::Carry, {i}, stages.carried}, in_ahead);
      in_rest[i] = append(stages.rest, {Code::Carried, {}, stages.carried++}, in_rest);
    }
  }
  return stages;
}

}  // namespace scree::field
