// A value that changes with time, given by its values at some times.
#pragma once

#include <vector>

#include "core/geometry/type.hpp"

namespace scree {

enum class Interpolation : uint8_t { Linear, Step, Smooth };

class Keyframes {
 public:
  struct Key {
    float time;
    Words value;
  };

  /// There is at least one key. They may come in any order, but two at one time are an error.
  Keyframes(Type type, std::vector<Key> keys, Interpolation interpolation);

  /// Holds outside the keys. Rotations take the shorter way, ints are rounded, and what is no number steps.
  Words at(float time) const;

 private:
  Type type_;
  std::vector<Key> keys_;
  Interpolation interpolation_;
};

}  // namespace scree
