// What a field's planes are made of. Expressions are immutable and form a graph without cycles, which
// may be far deeper than the stack.
#pragma once

#include <initializer_list>
#include <span>
#include <string>
#include <vector>

#include "core/field/build/kernel.hpp"
#include "core/field/op.hpp"

namespace scree {
struct Neighbors;
}

namespace scree::field {

struct Expression {
  enum class Kind : uint8_t {
    Operation,  ///< `op` of the operands.
    Text,       ///< The constant string `text`.
    Index,
    Attribute,  ///< Plane `plane` of the attribute named `text`, read as `type`.
    Call,       ///< Runs `kernel`, which gives `plane` planes. It has no value of its own.
    Output,     ///< Output plane `plane` of the call that is its operand.
    Checked,    ///< The first operand. Where it is used and the second is true, `kernel` reports the third.
    AtPoint,    ///< The first operand at the point whose index is the second, or 0 at -1.
    Row,        ///< The index, once `neighbors` is known to belong to the elements.
    Other,      ///< The operand at the neighbor.
    Reduction,  ///< The operand over a row of `neighbors`, combined by `op`.
  };

  explicit Expression(Kind kind) : kind(kind) {}
  Expression(const Expression&) = default;
  Expression& operator=(const Expression&) = delete;
  ~Expression();

  std::span<const Plane> operands() const {
    return kind == Kind::Call ? std::span<const Plane>(inputs) : std::span(few.data(), few_count);
  }

  Kind kind;
  Op op = Op::Copy;
  Type type = Type::Float;
  uint8_t few_count = 0;
  /// Whether it has a value per pair of neighbors.
  bool per_pair = false;
  /// Whether it is or contains an AtPoint or a Reduction, which are prepared ahead of the rest.
  bool indirect = false;
  uint32_t plane = 0;
  /// The longest chain of expressions, and of reductions, that ends here.
  uint32_t height = 0, reductions = 0;
  std::array<Plane, 3> few;
  std::vector<Plane> inputs;
  std::vector<Type> output_types;
  std::string text;
  std::shared_ptr<const Kernel> kernel;
  std::shared_ptr<const Neighbors> neighbors;
};

/// Completes an expression. A call's operands are its `inputs`.
Plane finish(std::shared_ptr<Expression> expression, std::initializer_list<Plane> operands = {});

/// What an operation comes to when some operands are constant. It has the same bits as the operation.
struct Shortcut {
  enum class Kind : uint8_t { None, Constant, Operand };
  Kind kind = Kind::None;
  Word value = 0;  ///< The constant, or which operand.
};
/// An operand is null unless it is constant.
Shortcut find_shortcut(Op op, const std::array<const Word*, 3>& constants);

/// Folds where it can, and then allocates nothing.
Plane operation(Op op, const Plane& a, const Plane& b = {}, const Plane& c = {});

template <class T>
Field<T> from_plane(Plane plane) {
  Field<T> result;
  result.planes[0] = std::move(plane);
  return result;
}

/// field::call, plane by plane.
std::vector<Plane> call_planes(const std::shared_ptr<const Kernel>& kernel, std::vector<Plane> inputs,
                               const std::vector<Type>& outputs);

/// field::checked for one plane. `report` takes `fails` and `detail`, and has no outputs.
Plane checked_plane(const std::shared_ptr<const Kernel>& report, const Plane& value, const Plane& fails,
                    const Plane& detail);

/// One of our own kernels, which has no state, at most eight inputs and no strings.
class Routine final : public Kernel {
 public:
  constexpr explicit Routine(void (*function)(const Chunk&)) : function_(function) {}
  void run(const Chunk& chunk) const override { function_(chunk); }

  /// Constants fold without allocating. The routine must be static.
  AnyField operator()(Type result, std::initializer_list<Plane> inputs) const;

 private:
  void (*function_)(const Chunk&);
};

}  // namespace scree::field
