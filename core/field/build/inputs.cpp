#include "core/field/build/inputs.hpp"

#include "core/base/error.hpp"
#include "core/field/build/walk.hpp"

namespace scree::field {
namespace {

using Kind = Expression::Kind;

/// Rebuilds the expressions that read one attribute, and shares the rest.
class Substitution {
 public:
  Substitution(std::string_view name, const AnyField& replacement) : name_(name), replacement_(replacement) {}

  Plane of(const Plane& root) {
    walk_.from(root, [](const Expression&) { return true; }, [&](const Expression& e) { return visit(e); });
    return result(root);
  }

 private:
  static constexpr Id unchanged = no_id - 1;

  bool changed(const Plane& plane) const {
    return plane.expression && walk_[plane.expression.get()] != unchanged;
  }
  Plane result(const Plane& plane) const {
    return changed(plane) ? planes_[walk_[plane.expression.get()]] : plane;
  }
  Id add(Plane plane) {
    planes_.push_back(std::move(plane));
    return planes_.size() - 1;
  }

  Id visit(const Expression& e) {
    if (e.kind == Kind::Attribute && e.text == name_ && widens_to(replacement_.type, e.type)) {
      return add(widen(replacement_, e.type).planes[e.plane]);
    }
    const auto operands = e.operands();
    if (std::none_of(operands.begin(), operands.end(), [&](const Plane& p) { return changed(p); })) {
      return unchanged;
    }
    if (e.kind == Kind::Output) return walk_[operands[0].expression.get()] + e.plane;
    std::vector<Plane> now;
    for (const Plane& operand : operands) now.push_back(result(operand));
    if (e.kind == Kind::Call) {
      const Id first = planes_.size();
      for (Plane& output : call_planes(e.kernel, std::move(now), e.output_types)) add(std::move(output));
      return first;
    }
    now.resize(3);
    if (e.kind == Kind::Operation) return add(operation(e.op, now[0], now[1], now[2]));
    if (e.kind == Kind::Checked) return add(checked_plane(e.kernel, now[0], now[1], now[2]));
    auto copy = std::make_shared<Expression>(e);
    return add(operands.size() == 1 ? finish(std::move(copy), {now[0]})
                                    : finish(std::move(copy), {now[0], now[1]}));
  }

  std::string_view name_;
  const AnyField& replacement_;
  Walk walk_;
  std::vector<Plane> planes_;
};

}  // namespace

Field<int32_t> index() { return from_plane<int32_t>(finish(std::make_shared<Expression>(Kind::Index))); }

AnyField attribute(std::string_view name, Type type) {
  AnyField result(type, {});
  for (int p = 0; p < plane_count(type); ++p) {
    auto expression = std::make_shared<Expression>(Kind::Attribute);
    expression->text = name;
    expression->type = type;
    expression->plane = p;
    result.planes[p].expression = std::move(expression);
  }
  return result;
}

AnyField at_end(const Builtin& end, const AnyField& field) {
  const Plane point = attribute(end.name, Type::Int).planes[0];
  AnyField result = field;
  for (int p = 0; p < plane_count(field.type); ++p) {
    if (field.planes[p].expression && field.planes[p].expression->per_pair) {
      fail("at_{} cannot read `other`", end.name);
    }
    result.planes[p] = finish(std::make_shared<Expression>(Kind::AtPoint), {field.planes[p], point});
  }
  if (field.type == Type::Rotation) {
    result.planes[3] = operation(Op::Select, operation(Op::LessInt, point, {}),
                                 {nullptr, zero_of(Type::Rotation)[3]}, result.planes[3]);
  }
  return result;
}

AnyField substitute(const AnyField& field, std::string_view attribute_name, const AnyField& replacement) {
  Substitution substitution(attribute_name, replacement);
  AnyField result = field;
  for (int p = 0; p < plane_count(field.type); ++p) result.planes[p] = substitution.of(field.planes[p]);
  return result;
}

}  // namespace scree::field
