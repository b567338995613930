// A glTF's JSON, read with checks whose messages say where in the document the fault is.
#pragma once

#include <array>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <vector>

#include "core/base/error.hpp"

namespace scree::io {

/// The document says something that glTF does not allow. A limit of the run is another Error.
class MalformedGltf : public Error {
 public:
  using Error::Error;
};

/// A value, or the lack of one. Null counts as absent, and what is absent has no members or items.
class JsonValue {
 public:
  enum class Kind : uint8_t { Absent, Bool, Integer, Real, Text, List, Object };

  JsonValue() = default;
  /// Owns the document, which the values taken from it must not outlive.
  static JsonValue parse(std::string_view text);

  Kind kind() const;
  bool is_number() const { return kind() == Kind::Integer || kind() == Kind::Real; }
  explicit operator bool() const { return kind() != Kind::Absent; }
  /// Such as `accessors[2].count`.
  const std::string& place() const { return place_; }
  /// Throws MalformedGltf, with the place before the message.
  [[noreturn]] void fail(const std::string& message) const;

  JsonValue member(std::string_view key) const;
  JsonValue extension(std::string_view name) const { return member("extensions").member(name); }
  /// Sorted. Empty for what is not an object.
  std::vector<std::string> keys() const;
  size_t size() const;
  JsonValue item(size_t index) const;
  std::vector<JsonValue> items() const;

  /// Each is an error if the value is of another kind, or is absent and has no fallback. A whole number may
  /// be written as 36.0 or 3.6e1.
  size_t whole(std::optional<size_t> fallback = {}) const;
  double number(std::optional<double> fallback = {}) const;
  bool flag(bool fallback) const;
  std::string_view text(std::optional<std::string_view> fallback = {}) const;
  /// Nothing if it is absent or -1, which some exporters write for that.
  std::optional<size_t> index() const;
  /// The member `name`, if that is text.
  std::string name() const;

  template <size_t count>
  std::array<double, count> numbers(std::array<double, count> values) const {
    if (size() != 0 && size() != count) fail(fmt::format("has {} numbers, where it needs {}", size(), count));
    for (size_t i = 0; i < size(); ++i) values[i] = item(i).number();
    return values;
  }

 private:
  JsonValue(const nlohmann::json* value, std::string place) : value_(value), place_(std::move(place)) {}
  [[noreturn]] void expected(std::string_view what) const;

  const nlohmann::json* value_ = nullptr;
  std::string place_;
  std::shared_ptr<const nlohmann::json> document_;
};

}  // namespace scree::io
