#include <functional>

#include "core/field/build/expression.hpp"
#include "tests/core/field/samples.hpp"

namespace scree::test {
namespace {

using field::Op;
using field::Plane;

/// Small evaluations are interpreted, and large ones run as machine code where the CPU allows.
constexpr size_t small_size = 1003, large_size = 70001;

Type operand_type(Op op, int operand) {
  if (op == Op::Select) return operand == 0 ? Type::Bool : Type::Float;
  if (op >= Op::And && op <= Op::Not) return Type::Bool;
  return (op >= Op::AddInt && op <= Op::NotEqualInt) || op == Op::IntToFloat ? Type::Int : Type::Float;
}

Type result_type(Op op) {
  if ((op >= Op::Less && op <= Op::NotEqual) || (op >= Op::LessInt && op <= Op::Not)) return Type::Bool;
  return (op >= Op::AddInt && op <= Op::MaxInt) || op == Op::FloatToInt ? Type::Int : Type::Float;
}

std::vector<Word> awkward_words(Type type) {
  if (type == Type::Bool) return {0, 1};
  if (type == Type::Int) return {0, 1, 2, 7, 16777217, INT32_MAX, 0x80000000U, 0xFFFFFFFFU, 0xFFFFFFF9U};
  std::vector<Word> words;
  for (const float value : awkward_floats()) words.push_back(std::bit_cast<Word>(value));
  return words;
}

/// A plane, and its values worked out one element at a time.
struct Known {
  Type type;
  Plane plane;
  std::vector<Word> values;
};

Known stored(Component& points, const std::string& name, Type type, std::vector<Word> values) {
  Array array(type, values.size());
  std::copy(values.begin(), values.end(), array.edit_plane());
  points.points().set(name, array);
  return {type, field::attribute(name, type).planes[0], std::move(values)};
}

Known constant(Type type, Word word) { return {type, {nullptr, word}, {word}}; }

/// Values that are fewer than the elements repeat.
Known combine(Op op, const Known& a, const Known& b, const Known& c) {
  Known result{result_type(op), field::operation(op, a.plane, b.plane, c.plane)};
  result.values.resize(std::max({a.values.size(), b.values.size(), c.values.size()}));
  for (size_t i = 0; i < result.values.size(); ++i) {
    result.values[i] = field::apply(op, a.values[i % a.values.size()], b.values[i % b.values.size()],
                                    c.values[i % c.values.size()]);
  }
  return result;
}

void expect_known(const Component& points, const std::vector<Known>& expected) {
  std::vector<AnyField> fields;
  for (const Known& known : expected) fields.emplace_back(known.type, Words{}).planes[0] = known.plane;
  const std::vector<Array> arrays = field::evaluate(points, Domain::Point, fields);
  for (size_t k = 0; k < arrays.size(); ++k) {
    const Word *found = arrays[k].plane(), *wanted = expected[k].values.data();
    const size_t size = arrays[k].size(), period = expected[k].values.size();
    for (size_t i = 0; i < size; ++i) {
      if (found[i] == wanted[i % period]) continue;
      ASSERT_TRUE(same_word(found[i], wanted[i % period], expected[k].type == Type::Float))
          << "result " << k << ", element " << i << ": " << std::hex << found[i] << " for "
          << wanted[i % period];
    }
  }
}

/// Stores `period` values over and over, so that a large evaluation is quick to check.
Known repeating(Component& points, const std::string& name, Type type, const std::vector<Word>& period) {
  std::vector<Word> values;
  while (values.size() < points.points().size()) values.insert(values.end(), period.begin(), period.end());
  values.resize(points.points().size());
  Known known = stored(points, name, type, std::move(values));
  known.values = period;
  return known;
}

void check_operation(Op op, size_t size) {
  Component points(ComponentKind::Points, size);
  const size_t count = awkward_floats().size();
  std::vector<Known> operands;
  for (int k = 0; k < 3; ++k) {
    const std::vector<Word> words = awkward_words(operand_type(op, k));
    std::vector<Word> period(count * count);
    for (size_t i = 0; i < period.size(); ++i) period[i] = words[(k == 1 ? i / count : i + k) % words.size()];
    operands.push_back(repeating(points, std::to_string(k), operand_type(op, k), period));
  }
  std::vector<Known> results{combine(op, operands[0], operands[1], operands[2])};
  for (int k = 0; k < field::operand_count(op); ++k) {
    const std::vector<Word> words = awkward_words(operand_type(op, k));
    for (size_t w = 0; w < words.size(); w += size == large_size ? 5 : 1) {
      std::vector<Known> mixed = operands;
      mixed[k] = constant(operand_type(op, k), words[w]);
      if (k == 2 && w % 2 == 0) mixed[1] = constant(Type::Float, words[words.size() - 1 - w]);
      results.push_back(combine(op, mixed[0], mixed[1], mixed[2]));
    }
  }
  on_each_target([&] {
    if (size != large_size || hwy::SupportedTargets() <= HWY_AVX2) expect_known(points, results);
  });
}

TEST(Operations, HaveTheBitsOfTheirDefinitionOnEveryTarget) {
  for (size_t op = 0; op < field::op_count; ++op) {
    SCOPED_TRACE(op);
    check_operation(static_cast<Op>(op), 47 * 47);
    check_operation(static_cast<Op>(op), large_size);
  }
}

/// Reverses the order of its two planes, to put calls among the operations.
struct Swap final : field::Kernel {
  void run(const field::Chunk& chunk) const override {
    for (int p = 0; p < 2; ++p) {
      EXPECT_EQ(reinterpret_cast<uintptr_t>(chunk.outputs[p]) % 64, 0U);
      std::memcpy(chunk.outputs[p], chunk.inputs[1 - p], chunk.size * sizeof(Word));
    }
  }
};

void check_random_graph(unsigned seed, size_t size) {
  std::mt19937 random(seed);
  Component points(ComponentKind::Points, size);
  std::map<Type, std::vector<Known>> pool;
  for (const Type type : {Type::Bool, Type::Int, Type::Float}) {
    const std::vector<Word> awkward = awkward_words(type);
    for (int k = 0; k < 4; ++k) {
      std::vector<Word> period(101);
      for (Word& word : period) {
        const bool ordinary = type == Type::Float && random() % 8 != 0;
        word = ordinary ? std::bit_cast<Word>(static_cast<float>(random() % 2001) / 100 - 10)
                        : awkward[random() % awkward.size()];
      }
      pool[type].push_back(repeating(points, fmt::format("{}{}", name_of(type), k), type, period));
      if (k < 2) pool[type].push_back(constant(type, period[0]));
    }
  }
  const auto pick = [&](Type type) -> const Known& {
    const std::vector<Known>& known = pool[type];
    return known[known.size() - 1 - random() % (random() % 2 == 0 ? 4 : known.size())];
  };
  std::vector<Known> results;
  for (size_t step = 0, steps = 5 + random() % 400; step < steps; ++step) {
    const auto op = static_cast<Op>(random() % (random() % 2 == 0 ? 4 : field::op_count));
    Known next = combine(op, pick(operand_type(op, 0)), pick(operand_type(op, 1)), pick(operand_type(op, 2)));
    if (seed % 2 == 0 && random() % 20 == 0) {
      next.plane = field::call_planes(std::make_shared<Swap>(), {next.plane, pick(Type::Int).plane},
                                      {Type::Int, next.type})[1];
    }
    if (random() % 16 == 0 || step + 1 == steps) results.push_back(next);
    pool[next.type].push_back(std::move(next));
  }
  expect_known(points, results);
}

TEST(Operations, RandomGraphsEqualAPlainEvaluation) {
  for (const int threads : {1, 4}) {
    on_threads(threads, [&] {
      for (unsigned seed = 0; seed < 60; ++seed) {
        SCOPED_TRACE(seed);
        check_random_graph(seed, seed % 3 == 0 ? 1 + seed : small_size);
        check_random_graph(seed + 1000 * threads, large_size);
      }
    });
  }
  on_each_target([] { check_random_graph(7, small_size); });
}

TEST(Operations, ALongFieldNeedsNoDeepStack) {
  constexpr int length = 100'000;
  const Component points(ComponentKind::Points, 21);
  const FloatField start(widen(field::index(), Type::Float));
  const FloatField mass = field::attribute<float>(builtin::mass);
  FloatField chain = start;
  for (int i = 0; i < length; ++i) chain = i % 2 == 0 ? chain + mass : field::abs(mass + chain);
  EXPECT_EQ(values_of<float>(points, chain)[20], 20 + length);
  EXPECT_EQ(values_of<float>(points, field::substitute(chain, "mass", FloatField(2)))[20], 20 + 2 * length);

  FloatField calls = start;
  for (int i = 0; i < length / 2; ++i) calls = field::modulo(calls, 7.0F);
  EXPECT_EQ(values_of<float>(points, calls)[20], 6);
}

TEST(Operations, SharedPartsAreComputedOnce) {
  const Component points(ComponentKind::Points, 3);
  FloatField doubling(widen(field::index(), Type::Float));
  for (int i = 0; i < 5000; ++i) doubling = (doubling + doubling) * 0.5F;
  EXPECT_EQ(values_of<float>(points, doubling), (std::vector<float>{0, 1, 2}));

  struct Counting final : field::Kernel {
    void run(const field::Chunk& chunk) const override {
      ++runs;
      std::fill_n(chunk.out(0), chunk.size, 1.0F);
    }
    mutable int runs = 0;
  };
  const auto kernel = std::make_shared<Counting>();
  const auto called = [&] { return FloatField(field::call(kernel, {field::index()}, {Type::Float})[0]); };
  EXPECT_EQ(values_of<float>(points, called() + called())[2], 2);
  EXPECT_EQ(kernel->runs, 1);
}

TEST(Operations, AKeptProgramTakesNewConstants) {
  Component points(ComponentKind::Points, large_size);
  const FloatField x = store(points, "x", std::vector<float>(large_size, 6));
  for (const float k : {3.0F, 5.0F, 0.0F, 1.0F, 2.0F, -3.0F}) {
    EXPECT_EQ(field::evaluate(points, Domain::Point, x / k + 7.0F).view<float>()[large_size - 1],
              k != 0 ? 6 / k + 7 : 7);
  }
}

struct Elementary {
  const char* name;
  std::function<FloatField(const FloatField&, const FloatField&)> build;
  double (*formula)(double, double);
  /// Near a zero of a periodic function, the error follows the argument's size and not the result's.
  double absolute = 0;
};

template <FloatField (*function)(const FloatField&)>
FloatField of_first(const FloatField& x, const FloatField& /*y*/) {
  return function(x);
}

double power_formula(double x, double y) {
  if (y == 0) return 1;
  const bool divides_by_zero = y < 0 && (x == 0 || (y == -2 && static_cast<float>(x * x) == 0));
  if (divides_by_zero || (x == 0 && std::isnan(y)) || (!(x >= 0) && y == 0.5)) return 0;
  return x < 0 && y != std::floor(y) ? 0 : std::pow(x, y);
}

double modulo_formula(double a, double b) {
  const double rest = b == 0 ? 0 : std::fmod(a, b);
  return rest != 0 && (rest < 0) != (b < 0) ? rest + b : rest;
}

TEST(Elementary, FollowTheCLibraryOverAllFloatsWithTheSameBitsEverywhere) {
  std::vector<float> xs, ys;
  for (const float x : awkward_floats()) {
    for (const float y : awkward_floats()) {
      xs.push_back(x);
      ys.push_back(y);
    }
  }
  for (const float size : {1.0F, 10.0F, 110.0F, 2000.0F, 1e5F}) {
    for (const float x : uniform_floats(600, -size, size, 1)) xs.push_back(x);
    for (const float y : uniform_floats(600, -9, 9, 2)) ys.push_back(y);
  }
  Component points(ComponentKind::Points, xs.size());
  const FloatField x = store(points, "x", xs), y = store(points, "y", ys);

  for (const Elementary& f : std::vector<Elementary>{
           {"sin", of_first<field::sin>, [](double a, double) { return std::sin(a); }, 1e-9},
           {"cos", of_first<field::cos>, [](double a, double) { return std::cos(a); }, 1e-9},
           {"tan", of_first<field::tan>, [](double a, double) { return std::tan(a); }, 1e-9},
           {"asin", of_first<field::asin>,
            [](double a, double) { return std::asin(std::clamp(a, -1.0, 1.0)); }},
           {"acos", of_first<field::acos>,
            [](double a, double) { return std::acos(std::clamp(a, -1.0, 1.0)); }},
           {"atan", of_first<field::atan>, [](double a, double) { return std::atan(a); }},
           {"exp", of_first<field::exp>, [](double a, double) { return std::exp(a); }},
           {"log", of_first<field::log>, [](double a, double) { return a > 0 ? std::log(a) : 0; }},
           {"atan2", field::atan2,
            [](double a, double b) { return a == 0 && b == 0 ? 0 : std::atan2(a, b); }},
           {"pow", field::pow, power_formula},
           {"//", field::floor_divide, [](double a, double b) { return b == 0 ? 0 : std::floor(a / b); }},
           {"%", field::modulo, modulo_formula}}) {
    SCOPED_TRACE(f.name);
    std::vector<float> singles;
    for (size_t i = 0; i < xs.size(); ++i) {
      const float found = singles.emplace_back(*f.build(xs[i], ys[i]).constant());
      const auto wanted = static_cast<float>(f.formula(xs[i], ys[i]));
      if (same_float(found, wanted)) continue;
      ASSERT_NEAR(found, wanted, 4 * FLT_EPSILON * std::abs(wanted) + FLT_MIN + f.absolute)
          << xs[i] << ", " << ys[i];
    }
    on_each_target([&] {
      const std::vector<float> found = values_of<float>(points, f.build(x, y));
      for (size_t i = 0; i < xs.size(); ++i) {
        ASSERT_TRUE(same_float(found[i], singles[i]))
            << xs[i] << ", " << ys[i] << ": " << found[i] << " for " << singles[i];
      }
    });
  }
}

TEST(Elementary, AreExactWherePeopleExpectIt) {
  EXPECT_EQ(field::cos(0.0F).constant(), 1);
  EXPECT_EQ(field::sin(0.0F).constant(), 0);
  EXPECT_EQ(field::sin(1.57079637F).constant(), 1);
  EXPECT_EQ(field::cos(3.14159274F).constant(), -1);
  EXPECT_EQ(field::exp(0.0F).constant(), 1);
  EXPECT_EQ(field::log(1.0F).constant(), 0);
  EXPECT_EQ(field::acos(1.0F).constant(), 0);
  EXPECT_EQ(field::pow(2.0F, 9.0F).constant(), 512);
  EXPECT_EQ(field::pow(10.0F, 7.0F).constant(), 1e7F);
  EXPECT_EQ(field::pow(-2.0F, 5.0F).constant(), -32);
  EXPECT_EQ(field::euler(Vector{0, 0, 180}).constant(), (Rotation{0, 0, 1, 0}));
}

}  // namespace
}  // namespace scree::test
