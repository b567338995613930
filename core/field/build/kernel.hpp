// How other code adds an operation to fields: a soft volume's planes, a ray cast, a host's function.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "core/field/field.hpp"

namespace scree::field {

/// The texts behind the words of string planes, for the length of one evaluation. Thread-safe.
class Strings {
 public:
  virtual std::string_view text(Word word) = 0;
  virtual Word word(std::string_view text) = 0;

 protected:
  ~Strings() = default;
};

/// A run of consecutive elements. The planes are those of the inputs and of the outputs, in order.
/// Each is 64-byte aligned and may be read or written up to `size` rounded up to Array::padding; the
/// values past `size` mean nothing. No output is also an input.
struct Chunk {
  size_t size;
  const Word* const* inputs;
  Word* const* outputs;
  Strings& strings;

  template <class S = float>
  const S* in(int plane) const {
    return reinterpret_cast<const S*>(inputs[plane]);
  }
  template <class S = float>
  S* out(int plane) const {
    return reinterpret_cast<S*>(outputs[plane]);
  }
};

/// Each element's outputs depend on that element's inputs alone. `run` is called from many threads at
/// once, and may throw Error, though for an element's own fault checked.hpp is kinder.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void run(const Chunk& chunk) const = 0;
};

/// The kernel's outputs as fields. It runs once per chunk however many of them are used, and at once
/// if every input is constant.
std::vector<AnyField> call(const std::shared_ptr<const Kernel>& kernel, const std::vector<AnyField>& inputs,
                           const std::vector<Type>& outputs);

}  // namespace scree::field
