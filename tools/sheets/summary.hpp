// A value as a line or two for people.
#pragma once

#include <string>

#include "core/node/value.hpp"

namespace scree {

/// The shortest text that reads back as the same value. The type is a bool, an int or a float.
std::string number_text(Type type, Word word);
/// The type of each of a plain type's planes.
constexpr Type plane_type(Type type) { return has_float_planes(type) ? Type::Float : type; }

using NumberWriter = std::string (*)(Type, Word);
/// A number, or a list of them in brackets.
std::string plain_text(Type type, const Words& words, NumberWriter number = number_text);
std::string transform_text(const Transform& transform, NumberWriter number = number_text);

std::string summary_of(const Value& value);

}  // namespace scree
