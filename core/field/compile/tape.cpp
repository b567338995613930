#include "core/field/compile/tape.hpp"

#include "core/base/hash.hpp"

namespace scree::field {
namespace {

IdMap::Key key_of(TapeTerm::Kind kind, uint64_t low, Op op = Op::Copy, Id third = 0) {
  return {low, uint64_t{third} << 16U | static_cast<uint64_t>(op) << 8U | static_cast<uint64_t>(kind)};
}

bool commutes(Op op) {
  return op == Op::Add || op == Op::Multiply || op == Op::AddInt || op == Op::MultiplyInt;
}

/// Whether multiplying by the reciprocal, which is far quicker, has the bits of dividing.
bool has_exact_reciprocal(Word word) {
  const auto x = std::bit_cast<float>(word);
  return (word & 0x7FFFFFU) == 0 && std::isnormal(x) && std::isnormal(1 / x);
}

}  // namespace

std::span<const Id> Structure::operands(Id id) const {
  const TapeTerm& term = terms[id];
  if (term.kind == TapeTerm::Kind::Call) return std::span(arguments).subspan(term.in[1], term.in[2]);
  const int count = term.kind == TapeTerm::Kind::Operation ? operand_count(term.op)
                    : term.kind == TapeTerm::Kind::Output  ? 1
                                                           : 0;
  return std::span(term.in).first(count);
}

Tape::Tape() {
  structure.terms.reserve(32);
  constants.reserve(16);
  streams.reserve(16);
}

Id Tape::append(const TapeTerm& term) {
  structure.terms.push_back(term);
  return structure.terms.size() - 1;
}

Id Tape::remember(IdMap::Key key, const TapeTerm& term) {
  const Id id = append(term);
  known_.set(key, id);
  return id;
}

Id Tape::constant(Word word) {
  const IdMap::Key key = key_of(TapeTerm::Kind::Constant, word);
  if (const Id id = known_.find(key); id != no_id) return id;
  constants.push_back(word);
  return remember(key, {TapeTerm::Kind::Constant, Op::Copy, {static_cast<Id>(constants.size() - 1)}});
}

Id Tape::stream(const Word* plane) {
  const IdMap::Key key = key_of(TapeTerm::Kind::Stream, reinterpret_cast<uintptr_t>(plane));
  if (const Id id = known_.find(key); id != no_id && plane != nullptr) return id;
  streams.push_back(plane);
  return remember(key, {TapeTerm::Kind::Stream, Op::Copy, {static_cast<Id>(streams.size() - 1)}});
}

Id Tape::index() {
  const Id id = known_.find(key_of(TapeTerm::Kind::Index, 0));
  return id != no_id ? id : remember(key_of(TapeTerm::Kind::Index, 0), {TapeTerm::Kind::Index});
}

Id Tape::operation(Op op, Id a, Id b, Id c) {
  const Shortcut shortcut = find_shortcut(op, {constant_of(a), constant_of(b), constant_of(c)});
  if (shortcut.kind == Shortcut::Kind::Constant) return constant(shortcut.value);
  if (shortcut.kind == Shortcut::Kind::Operand) return std::array{a, b, c}[shortcut.value];
  if (op == Op::Select && b == c) return b;
  if ((op == Op::And || op == Op::Or) && a == b) return a;
  if (const Word* divisor = constant_of(b);
      op == Op::Divide && divisor != nullptr && has_exact_reciprocal(*divisor)) {
    b = constant(std::bit_cast<Word>(1 / std::bit_cast<float>(*divisor)));
    op = Op::Multiply;
  }
  if (commutes(op) && b < a) std::swap(a, b);
  const IdMap::Key key = key_of(TapeTerm::Kind::Operation, uint64_t{a} << 32U | b, op, c);
  const Id id = known_.find(key);
  return id != no_id ? id : remember(key, {TapeTerm::Kind::Operation, op, {a, b, c}});
}

Id Tape::call(const std::shared_ptr<const Kernel>& kernel, std::span<const Id> inputs, size_t outputs) {
  uint64_t hash = reinterpret_cast<uintptr_t>(kernel.get());
  for (const Id input : inputs) hash = hash_combine(hash, input);
  const IdMap::Key key = key_of(TapeTerm::Kind::Call, hash, Op::Copy, outputs);
  std::vector<Id>& arguments = structure.arguments;
  if (const Id id = known_.find(key); id != no_id) {
    const auto [number, first, count] = structure.terms[id].in;
    if (kernels[number] == kernel && std::ranges::equal(inputs, std::span(arguments).subspan(first, count))) {
      return id + 1;
    }
  }
  const Id id = remember(
      key, {TapeTerm::Kind::Call, Op::Copy, {Id(kernels.size()), Id(arguments.size()), Id(inputs.size())}});
  kernels.push_back(kernel);
  arguments.insert(arguments.end(), inputs.begin(), inputs.end());
  for (size_t i = 0; i < outputs; ++i) append({TapeTerm::Kind::Output, Op::Copy, {id}});
  return id + 1;
}

const Word* Tape::constant_of(Id id) const {
  const TapeTerm& term = structure.terms[id];
  return term.kind == TapeTerm::Kind::Constant ? &constants[term.in[0]] : nullptr;
}

const Word* Tape::stream_of(Id id) const {
  const TapeTerm& term = structure.terms[id];
  return term.kind == TapeTerm::Kind::Stream ? streams[term.in[0]] : nullptr;
}

Id Tape::value_of(const Plane& plane, const Walk& walk) {
  return plane.expression ? walk[plane.expression.get()] : constant(plane.constant);
}

Id Tape::combine(const Expression& expression, const Walk& walk) {
  const auto operands = expression.operands();
  if (expression.kind == Expression::Kind::Output) return value_of(operands[0], walk) + expression.plane;
  if (expression.kind == Expression::Kind::Call) {
    std::vector<Id> inputs;
    inputs.reserve(operands.size());
    for (const Plane& operand : operands) inputs.push_back(value_of(operand, walk));
    return call(expression.kernel, inputs, expression.plane);
  }
  std::array<Id, 3> in{};
  for (size_t i = 0; i < operands.size(); ++i) in[i] = value_of(operands[i], walk);
  if (expression.kind == Expression::Kind::Operation) return operation(expression.op, in[0], in[1], in[2]);
  // A term of its own, so that its uses can be told from those of the same value unchecked.
  const Id value = append({TapeTerm::Kind::Operation, Op::Copy, {in[0]}});
  checks_.push_back({value, in[1], in[2], expression.kernel});
  return value;
}

/// For each value that is or reads a check: a bool that says on which elements the results use it.
std::vector<Id> Tape::find_uses() {
  const size_t count = structure.terms.size();
  std::vector<bool> is_checked(count);
  for (const Check& check : checks_) is_checked[check.value] = true;
  for (Id id = 0; id < count; ++id) {
    for (const Id operand : structure.operands(id)) is_checked[id] = is_checked[id] || is_checked[operand];
  }

  std::vector<Id> used(count, constant(0));
  for (const Id result : structure.results) used[result] = constant(1);
  for (Id id = count; id-- > 0;) {
    const TapeTerm term = structure.terms[id];
    const bool branches = term.op == Op::Select || term.op == Op::And || term.op == Op::Or;
    for (size_t k = 0; k < structure.operands(id).size(); ++k) {
      const Id operand = structure.operands(id)[k];
      if (!is_checked[operand]) continue;
      Id where = used[id];
      if (branches && k > 0) {
        where = operation(Op::And, where,
                          k == 2 || term.op == Op::Or ? operation(Op::Not, term.in[0]) : term.in[0]);
      }
      used[operand] = operation(Op::Or, used[operand], where);
    }
  }
  return used;
}

void Tape::finish(std::vector<Id> results) {
  structure.results = std::move(results);
  if (checks_.empty()) return;
  const std::vector<Id> used = find_uses();
  for (const Check& check : checks_) {
    call(check.report, std::array{operation(Op::And, used[check.value], check.fails), check.detail}, 0);
  }
}

}  // namespace scree::field
