#include <numbers>

#include "core/geometry/neighbors.hpp"
#include "nodes/nodes.hpp"
#include "tests/core/field/samples.hpp"

namespace {
thread_local size_t allocations = 0;
}

// ThreadSanitizer has its own, which cannot be replaced.
#ifndef SCREE_THREAD_SANITIZER
void* operator new(size_t bytes) {
  ++allocations;
  if (void* memory = std::malloc(std::max<size_t>(bytes, 1))) return memory;
  throw std::bad_alloc();
}
void* operator new(size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete(void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, size_t /*bytes*/) noexcept { std::free(memory); }
#endif

namespace scree::test {
namespace {

using std::numbers::pi;

const Registry& registry() {
  static const Registry functions = [] {
    Registry result;
    add_functions(result);
    return result;
  }();
  return functions;
}

/// Picks the overload as the compiler does.
Value call(std::string_view name, std::vector<Value> arguments) {
  for (const Function& function : registry().overloads(name)) {
    const auto fits = [](const Value& value, const Function::Parameter& p) {
      return widens_to(value.type(), p.type);
    };
    if (!std::ranges::equal(arguments, function.parameters, fits)) continue;
    for (size_t i = 0; i < arguments.size(); ++i)
      arguments[i] = widen(arguments[i], function.parameters[i].type);
    return function.call(arguments);
  }
  throw std::logic_error("no overload of " + std::string(name) + " fits");
}

Value text(const char* characters) { return std::string(characters); }

Value random_value(Type type, std::mt19937& random) {
  if (type == Type::Bool) return random() % 2 == 0;
  if (type == Type::Int) return std::array{0, 1, -1, 7, -12, 100, INT32_MAX, INT32_MIN}[random() % 8];
  if (type == Type::String) return std::string(random() % 3, 'a');
  static const std::vector<float> awkward = awkward_floats();
  Words words{};
  for (int p = 0; p < plane_count(type); ++p) {
    const float ordinary = static_cast<float>(random() % 2001) / 100 - 10;
    words[p] = std::bit_cast<Word>(random() % 5 == 0 ? awkward[random() % awkward.size()] : ordinary);
  }
  return {type, words};
}

Value store_values(Component& points, const std::string& name, const std::vector<Value>& values) {
  const Type type = values[0].type();
  std::vector<Array> parts;
  for (const Value& value : values) {
    parts.push_back(type == Type::String ? Array::of(std::vector{value.text()})
                                         : Array::filled(type, 1, value.words));
  }
  points.points().set(name, concatenate(parts));
  return field::attribute(name, type);
}

void check_overload(const Function& function) {
  constexpr size_t size = 37;
  std::mt19937 random(1);
  Component points(ComponentKind::Points, size);
  std::vector<std::vector<Value>> rows(size);
  std::vector<Value> fields;
  for (const Function::Parameter& parameter : function.parameters) {
    std::vector<Value> column;
    for (auto& row : rows) column.push_back(row.emplace_back(random_value(parameter.type, random)));
    fields.push_back(store_values(points, parameter.name, column));
  }
  const bool is_float = has_float_planes(function.result);
  const bool has_text = function.result == Type::String || function.parameters.back().type == Type::String;
  on_each_target([&] {
    const Array found = field::evaluate(points, Domain::Point, function.call(fields).field());
    ASSERT_EQ(found.type(), function.result);
    for (size_t i = 0; i < size; ++i) {
      const size_t before = allocations;
      const Value single = function.call(rows[i]);
      ASSERT_TRUE(has_text || allocations == before);
      ASSERT_TRUE(!single.is_field() && single.type() == function.result);
      if (function.result == Type::String) {
        ASSERT_EQ(found.text(i), single.text());
        continue;
      }
      for (int p = 0; p < plane_count(function.result); ++p) {
        ASSERT_TRUE(same_word(found.words(i)[p], single.words[p], is_float))
            << "element " << i << ", plane " << p;
      }
      if (!function.op) continue;
      const auto word = [&](size_t k) { return k < rows[i].size() ? rows[i][k].words[0] : 0; };
      ASSERT_TRUE(
          same_word(field::apply(*function.op, word(0), word(1), word(2)), single.words[0], is_float));
    }
  });
}

TEST(Functions, EveryOverloadFoldsWithoutAllocatingToTheBitsOfItsField) {
  for (const auto& [name, overloads] : registry().functions()) {
    for (const Function& function : overloads) {
      SCOPED_TRACE(fmt::format("{}, overload {}", name, &function - overloads.data()));
      if (function.reads == Function::Reads::Arguments) check_overload(function);
    }
  }
}

TEST(Functions, NoOverloadIsHiddenByAnEarlierOne) {
  const auto widens = [](const Function::Parameter& a, const Function::Parameter& b) {
    return widens_to(a.type, b.type);
  };
  for (const auto& [name, overloads] : registry().functions()) {
    for (size_t later = 0; later < overloads.size(); ++later) {
      for (size_t earlier = 0; earlier < later; ++earlier) {
        EXPECT_FALSE(std::ranges::equal(overloads[later].parameters, overloads[earlier].parameters, widens))
            << name;
      }
    }
  }
}

void expect_call(const char* name, const std::vector<Value>& arguments, const Value& expected) {
  SCOPED_TRACE(name);
  const Value found = call(name, arguments);
  ASSERT_EQ(name_of(found.type()), name_of(expected.type()));
  if (expected.type() == Type::String) {
    EXPECT_EQ(found.text(), expected.text());
  } else if (!has_float_planes(expected.type())) {
    EXPECT_EQ(found.as<int32_t>(), expected.as<int32_t>());
  }
  for (int p = 0; has_float_planes(expected.type()) && p < plane_count(expected.type()); ++p) {
    const auto wanted = std::bit_cast<float>(expected.words[p]);
    EXPECT_NEAR(std::bit_cast<float>(found.words[p]), wanted, 1e-6 * std::max(1.0F, std::abs(wanted)));
  }
}

struct Example {
  const char* name;
  std::vector<Value> arguments;
  Value result;
};

void expect_calls(const std::vector<Example>& examples) {
  for (const auto& [name, arguments, result] : examples) expect_call(name, arguments, result);
}

TEST(Functions, OperatorsFollowTheManual) {
  expect_calls({{"+", {INT32_MAX, 1}, INT32_MIN},
                {"+", {true, true}, 2},
                {"+", {Vector{1, 2, 3}, 1}, Vector{2, 3, 4}},
                {"+", {text("a"), text("b")}, text("ab")},
                {"-", {1, Color{1, 0.25F, 0}}, Color{0, 0.75F, 1}},
                {"*", {Color{1, 2, 3}, 2}, Color{2, 4, 6}},
                {"/", {7, 2}, 3.5F},
                {"/", {1, 0}, 0.0F},
                {"//", {-7, 2}, -4},
                {"//", {7, -2}, -4},
                {"//", {INT32_MIN, -1}, INT32_MIN},
                {"//", {1, 0}, 0},
                {"//", {-7.5F, 2}, -4.0F},
                {"%", {-1, 3}, 2},
                {"%", {1, -3}, -2},
                {"%", {INT32_MIN, -1}, 0},
                {"%", {5, 0}, 0},
                {"%", {-0.5F, 2}, 1.5F},
                {"^", {2, 10}, 1024.0F},
                {"^", {0, 0}, 1.0F},
                {"^", {0, -1}, 0.0F},
                {"^", {-8, 0.5F}, 0.0F},
                {"neg", {3}, -3},
                {"neg", {Vector{1, 0, -2}}, Vector{-1, 0, 2}},
                {"<", {1, 2}, true},
                {">", {1, 2}, false},
                {">=", {2.0F, 2}, true},
                {"<=", {2.5F, 2}, false},
                {">", {16777217, 16777216}, true},
                {"==", {Vector{1, 1, 1}, 1}, true},
                {"!=", {Vector{1, 1, 2}, 1}, true},
                {"==", {text("a"), text("a")}, true},
                {"!=", {text("a"), text("")}, true},
                {"and", {true, false}, false},
                {"or", {true, false}, true},
                {"not", {false}, true},
                {"if", {false, 1, 2.5F}, 2.5F},
                {"if", {true, text("a"), text("b")}, text("a")}});
}

TEST(Functions, NumbersFollowTheirFormulas) {
  expect_calls({{"abs", {-3}, 3},
                {"abs", {Vector{-1, 2, -3}}, Vector{1, 2, 3}},
                {"sign", {-9}, -1},
                {"sign", {0.0F}, 0.0F},
                {"sign", {0.1F}, 1.0F},
                {"min", {3, -4}, -4},
                {"max", {Vector{1, 5, 2}, 3}, Vector{3, 5, 3}},
                {"clamp", {9, 0, 4}, 4},
                {"clamp", {-1.5F, 0, 4}, 0.0F},
                {"mix", {2, 4, 1.5F}, 5.0F},
                {"mix", {Color{1, 0, 0}, Color{0, 0, 1}, 0.25F}, Color{0.75F, 0, 0.25F}},
                {"smoothstep", {0, 4, 1}, 0.15625F},
                {"smoothstep", {4, 0, 1}, 0.84375F},
                {"smoothstep", {1, 1, 2}, 1.0F},
                {"remap", {3, 1, 2, 10, 20}, 30.0F},
                {"remap", {3, 1, 1, 10, 20}, 10.0F},
                {"floor", {-1.5F}, -2.0F},
                {"ceil", {-1.5F}, -1.0F},
                {"round", {2.5F}, 3.0F},
                {"round", {-2.5F}, -3.0F},
                {"round", {0.49999997F}, 0.0F},
                {"fract", {-1.25F}, 0.75F},
                {"int", {-2.7F}, -2},
                {"int", {1e30F}, INT32_MAX},
                {"int", {16777217}, 16777217},
                {"float", {true}, 1.0F},
                {"sqrt", {-4}, 0.0F},
                {"sqrt", {9}, 3.0F},
                {"exp", {2}, std::exp(2.0F)},
                {"log", {2}, std::log(2.0F)},
                {"log", {0}, 0.0F},
                {"sin", {2}, std::sin(2.0F)},
                {"cos", {2}, std::cos(2.0F)},
                {"tan", {2}, std::tan(2.0F)},
                {"asin", {0.5F}, float(pi / 6)},
                {"acos", {0.5F}, float(pi / 3)},
                {"atan", {1}, float(pi / 4)},
                {"atan2", {1, -1}, float(3 * pi / 4)},
                {"radians", {90}, float(pi / 2)},
                {"degrees", {float(pi)}, 180.0F}});
  EXPECT_LT(call("fract", {-1e-20F}).as<float>(), 1);
}

TEST(Functions, VectorsAndTextsFollowTheirFormulas) {
  const Vector v{3, 4, 12};
  expect_calls({{"vec", {3, 4, 12}, v},
                {"vec", {Color{3, 4, 12}}, v},
                {"rgb", {v}, Color{3, 4, 12}},
                {"rgb", {0.5F}, Color{0.5F, 0.5F, 0.5F}},
                {".y", {v}, 4.0F},
                {".z", {Color{1, 2, 3}}, 3.0F},
                {".g", {Color{1, 2, 3}}, 2.0F},
                {".w", {Rotation{}}, 1.0F},
                {"length", {v}, 13.0F},
                {"normalize", {v}, v / 13},
                {"normalize", {0}, Vector{}},
                {"dot", {v, Vector{1, -1, 1}}, 11.0F},
                {"cross", {Vector{1, 2, 3}, v}, Vector{12, -3, -2}},
                {"distance", {v, Vector{0, 0, 12}}, 5.0F},
                {"distance", {1, 4}, 3.0F},
                {"text", {0.1F}, text("0.1")},
                {"text", {2.0F}, text("2")},
                {"text", {-7}, text("-7")},
                {"text", {true}, text("true")},
                {"text", {v}, text("[3, 4, 12]")},
                {"concatenate", {text("a"), text("b")}, text("ab")}});
}

TEST(Functions, TextsCountAgainstTheMemoryLimit) {
  Execution({.max_memory = 4 << 20}).run([] {
    const Value label = call("+", {std::string(10'000, 'a'), call("text", {field::index()})});
    EXPECT_EQ(values_of<std::string>(Component(ComponentKind::Points, 10), label.field())[9].back(), '9');
    EXPECT_ERROR(values_of<std::string>(Component(ComponentKind::Points, 1000), label.field()),
                 "--max-memory");
  });
}

Rotation about(Vector axis, double degrees) {
  const Vector part = normalize(axis) * static_cast<float>(std::sin(degrees * pi / 360));
  return {part.x, part.y, part.z, static_cast<float>(std::cos(degrees * pi / 360))};
}

TEST(Functions, RotationsAgreeWithEigen) {
  const std::vector<Vector> angles = uniform_vectors(50, -800, 800, 1),
                            vectors = uniform_vectors(50, -0.5F, 0.5F, 2);
  for (size_t i = 0; i < angles.size(); ++i) {
    const auto [x, y, z] = angles[i];
    const Rotation a = about({0, 0, 1}, z) * about({0, 1, 0}, y) * about({1, 0, 0}, x),
                   b = about(vectors[i], x);
    expect_calls({{"euler", {x, y, z}, a},
                  {"euler", {angles[i]}, a},
                  {"axis_angle", {vectors[i], x}, b},
                  {"*", {a, b}, a * b},
                  {"*", {a, vectors[i]}, a * vectors[i]},
                  {"inverse", {a}, inverse(a)},
                  {"mix", {a, b, 0.3F}, slerp(a, b, 0.3F)},
                  {"mix", {a, a, 0.3F}, a},
                  {"quaternion", {x, y, z, 100}, normalize(Rotation{x, y, z, 100})}});
  }
  expect_calls({{"quaternion", {0, 0, 0, 0}, Rotation{}}, {"axis_angle", {0, 90}, Rotation{}}});
}

TEST(Functions, KernelsFollowTheirFormulasAtAnyScale) {
  for (const double h : {1e-5, 0.1, 30.0}) {
    const double d = 0.3 * h;
    const std::vector<Value> inside{float(d), float(h)}, beyond{float(1.1 * h), float(h)};
    expect_calls({{"poly6", inside, float(315 * std::pow(h * h - d * d, 3) / (64 * pi * std::pow(h, 9)))},
                  {"spiky", inside, float(15 * std::pow(h - d, 3) / (pi * std::pow(h, 6)))},
                  {"spiky_slope", inside, float(-45 * std::pow(h - d, 2) / (pi * std::pow(h, 6)))},
                  {"poly6", beyond, 0.0F},
                  {"spiky", beyond, 0.0F},
                  {"spiky_slope", beyond, 0.0F},
                  {"poly6", {0, 0}, 0.0F}});
  }
}

TEST(Functions, NeighborFunctionsReadTheOtherPoint) {
  Component points(ComponentKind::Points, 3);
  const Value position = store(points, "position", std::vector<Vector>{{0, 0, 0}, {3, 4, 0}, {1, 0, 0}});
  auto list = std::make_shared<Neighbors>();
  list->order = points.order;
  list->starts = Scratch<int64_t>(4);
  list->indices = Scratch<int32_t>(3 + Array::padding);
  std::ranges::copy(std::array{0, 2, 3, 3}, list->starts.begin());
  std::ranges::copy(std::array<int32_t, 3 + Array::padding>{1, 2, 0}, list->indices.begin());
  const auto over_rows = [&](const char* name, const Value& value) {
    return call(name, {Value(list), value}).field();
  };
  const Value distance = call("other.distance", {});
  EXPECT_EQ(values_of<float>(points, over_rows("neighbor_mean", distance)), (std::vector<float>{3, 5, 0}));
  EXPECT_EQ(values_of<float>(points, over_rows("neighbor_min", distance)), (std::vector<float>{1, 5, 0}));
  EXPECT_EQ(values_of<Vector>(points, over_rows("neighbor_sum", call("other.offset", {})))[1],
            (Vector{-3, -4, 0}));
  EXPECT_EQ(values_of<Vector>(points, over_rows("neighbor_max", call("other", {position})))[0],
            (Vector{3, 4, 0}));
  EXPECT_EQ(values_of<int32_t>(points, over_rows("neighbor_index", 1)), (std::vector{2, -1, -1}));
  EXPECT_EQ(values_of<int32_t>(points, call("neighbor_count", {Value(list)}).field()),
            (std::vector{2, 1, 0}));
  EXPECT_EQ(call("neighbor_mean", {Value::zero(Type::Neighbors), distance}).as<float>(), 0);
}

TEST(Functions, RandomValuesFollowTheIdAndFillTheirRange) {
  constexpr size_t size = 4001;
  const Component points(ComponentKind::Points, size);
  Component one(ComponentKind::Points, 1);
  store(one, "id", std::vector{77});
  const AnyField number = call("random", {-2, 6, 5}).field(), turn = call("random_rotation", {5}).field();
  const AnyField vector = call("random_vector", {Vector{0, 1, 2}, Vector{1, 1, 4}, 5}).field();
  const std::vector<float> numbers = values_of<float>(points, number);
  EXPECT_EQ(values_of<float>(one, number)[0], numbers[77]);
  EXPECT_NEAR(std::ranges::min(numbers), -1.99, 0.01);
  EXPECT_NEAR(std::ranges::max(numbers), 5.99, 0.01);

  Vector middle, turned, squares;
  for (const Vector v : values_of<Vector>(points, vector)) middle = middle + v / size;
  EXPECT_LT(length(middle - Vector{0.5F, 1, 3}), 0.04);
  for (const Rotation rotation : values_of<Rotation>(points, turn)) {
    const Vector up = rotation * Vector{0, 0, 1};
    turned = turned + up / size;
    squares = squares + up * up / size;
  }
  EXPECT_LT(length(turned), 0.04);
  EXPECT_LT(length(squares - Vector{1, 1, 1} / 3), 0.02);

  // Graphs depend on these values, so they must never change.
  EXPECT_EQ(call("text", {numbers[77]}).text(), "0.3606906");
  EXPECT_EQ(call("text", {values_of<Vector>(one, vector)[0]}).text(), "[0.48920083, 1, 3.9724326]");
  EXPECT_EQ(call("text", {values_of<Rotation>(one, turn)[0]}).text(),
            "[0.090100355, -0.7198617, -0.041219342, -0.6870096]");
  EXPECT_EQ(call("text", {call("noise", {Vector{0.3F, -1.7F, 12.5F}})}).text(), "0.1894383");
  EXPECT_EQ(call("text", {call("noise_vector", {Vector{0.3F, -1.7F, 12.5F}, 3})}).text(),
            "[0.39847416, -0.86165106, 0.16267292]");
  EXPECT_EQ(call("text", {call("curl_noise", {Vector{0.3F, -1.7F, 12.5F}, 3, 2.3F})}).text(),
            "[-0.78816557, -1.505734, 0.56364477]");
}

}  // namespace
}  // namespace scree::test
