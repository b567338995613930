#include "nodes/forces/force_field.hpp"

#include <algorithm>

#include "core/field/build/checked.hpp"
#include "core/field/build/kernel.hpp"

namespace scree::forces {
namespace {

using field::component;

/// Gives a direction of unit length, and its fault.
class UnitAxis final : public field::Kernel {
 public:
  enum Fault : uint8_t { None, Zero, NotFinite };

  static std::pair<Vector, Fault> of(Vector axis) {
    const double size =
        std::sqrt(double(axis.x) * axis.x + double(axis.y) * axis.y + double(axis.z) * axis.z);
    if (size == 0 || !std::isfinite(size)) return {{0, 0, 1}, size == 0 ? Zero : NotFinite};
    return {{float(axis.x / size), float(axis.y / size), float(axis.z / size)}, None};
  }

  void run(const field::Chunk& chunk) const override {
    for (size_t i = 0; i < chunk.size; ++i) {
      const auto [unit, fault] = of({chunk.in(0)[i], chunk.in(1)[i], chunk.in(2)[i]});
      for (int a = 0; a < 3; ++a) chunk.out(a)[i] = unit[a];
      chunk.out<Word>(3)[i] = fault != None ? 1 : 0;
      chunk.out<int32_t>(4)[i] = fault;
    }
  }
};

/// `condition`, unless the bound is negative.
BoolField unless_negative(const FloatField& bound, const BoolField& condition) {
  if (const std::optional<float> known = bound.constant()) return *known < 0 ? BoolField(true) : condition;
  return bound < 0.0F || condition;
}

FloatField minus(const FloatField& a, const FloatField& b) {
  return is_zero(b) ? a : is_zero(a) ? -b : a - b;
}

}  // namespace

bool is_zero(const FloatField& value) { return value.constant() == 0.0F; }

FloatField times(const FloatField& a, const FloatField& b) {
  if (is_zero(a) || is_zero(b)) return 0.0F;
  return a.constant() == 1.0F ? b : b.constant() == 1.0F ? a : a * b;
}

FloatField plus(const FloatField& a, const FloatField& b) { return is_zero(a) ? b : is_zero(b) ? a : a + b; }

VectorField times(const VectorField& a, const FloatField& b) {
  return field::vec(times(component(a, 0), b), times(component(a, 1), b), times(component(a, 2), b));
}

VectorField plus(const VectorField& a, const VectorField& b) {
  const auto sum = [&](int i) { return plus(component(a, i), component(b, i)); };
  return field::vec(sum(0), sum(1), sum(2));
}

FloatField dot_product(const VectorField& a, const VectorField& b) {
  const auto term = [&](int i) { return times(component(a, i), component(b, i)); };
  return plus(plus(term(0), term(1)), term(2));
}

VectorField cross_product(const VectorField& a, const VectorField& b) {
  const auto minor = [&](int i, int j) {
    return minus(times(component(a, i), component(b, j)), times(component(a, j), component(b, i)));
  };
  return field::vec(minor(1, 2), minor(2, 0), minor(0, 1));
}

VectorField only_where(const BoolField& condition, const VectorField& vector) {
  if (const std::optional<bool> known = condition.constant()) return *known ? vector : Vector{};
  const auto masked = [&](int i) {
    const FloatField value = component(vector, i);
    return is_zero(value) ? value : field::select(condition, value, 0.0F);
  };
  return field::vec(masked(0), masked(1), masked(2));
}

void ForceField::run(Call& call) const {
  const BoolField enabled = call.get(enabled_);
  if (enabled.constant() == false) return call.set(force_, Vector{});
  const VectorField origin = call.has(transform_) ? call.get(transform_).translation : call.get(position_);
  const VectorField offset = plus(field::attribute<Vector>(builtin::position), -origin);
  call.set(force_, only_where(enabled, force_at(call, offset)));
}

VectorField ForceField::to_world(const Call& call, const VectorField& vector) const {
  return call.has(transform_) ? RotationField(call.get(transform_).rotation) * vector : vector;
}

VectorField ForceField::to_own_axes(const Call& call, const VectorField& vector) const {
  return call.has(transform_) ? RotationField(inverse(call.get(transform_).rotation)) * vector : vector;
}

VectorField ForceField::axis_of(const Call& call, const Input<VectorField>& socket) const {
  const VectorField given = call.get(socket);
  // The node is named because an axis that is a field is checked where it is evaluated.
  const auto report = [label = fmt::format("{} of {}", inputs[socket.index].name, name)](int32_t fault) {
    throw Error(fmt::format("the {} is {}", label, fault == UnitAxis::Zero ? "zero" : "not finite"),
                "give it a direction, such as [0, 0, 1]");
  };
  if (const std::optional<Vector> known = given.constant()) {
    const auto [unit, fault] = UnitAxis::of(*known);
    if (fault != UnitAxis::None) report(fault);
    return to_world(call, unit);
  }
  const std::vector<AnyField> found =
      field::call(std::make_shared<UnitAxis>(), {given}, {Type::Vector, Type::Bool, Type::Int});
  return to_world(call,
                  VectorField(field::checked(found[0], BoolField(found[1]), IntField(found[2]), report)));
}

VectorField RangedField::force_at(const Call& call, const VectorField& offset) const {
  const auto [force, from_shape] = push_at(call, offset);
  const FloatField distance = call.get(range_from_) == RangeFrom::Shape ? from_shape : field::length(offset);
  const FloatField nearest = call.get(min_range_), farthest = call.get(max_range_);
  return only_where(
      unless_negative(nearest, distance >= nearest) && unless_negative(farthest, distance <= farthest),
      force);
}

}  // namespace scree::forces
