// Plain views of geometry, for tests to compare with what they expect.
#pragma once

#include <gtest/gtest.h>

#include <ostream>
#include <vector>

#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"

namespace scree {

inline std::ostream& operator<<(std::ostream& out, Vector v) {
  return out << '[' << v.x << ", " << v.y << ", " << v.z << ']';
}

namespace test {

template <class T>
std::vector<T> values_of(const Array& array) {
  std::vector<T> values;
  for (size_t i = 0; i < array.size(); ++i) {
    if constexpr (Plain<T>) {
      values.push_back(array.view<T>()[i]);
    } else {
      values.emplace_back(array.text(i));
    }
  }
  return values;
}

template <class T>
std::vector<T> values_of(const Component& component, const Builtin& attribute) {
  return values_of<T>(read(component[attribute.domain], attribute));
}

inline testing::AssertionResult all_near(const std::vector<Vector>& found,
                                         const std::vector<Vector>& expected, float tolerance = 1e-5F) {
  if (found.size() != expected.size()) {
    return testing::AssertionFailure() << found.size() << " vectors, not " << expected.size();
  }
  for (size_t i = 0; i < found.size(); ++i) {
    if (length(found[i] - expected[i]) <= tolerance) continue;
    return testing::AssertionFailure() << "vector " << i << " is " << found[i] << ", not " << expected[i];
  }
  return testing::AssertionSuccess();
}

/// Of a closed mesh; negative if it faces inwards.
inline double volume_of(const Component& mesh) {
  const std::vector<Vector> at = values_of<Vector>(mesh, builtin::position);
  double volume = 0;
  for (const Triangle& triangle : triangulate(mesh)) {
    const auto [a, b, c] = triangle.points;
    volume += dot(at[a], cross(at[b], at[c])) / 6;
  }
  return volume;
}

}  // namespace test
}  // namespace scree
