// Lines, words and numbers of text files, and the values of binary ones.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <optional>
#include <string>
#include <string_view>
#include "core/base/text.hpp"

namespace scree::io {

/// Lines end with LF, CRLF or CR.
class Lines {
 public:
  explicit Lines(std::string_view text) : rest_(text) {}

  /// False at the end. Checks for cancellation now and then.
  bool next(std::string_view& line);
  /// Of the line last given, from 1.
  size_t number() const { return number_; }
  std::string_view rest() const { return rest_; }

  /// Raises an Error that starts with the line's number.
  [[noreturn]] void fail(const std::string& message, const std::string& hint = {}) const;
  /// Takes a word from `line`, which must be a number. Where commas separate nothing, one is a decimal mark.
  double take_number(std::string_view& line) const;

 private:
  std::string_view rest_;
  size_t number_ = 0;
};

/// Without the spaces at its ends, no-break spaces among them.
std::string_view trim(std::string_view text);
/// Removes the first word from the text. Empty if there is none.
std::string_view take_word(std::string_view& text);
/// The text in quotes for a message: shortened, and without control characters.
std::string excerpt(std::string_view text);

/// Nothing unless the whole text is one.
std::optional<double> parse_number(std::string_view text);
std::optional<int64_t> parse_integer(std::string_view text);

static_assert(std::endian::native == std::endian::little);

template <class T>
T load(const char* bytes, bool big_endian = false) {
  std::array<char, sizeof(T)> copy;
  std::memcpy(copy.data(), bytes, sizeof(T));
  if (big_endian) std::reverse(copy.begin(), copy.end());
  return std::bit_cast<T>(copy);
}

enum class Scalar : uint8_t { Int8, Uint8, Int16, Uint16, Int32, Uint32, Float32, Float64, Int64, Uint64 };

inline bool is_whole(Scalar scalar) { return scalar != Scalar::Float32 && scalar != Scalar::Float64; }

/// Calls `visitor` with a zero of the scalar's C++ type.
template <class Visitor>
auto visit_scalar(Scalar scalar, Visitor visitor) {
  switch (scalar) {
    case Scalar::Int8: return visitor(int8_t{});
    case Scalar::Uint8: return visitor(uint8_t{});
    case Scalar::Int16: return visitor(int16_t{});
    case Scalar::Uint16: return visitor(uint16_t{});
    case Scalar::Int32: return visitor(int32_t{});
    case Scalar::Uint32: return visitor(uint32_t{});
    case Scalar::Float32: return visitor(float{});
    case Scalar::Int64: return visitor(int64_t{});
    case Scalar::Uint64: return visitor(uint64_t{});
    default: return visitor(double{});
  }
}
inline size_t size_of(Scalar scalar) {
  return visit_scalar(scalar, [](auto zero) { return sizeof zero; });
}

}  // namespace scree::io
