// The functions and operators of expressions.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "core/field/op.hpp"
#include "core/node/value.hpp"

namespace scree {

/// One overload. A call takes the first overload of its name whose parameters the arguments widen to,
/// so narrow ones are added first. The result is a field if an argument is, or if `reads` says so.
///
/// The compiler finds these by name: the binary operators as they are spelled; "neg", "not"; ".x",
/// ".y", ".z"; "if" for a condition that is a field; "other" (of each type), "other.offset" and
/// "other.distance"; "text" (of each type) and "concatenate", which fill in `${...}`; "euler" and
/// "quaternion" for rotation literals, "vec" and "rgb" for the others; and "strength", which reads a
/// soft volume as a float field.
struct Function {
  enum class Reads : uint8_t {
    Arguments,
    Element,   ///< Always a field: it reads the element it is evaluated on.
    Neighbor,  ///< A field with a value per pair, for a function that reads Pairs.
    Pairs,     ///< A field that sums up an argument with a value per pair.
  };
  struct Parameter {
    std::string name;
    Type type;
  };

  std::string name;
  std::vector<Parameter> parameters;
  Type result = Type::Float;
  /// The arguments have been converted to the parameters' types. May throw Error.
  Value (*call)(std::span<const Value> arguments) = nullptr;
  /// For the reference; one overload of a name has it. A name with none is the compiler's alone.
  std::string description;
  Reads reads = Reads::Arguments;
  /// Set where the function is exactly this operation, which single values then run directly.
  std::optional<field::Op> op;
};

}  // namespace scree
