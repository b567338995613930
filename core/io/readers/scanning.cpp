#include "core/io/readers/scanning.hpp"

#include <fast_float/fast_float.h>

#include <charconv>
#include <cmath>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/base/text.hpp"

namespace scree::io {
namespace {

/// The bytes of the space that starts the text, or 0. Old editors end a file with Ctrl-Z, and files that
/// were joined have byte-order marks inside.
size_t space_length(std::string_view text) {
  const auto first = static_cast<uint8_t>(text[0]);
  if (first < 0x80) return first == ' ' || (first >= '\t' && first <= '\r') || first == 0x1A ? 1 : 0;
  if (text.starts_with("\u00A0")) return 2;
  return text.starts_with("\uFEFF") || text.starts_with("\u200B") || text.starts_with("\u3000") ? 3 : 0;
}

std::string_view skip_spaces(std::string_view text) {
  while (!text.empty() && space_length(text) > 0) text.remove_prefix(space_length(text));
  return text;
}

std::string_view without_plus(std::string_view text) {
  return text.size() > 1 && text[0] == '+' && text[1] != '-' ? text.substr(1) : text;
}

/// As older Microsoft C prints what is not finite (-1.#IND00), and Fortran a double (1.5D+03).
std::optional<double> parse_dated_number(std::string_view text) {
  const size_t point = text.find('.');
  if (point == std::string_view::npos) return std::nullopt;
  const std::string_view whole = text.substr(0, point), rest = text.substr(point + 1);
  if (whole == "1" || whole == "-1") {
    if (rest.starts_with("#INF")) return whole == "1" ? HUGE_VAL : -HUGE_VAL;
    if (rest.starts_with("#IND") || rest.starts_with("#QNAN") || rest.starts_with("#SNAN")) return NAN;
  }
  const size_t mark = std::min(text.find("D+", point), text.find("D-", point));
  if (mark == std::string_view::npos) return std::nullopt;
  return parse_number(std::string(text).replace(mark, 1, "e"));
}

}  // namespace

bool Lines::next(std::string_view& line) {
  if (rest_.empty()) return false;
  if (++number_ % 16384 == 0) check_canceled();
  size_t end = 0;
  while (end < rest_.size() && rest_[end] != '\n' && rest_[end] != '\r') ++end;
  line = rest_.substr(0, end);
  rest_.remove_prefix(end);
  if (rest_.starts_with('\r')) rest_.remove_prefix(1);
  if (rest_.starts_with('\n')) rest_.remove_prefix(1);
  return true;
}

void Lines::fail(const std::string& message, const std::string& hint) const {
  throw Error(fmt::format("line {}: {}", number_, message), hint);
}

double Lines::take_number(std::string_view& line) const {
  const std::string_view word = take_word(line);
  if (word.empty()) fail("a number is missing", rest_.empty() ? "the file may have been cut short" : "");
  if (const auto number = parse_number(word)) return *number;
  std::string with_point(word);
  std::ranges::replace(with_point, ',', '.');
  const auto number = word.ends_with(',') ? std::nullopt : parse_number(with_point);
  if (!number) fail(excerpt(word) + " is not a number");
  return *number;
}

std::string_view trim(std::string_view text) {
  text = skip_spaces(text);
  for (size_t length = 1; length <= std::min<size_t>(3, text.size()); ++length) {
    if (space_length(text.substr(text.size() - length)) == length)
      text.remove_suffix(std::exchange(length, 0));
  }
  return text;
}

std::string_view take_word(std::string_view& text) {
  text = skip_spaces(text);
  size_t end = 0;
  while (end < text.size() && space_length(text.substr(end)) == 0) ++end;
  const std::string_view word = text.substr(0, end);
  text.remove_prefix(end);
  return word;
}

std::string excerpt(std::string_view text) {
  size_t end = std::min<size_t>(text.size(), 40);
  while (end > 0 && end < text.size() && continues_character(text[end])) --end;
  std::string shown(text.substr(0, end));
  std::ranges::replace_if(shown, [](char c) { return static_cast<uint8_t>(c) < 0x20; }, '?');
  return "'" + shown + (end < text.size() ? "...'" : "'");
}

std::optional<double> parse_number(std::string_view text) {
  text = without_plus(text);
  double value = 0;
  const auto [end, problem] = fast_float::from_chars(text.data(), text.data() + text.size(), value);
  if (problem != std::errc()) return std::nullopt;
  return end == text.data() + text.size() ? value
         : text.size() < 40               ? parse_dated_number(text)
                                          : std::nullopt;
}

std::optional<int64_t> parse_integer(std::string_view text) {
  text = without_plus(text);
  int64_t value = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), value);
  return problem == std::errc() && end == text.data() + text.size() ? std::optional(value) : std::nullopt;
}

}  // namespace scree::io
