#include "tools/view/scene/look.hpp"

#include <nlohmann/json.hpp>

#include "core/base/error.hpp"

namespace scree::view {
namespace {

using Json = nlohmann::json;

float number_within(const Json& value, std::string_view key, float least, float most) {
  if (!value.is_number() || !(value >= least && value <= most))
    fail("the look's '{}' must be a number from {} to {}", key, least, most);
  return value.get<float>();
}

bool truth_of(const Json& value, std::string_view key) {
  if (!value.is_boolean()) fail("the look's '{}' must be true or false", key);
  return value.get<bool>();
}

}  // namespace

Look Look::parse(std::string_view text) {
  const Json json = text.empty() ? Json::object() : Json::parse(text, nullptr, false);
  if (!json.is_object()) fail("the look must be a JSON object");
  Look look;
  for (const auto& [key, value] : json.items()) {
    if (value.is_null()) continue;
    if (key == "color_by") {
      if (!value.is_string()) fail("the look's 'color_by' must be an attribute's name");
      look.color_by = value;
    } else if (key == "range") {
      if (!value.is_array() || value.size() != 2) fail("the look's 'range' must be two numbers");
      look.range = {number_within(value[0], key, -1e38F, 1e38F), number_within(value[1], key, -1e38F, 1e38F)};
    } else if (key == "refit") {
      look.refit = number_within(value, key, 0, 1e38F);
    } else if (key == "shapes") {
      look.shapes = truth_of(value, key);
    } else if (key == "on_elements") {
      look.on_elements = truth_of(value, key);
    } else if (key == "axis") {
      if (value != "x" && value != "y" && value != "z") fail("the look's 'axis' must be x, y or z");
      look.axis = value.get<std::string>()[0] - 'x';
    } else if (key == "offset") {
      look.offset = number_within(value, key, 0, 1);
    } else if (key == "reach") {
      look.reach = number_within(value, key, 1e-3F, 1e3F);
    }
  }
  return look;
}

}  // namespace scree::view
