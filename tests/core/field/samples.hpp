// What the tests of fields share: sample values, and a loop over this machine's instruction sets.
#pragma once

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>
#include <cfloat>
#include <cstring>
#include <map>
#include <numeric>
#include <random>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/field/run/evaluate.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {

template <class Body>
void on_each_target(const Body& body) {
  struct Restore {
    ~Restore() { hwy::SetSupportedTargetsForTest(0); }
  };
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) {
    SCOPED_TRACE(hwy::TargetName(target));
    const Restore restore;
    hwy::SetSupportedTargetsForTest(target);
    // Nothing that another target compiled is found in a new execution's cache.
    Execution().run(body);
  }
}

template <class Body>
void on_threads(int threads, const Body& body) {
  const auto allowed = allow_threads(threads);
  Execution({.threads = threads}).run(body);
}

inline std::vector<float> awkward_floats() {
  std::vector<float> values{NAN};
  for (const float size : {0.0F,    1e-42F, FLT_MIN,    1e-20F,  0.25F, 0.49999997F, 0.5F,    1.0F,
                           1.5F,    2.0F,   2.5F,       3.0F,    4.0F,  7.3F,        88.5F,   100.0F,
                           4097.0F, 1e6F,   8388607.5F, 0x1p31F, 1e20F, FLT_MAX,     INFINITY}) {
    values.insert(values.end(), {size, -size});
  }
  return values;
}

inline std::vector<float> uniform_floats(size_t count, float low, float high, unsigned seed) {
  std::mt19937 random(seed);
  std::vector<float> values(count);
  for (float& value : values) value = low + (high - low) * (static_cast<float>(random() >> 8U) * 0x1p-24F);
  return values;
}

inline std::vector<Vector> uniform_vectors(size_t count, float low, float high, unsigned seed) {
  const std::vector<float> numbers = uniform_floats(3 * count, low, high, seed);
  std::vector<Vector> values;
  for (size_t i = 0; i < count; ++i)
    values.push_back({numbers[3 * i], numbers[3 * i + 1], numbers[3 * i + 2]});
  return values;
}

/// Stores the values, and gives the field that reads them.
template <class T>
Field<T> store(Component& component, std::string_view name, const std::vector<T>& values,
               Domain domain = Domain::Point) {
  component[domain].set(name, Array::of(values));
  return Field<T>(field::attribute(name, type_of<T>));
}

template <class T>
std::vector<T> values_of(const Component& component, const AnyField& field, Domain domain = Domain::Point) {
  EXPECT_EQ(field.type, type_of<T>);
  return values_of<T>(field::evaluate(component, domain, field));
}

/// Equal bits, or for floats both NaN.
inline bool same_word(Word a, Word b, bool is_float) {
  return a == b || (is_float && std::isnan(std::bit_cast<float>(a)) && std::isnan(std::bit_cast<float>(b)));
}

inline bool same_float(float a, float b) {
  return same_word(std::bit_cast<Word>(a), std::bit_cast<Word>(b), true);
}

#define EXPECT_ERROR(statement, part) EXPECT_TRUE(mentions(error_of([&] { statement; }), part))

}  // namespace scree::test
