#include "core/field/field.hpp"

#include "core/field/build/expression.hpp"

namespace scree {

using field::Expression;

AnyField::AnyField(const std::string& text) : type(Type::String) {
  if (text.empty()) return;
  auto expression = std::make_shared<Expression>(Expression::Kind::Text);
  expression->text = text;
  planes[0].expression = std::move(expression);
}

std::optional<Words> AnyField::constant_words() const {
  Words words{};
  for (int p = 0; p < plane_count(type); ++p) {
    if (planes[p].expression) return std::nullopt;
    words[p] = planes[p].constant;
  }
  return words;
}

std::optional<std::string> AnyField::constant_text() const {
  const Expression* expression = planes[0].expression.get();
  if (expression == nullptr) return std::string();
  return expression->kind == Expression::Kind::Text ? std::optional(expression->text) : std::nullopt;
}

AnyField widen(const AnyField& field, Type type) {
  AnyField result = field;
  result.type = type;
  if (field.type == type || type == Type::Int) return result;
  if (field.type != Type::Float) result.planes[0] = field::operation(field::Op::IntToFloat, field.planes[0]);
  if (type == Type::Vector) result.planes[1] = result.planes[2] = result.planes[0];
  return result;
}

}  // namespace scree
