#include "core/field/build/expression.hpp"

#include "core/base/ownership.hpp"
#include "core/field/build/interner.hpp"

namespace scree::field {
namespace {

using Kind = Expression::Kind;

/// Room for a single element of one of a kernel's planes.
struct alignas(64) SinglePlane {
  std::array<Word, Array::padding> words;
};

bool is_constant(const Plane& plane) { return !plane.expression || plane.expression->kind == Kind::Text; }

size_t count_planes(const std::vector<Type>& types) {
  size_t count = 0;
  for (const Type type : types) count += plane_count(type);
  return count;
}

std::vector<Plane> run_once(const Kernel& kernel, const std::vector<Plane>& inputs,
                            const std::vector<Type>& outputs) {
  Interner strings;
  std::vector<SinglePlane> planes(inputs.size() + count_planes(outputs));
  std::vector<Word*> pointers;
  for (SinglePlane& plane : planes) pointers.push_back(plane.words.data());
  for (size_t i = 0; i < inputs.size(); ++i) {
    planes[i].words.fill(inputs[i].expression ? strings.word(inputs[i].expression->text)
                                              : inputs[i].constant);
  }
  kernel.run({1, pointers.data(), pointers.data() + inputs.size(), strings});

  std::vector<Plane> results;
  for (const Type type : outputs) {
    for (int p = 0; p < plane_count(type); ++p) {
      const Word word = planes[inputs.size() + results.size()].words[0];
      results.push_back(type == Type::String ? AnyField(std::string(strings.text(word))).planes[0]
                                             : Plane{nullptr, word});
    }
  }
  return results;
}

struct NoStrings final : Strings {
  std::string_view text(Word /*word*/) override { return {}; }
  Word word(std::string_view /*text*/) override { return 0; }
};

}  // namespace

Expression::~Expression() {
  // An operand that dies here gives up its own operands first, so that destructors do not nest.
  std::vector<std::shared_ptr<const Expression>> pending;
  const auto take_operands = [&](Expression& from) {
    for (Plane& operand :
         from.kind == Kind::Call ? std::span<Plane>(from.inputs) : std::span<Plane>(from.few)) {
      if (operand.expression) pending.push_back(std::move(operand.expression));
    }
  };
  constexpr uint32_t harmless_depth = 64;
  if (height > harmless_depth) take_operands(*this);
  while (!pending.empty()) {
    const std::shared_ptr<const Expression> next = std::move(pending.back());
    pending.pop_back();
    if (next->height <= harmless_depth || !is_sole_owner(next)) continue;
    take_operands(const_cast<Expression&>(*next));
  }
}

Plane finish(std::shared_ptr<Expression> expression, std::initializer_list<Plane> operands) {
  Expression& e = *expression;
  std::copy(operands.begin(), operands.end(), e.few.begin());
  e.few_count = static_cast<uint8_t>(operands.size());
  e.per_pair = e.indirect = false;
  e.height = e.reductions = 0;
  for (const Plane& operand : e.operands()) {
    if (!operand.expression) continue;
    e.per_pair |= operand.expression->per_pair;
    e.indirect |= operand.expression->indirect;
    e.height = std::max(e.height, operand.expression->height + 1);
    e.reductions = std::max(e.reductions, operand.expression->reductions);
  }
  if (e.kind == Kind::Other) e.per_pair = true;
  if (e.kind == Kind::AtPoint || e.kind == Kind::Reduction) e.indirect = true;
  if (e.kind == Kind::Reduction) {
    e.per_pair = false;
    ++e.reductions;
  }
  return {std::move(expression)};
}

Shortcut find_shortcut(Op op, const std::array<const Word*, 3>& constants) {
  const auto [a, b, c] = constants;
  const int count = operand_count(op);
  const auto constant = [](Word value) { return Shortcut{Shortcut::Kind::Constant, value}; };
  const auto operand = [](Word which) { return Shortcut{Shortcut::Kind::Operand, which}; };
  if (op == Op::Select) {
    if (a != nullptr) return operand(*a != 0 ? 1 : 2);
    return b != nullptr && c != nullptr && *b == *c ? constant(*b) : Shortcut{};
  }
  if (a != nullptr && (count == 1 || b != nullptr)) return constant(apply(op, *a, count == 1 ? 0 : *b));
  if (count == 1 || (a == nullptr && b == nullptr)) return {};

  const Word known = a != nullptr ? *a : *b;
  const Shortcut unknown = operand(a != nullptr ? 1 : 0);
  constexpr Word one = std::bit_cast<Word>(1.0F), minus_zero = std::bit_cast<Word>(-0.0F);
  switch (op) {
    case Op::Add: return known == minus_zero ? unknown : Shortcut{};
    case Op::Subtract: return b != nullptr && known == 0 ? unknown : Shortcut{};
    case Op::Multiply: return known == one ? unknown : Shortcut{};
    case Op::Divide:
      if (b != nullptr && (known == 0 || known == minus_zero)) return constant(0);
      return b != nullptr && known == one ? unknown : Shortcut{};
    case Op::AddInt: return known == 0 ? unknown : Shortcut{};
    case Op::And: return known != 0 ? unknown : constant(0);
    case Op::Or: return known != 0 ? constant(1) : unknown;
    default: return {};
  }
}

Plane operation(Op op, const Plane& a, const Plane& b, const Plane& c) {
  const auto known = [](const Plane& plane) { return plane.expression ? nullptr : &plane.constant; };
  const Shortcut shortcut = find_shortcut(op, {known(a), known(b), known(c)});
  if (shortcut.kind == Shortcut::Kind::Constant) return {nullptr, shortcut.value};
  if (shortcut.kind == Shortcut::Kind::Operand) return shortcut.value == 0 ? a : shortcut.value == 1 ? b : c;
  auto expression = std::make_shared<Expression>(Kind::Operation);
  expression->op = op;
  switch (operand_count(op)) {
    case 1: return finish(std::move(expression), {a});
    case 2: return finish(std::move(expression), {a, b});
    default: return finish(std::move(expression), {a, b, c});
  }
}

std::vector<Plane> call_planes(const std::shared_ptr<const Kernel>& kernel, std::vector<Plane> inputs,
                               const std::vector<Type>& outputs) {
  if (std::all_of(inputs.begin(), inputs.end(), is_constant)) return run_once(*kernel, inputs, outputs);
  auto expression = std::make_shared<Expression>(Kind::Call);
  expression->kernel = kernel;
  expression->inputs = std::move(inputs);
  expression->output_types = outputs;
  expression->plane = count_planes(outputs);
  std::vector<Plane> results(expression->plane);
  const Plane whole = finish(std::move(expression));
  for (size_t p = 0; p < results.size(); ++p) {
    auto output = std::make_shared<Expression>(Kind::Output);
    output->plane = p;
    results[p] = finish(std::move(output), {whole});
  }
  return results;
}

std::vector<AnyField> call(const std::shared_ptr<const Kernel>& kernel, const std::vector<AnyField>& inputs,
                           const std::vector<Type>& outputs) {
  std::vector<Plane> planes;
  for (const AnyField& input : inputs) {
    planes.insert(planes.end(), input.planes.begin(), input.planes.begin() + plane_count(input.type));
  }
  planes = call_planes(kernel, std::move(planes), outputs);
  std::vector<AnyField> results;
  auto next = planes.begin();
  for (const Type type : outputs) {
    AnyField& result = results.emplace_back(type, Words{});
    for (int p = 0; p < plane_count(type); ++p) result.planes[p] = std::move(*next++);
  }
  return results;
}

AnyField Routine::operator()(Type result_type, std::initializer_list<Plane> inputs) const {
  AnyField result(result_type, {});
  if (!std::all_of(inputs.begin(), inputs.end(), is_constant)) {
    const std::shared_ptr<const Kernel> unowned(std::shared_ptr<void>(), this);
    std::vector<Plane> planes = call_planes(unowned, inputs, {result_type});
    std::move(planes.begin(), planes.end(), result.planes.begin());
    return result;
  }
  constexpr size_t most_inputs = 8;
  std::array<SinglePlane, most_inputs + 4> planes;
  std::array<Word*, most_inputs + 4> pointers{};
  for (size_t i = 0; i < planes.size(); ++i) pointers[i] = planes[i].words.data();
  for (size_t i = 0; i < inputs.size(); ++i) planes[i].words.fill(inputs.begin()[i].constant);
  NoStrings strings;
  function_({1, pointers.data(), pointers.data() + most_inputs, strings});
  for (int p = 0; p < plane_count(result_type); ++p) result.planes[p].constant = *pointers[most_inputs + p];
  return result;
}

}  // namespace scree::field
