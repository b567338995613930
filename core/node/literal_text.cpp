#include "core/node/literal_text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace scree {

std::string literal_text(Type type, const Words& words) {
  if (type == Type::Bool) return words[0] != 0 ? "true" : "false";
  if (type == Type::Int) return fmt::format("{}", from_words<int32_t>(words));
  std::string text;
  for (int p = 0; p < plane_count(type); ++p) {
    const auto number = std::bit_cast<float>(words[p]);
    text += p > 0 ? ", " : "";
    text += std::isnan(number) ? "nan" : fmt::format("{}", number);  // A NaN's sign differs among CPUs.
  }
  return type == Type::Float ? text : "[" + text + "]";
}

}  // namespace scree
