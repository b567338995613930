#include "core/io/readers/gltf_json.hpp"

#include <nlohmann/json.hpp>

#include "core/base/buffer.hpp"

namespace scree::io {
namespace {

constexpr int max_nesting = 256;

/// About what the parsed document will take, which is far more than its text if that is all small values.
size_t tree_bytes(std::string_view json) {
  constexpr size_t bytes_per_value = 32, bytes_per_key = 64;
  size_t bytes = 2 * json.size();
  int depth = 0;
  bool in_string = false;
  for (size_t i = 0; i < json.size(); ++i) {
    const char c = json[i];
    if (c == '"') in_string = !in_string;
    if (in_string) {
      if (c == '\\') ++i;
    } else if (c == ']' || c == '}') {
      depth = std::max(depth - 1, 0);
    } else if (c == '[' || c == '{' || c == ',' || c == ':') {
      bytes += c == ',' ? bytes_per_value : bytes_per_key;
      if ((c == '[' || c == '{') && ++depth > max_nesting)
        fail("byte {} of its JSON: it nests deeper than the limit of {}", i, max_nesting);
    }
  }
  return bytes;
}

}  // namespace

JsonValue JsonValue::parse(std::string_view text) {
  require_memory(tree_bytes(text));
  try {
    auto document = std::make_shared<const nlohmann::json>(nlohmann::json::parse(text));
    JsonValue root(document.get(), "");
    root.document_ = std::move(document);
    return root;
  } catch (const nlohmann::json::exception& error) {
    // The library's message starts with a code, and ends with all of the token that it was reading.
    std::string_view problem = error.what();
    problem.remove_prefix(problem.find("] ") + 2);
    throw MalformedGltf(fmt::format("it is not valid glTF: {}",
                                    problem.substr(0, problem.find("; last read")).substr(0, 300)));
  }
}

JsonValue::Kind JsonValue::kind() const {
  if (value_ == nullptr || value_->is_null()) return Kind::Absent;
  if (value_->is_boolean()) return Kind::Bool;
  if (value_->is_number()) return value_->is_number_float() ? Kind::Real : Kind::Integer;
  if (value_->is_string()) return Kind::Text;
  return value_->is_array() ? Kind::List : Kind::Object;
}

void JsonValue::fail(const std::string& message) const { throw MalformedGltf(place_ + ' ' + message); }

void JsonValue::expected(std::string_view what) const {
  fail(*this ? fmt::format("is not {}", what) : "is missing");
}

JsonValue JsonValue::member(std::string_view key) const {
  const nlohmann::json* found = nullptr;
  if (kind() == Kind::Object) {
    if (const auto entry = value_->find(key); entry != value_->end()) found = &*entry;
  }
  return {found, place_.empty() ? std::string(key) : place_ + '.' + std::string(key)};
}

std::vector<std::string> JsonValue::keys() const {
  std::vector<std::string> names;
  if (kind() != Kind::Object) return names;
  for (const auto& entry : value_->items()) names.push_back(entry.key());
  return names;
}

size_t JsonValue::size() const {
  if (*this && kind() != Kind::List) expected("a list");
  return *this ? value_->size() : 0;
}

JsonValue JsonValue::item(size_t index) const {
  return {index < size() ? &(*value_)[index] : nullptr, fmt::format("{}[{}]", place_, index)};
}

std::vector<JsonValue> JsonValue::items() const {
  std::vector<JsonValue> values;
  for (size_t i = 0; i < size(); ++i) values.push_back(item(i));
  return values;
}

double JsonValue::number(std::optional<double> fallback) const {
  if (!*this && fallback) return *fallback;
  if (!is_number()) expected("a number");
  return value_->get<double>();
}

size_t JsonValue::whole(std::optional<size_t> fallback) const {
  if (!*this && fallback) return *fallback;
  const double value = number();
  if (!(value >= 0 && value <= 0x1p53) || value != std::trunc(value))
    fail(fmt::format("is {}, where it must be a whole number from 0 to 2^53", value));
  return size_t(value);
}

std::optional<size_t> JsonValue::index() const {
  return number(-1) == -1 ? std::nullopt : std::optional(whole());
}

bool JsonValue::flag(bool fallback) const {
  if (is_number()) return number() != 0;
  if (*this && kind() != Kind::Bool) expected("true or false");
  return *this ? value_->get<bool>() : fallback;
}

std::string_view JsonValue::text(std::optional<std::string_view> fallback) const {
  if (!*this && fallback) return *fallback;
  if (kind() != Kind::Text) expected("text");
  return value_->get_ref<const std::string&>();
}

std::string JsonValue::name() const {
  const JsonValue value = member("name");
  return std::string(value.kind() == Kind::Text ? value.text() : "");
}

}  // namespace scree::io
