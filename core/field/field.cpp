#include "core/field/field.hpp"

namespace scree {

std::optional<Words> AnyField::constant_words() const {
  Words words{};
  for (int p = 0; p < plane_count(type); ++p) {
    if (planes[p].expression) return std::nullopt;
    words[p] = planes[p].constant;
  }
  return words;
}

}  // namespace scree
