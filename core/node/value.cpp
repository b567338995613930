#include "core/node/value.hpp"

#include "core/base/ownership.hpp"

namespace scree {
namespace {

template <class T>
const T& held_or_empty(const std::shared_ptr<void>& held) {
  static const T empty{};
  return held ? *static_cast<const T*>(held.get()) : empty;
}

}  // namespace

Value::Value(std::string text) : held_(std::make_shared<std::string>(std::move(text))), type_(Type::String) {}

Value::Value(Path path) : Value(std::move(path.text)) { type_ = Type::Path; }

Value::Value(const Transform& transform)
    : held_(std::make_shared<Transform>(transform)), type_(Type::Transform) {}

Value::Value(Geometry geometry)
    : held_(std::make_shared<Geometry>(std::move(geometry))), type_(Type::Geometry) {}

Value::Value(const AnyField& field) : type_(field.type) {
  if (field.type == Type::String) {
    if (std::optional<std::string> text = field.constant_text()) {
      held_ = std::make_shared<std::string>(std::move(*text));
      return;
    }
  } else if (const std::optional<Words> constant = field.constant_words()) {
    words = *constant;
    return;
  }
  held_ = std::make_shared<AnyField>(field);
  is_field_ = true;
}

Value::Value(Type type, ObjectPtr object)
    : held_(std::const_pointer_cast<Object>(std::move(object))), type_(type) {}

Value Value::zero(Type type) { return {type, zero_of(type)}; }

AnyField Value::field() const {
  if (is_field_) return held_or_empty<AnyField>(held_);
  return type_ == Type::String ? AnyField(text()) : AnyField(type_, words);
}

const std::string& Value::text() const { return held_or_empty<std::string>(held_); }

const Transform& Value::transform() const { return held_or_empty<Transform>(held_); }

const Geometry& Value::geometry() const { return held_or_empty<Geometry>(held_); }

Geometry& Value::edit_geometry() {
  if (!is_sole_owner(held_)) held_ = std::make_shared<Geometry>(geometry());
  return *static_cast<Geometry*>(held_.get());
}

ObjectPtr Value::object() const { return std::static_pointer_cast<const Object>(held_); }

Value widen(const Value& value, Type type) {
  if (value.type() == type) return value;
  if (value.is_field()) return widen(value.field(), type);
  return {type, widen(value.words, value.type(), type)};
}

}  // namespace scree
