// Expressions, parsed to postfix order: a flat list needs no recursion however long it is.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/geometry/type.hpp"
#include "runtime/document/yaml.hpp"

namespace scree {

struct Term {
  enum class Kind : uint8_t {
    Literal,    ///< `type` and `words`.
    Text,       ///< `name` is the text.
    Name,       ///< time, index, position...
    Attribute,  ///< f@name, with its `type`.
    Link,       ///< $name
    Member,     ///< .name of the term before.
    Call,       ///< A function or an operator on the last `count` values.
    Apply,      ///< $name(...) on the last `count` values.
  };

  Kind kind;
  Place place;
  std::string name;
  Type type = Type::Float;
  Words words{};
  uint32_t count = 0;
};

using Expression = std::vector<Term>;

/// Empty, after reporting why, if the text is no expression.
Expression parse_expression(const Yaml& scalar, Report& report);

/// Text on a string socket: a link, or else literal text with `${...}` filled in and `$$` for a dollar.
Expression parse_template(const Yaml& scalar, Report& report);

/// The bool, int or float that the text spells in YAML 1.2, as a Literal term.
std::optional<Term> parse_literal(std::string_view text);

/// The key `name(a, b)`, which defines a function. Its parts point into the text.
struct Signature {
  std::string_view name;
  std::vector<std::string_view> parameters;
};
std::optional<Signature> parse_signature(std::string_view text);

/// The length of the name that the text starts with: letters of any script, digits and underscores.
size_t name_length(std::string_view text);
inline bool is_name(std::string_view text) { return !text.empty() && name_length(text) == text.size(); }

}  // namespace scree
