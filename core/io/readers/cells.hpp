// The rows, cells and numbers of a table as spreadsheets save it.
#pragma once

#include <deque>
#include <vector>

#include "core/io/readers/scanning.hpp"

namespace scree::io {

/// Splits text into rows of trimmed cells. Quotes work as in RFC 4180.
class Rows {
 public:
  /// A space as the separator stands for any run of spaces and tabs.
  Rows(std::string_view text, char separator) : lines_(text), separator_(separator) {}

  /// Moves to the next row that has anything in it. Its cells stay valid until the next call.
  bool next();
  const std::vector<std::string_view>& cells() const { return cells_; }
  /// Whether the row starts with `#` or `//`, and not with a spreadsheet's error. Its cells are then those
  /// after the mark.
  bool is_comment() const { return is_comment_; }
  /// Whether a quote was still open at the end of the text.
  bool is_unclosed() const { return is_unclosed_; }
  /// The row's first line, as it is in the file.
  std::string_view line() const { return line_; }
  const Lines& lines() const { return lines_; }
  char separator() const { return separator_; }

 private:
  void split(std::string_view line);
  std::string_view take_quoted(std::string_view& line);

  Lines lines_;
  char separator_;
  std::string_view line_;
  bool is_comment_ = false, is_unclosed_ = false;
  std::vector<std::string_view> cells_;
  std::deque<std::string> unquoted_;
};

/// What a spreadsheet shows for a formula that failed: `#N/A`, `#DIV/0!` and their like, in any language.
bool is_spreadsheet_error(std::string_view text);

/// What a cell holds, as far as the cell alone tells.
struct Cell {
  explicit Cell(std::string_view text);

  enum class Kind : uint8_t { Missing, Bool, Whole, Real, Text };
  /// The mark in a number: `1.234` and `1,234` may each have a decimal mark or group thousands.
  enum class Mark : uint8_t { None, Point, Comma, PointOrGroup, CommaOrGroup };

  bool is_number() const { return kind == Kind::Whole || kind == Kind::Real; }

  Kind kind = Kind::Text;
  Mark mark = Mark::None;
  /// Where the mark is in doubt, this takes it as a decimal mark.
  double value = 0;
};

/// Whether text is written after an apostrophe, lest a spreadsheet take it for a formula. Text that only
/// looks guarded gets one too, so that reading can always take one off.
inline bool needs_guard(std::string_view text) {
  const size_t first = text.find_first_not_of("' ");
  return first < text.size() && std::string_view("=+-@\t\r\n").find(text[first]) != std::string_view::npos;
}

}  // namespace scree::io
