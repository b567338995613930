#include "core/io/readers/cells.hpp"

namespace scree::io {
namespace {

bool is_digit(char c) { return c >= '0' && c <= '9'; }

/// Whether the text is digits in groups of three, such as 12,345,678, with this mark between them.
bool is_grouped(std::string_view text, char mark) {
  if (text.starts_with('-') || text.starts_with('+')) text.remove_prefix(1);
  if (text.size() < 5 || text.size() % 4 == 0 || text[0] == '0') return false;
  for (size_t i = 0; i < text.size(); ++i) {
    if ((text.size() - i) % 4 == 0 ? text[i] != mark : !is_digit(text[i])) return false;
  }
  return true;
}

/// With ASCII in place of the signs and spaces that typography puts in numbers.
std::string plain_spelling(std::string_view text) {
  constexpr std::pair<std::string_view, char> replacements[] = {
      {"\u2212", '-'}, {"\u2013", '-'}, {"\u00A0", ' '}, {"\u202F", ' '}, {"\u2009", ' '}, {"\u2019", '\''}};
  std::string plain;
  while (!text.empty()) {
    // Full-width signs and digits, from U+FF0B to U+FF19, are in ASCII's order.
    if (text.size() >= 3 && text.substr(0, 3) >= "\uFF0B" && text.substr(0, 3) <= "\uFF19") {
      plain += char(static_cast<uint8_t>(text[2]) - 0x60);
      text.remove_prefix(3);
      continue;
    }
    const auto* found =
        std::ranges::find_if(replacements, [&](auto each) { return text.starts_with(each.first); });
    plain += found != std::end(replacements) ? found->second : text[0];
    text.remove_prefix(found != std::end(replacements) ? found->first.size() : 1);
  }
  return plain;
}

/// Reads the number with this decimal mark, and any other mark between thousands.
std::optional<double> parse_local(std::string text, char decimal_mark) {
  const size_t whole_length = std::min(text.find(decimal_mark), text.size());
  if (whole_length + 1 == text.size()) return std::nullopt;
  if (whole_length < text.size()) text[whole_length] = '.';
  std::string whole = text.substr(0, whole_length);
  for (const char mark : {',', '.', ' ', '\''}) {
    if (is_grouped(whole, mark)) std::erase(whole, mark);
  }
  if (whole.find('.') != std::string::npos) return std::nullopt;
  return parse_number(whole + text.substr(whole_length));
}

/// Those of Excel and Sheets in English, and the translations of #N/A, which have no mark at their end.
bool is_common_error(std::string_view text) {
  constexpr std::string_view errors[] = {"#N/A",    "#DIV/0!",   "#REF!",   "#VALUE!",       "#NAME?",
                                         "#NUM!",   "#NULL!",    "#SPILL!", "#CALC!",        "#ERROR!",
                                         "#FIELD!", "#BLOCKED!", "#BUSY!",  "#GETTING_DATA", "#NV",
                                         "#N/D",    "#N/B",      "#I/T",    "#YOK",          "#Н/Д"};
  return std::ranges::count(errors, text) > 0;
}

/// A comment may shout too, as in `#NOTE! heights are in feet`, so a rarer error counts only before a
/// separator that is no space.
bool starts_with_error(std::string_view line, char separator) {
  if (separator == ' ') return is_common_error(take_word(line));
  const size_t end = line.find(separator);
  const std::string_view first = trim(line.substr(0, end));
  return is_common_error(first) || (end != std::string_view::npos && is_spreadsheet_error(first));
}

}  // namespace

bool is_spreadsheet_error(std::string_view text) {
  if (text.starts_with("Err:")) return text.size() == 7 && parse_integer(text.substr(4));
  if (!text.starts_with('#') || text.size() < 4 || text.size() > 32) return false;
  const bool is_shouted =
      std::ranges::none_of(text, [](char c) { return c == ' ' || (c >= 'a' && c <= 'z'); });
  return is_common_error(text) || (is_shouted && (text.ends_with('!') || text.ends_with('?')));
}

bool Rows::next() {
  while (lines_.next(line_)) {
    std::string_view line = line_;
    const std::string_view start = trim(line);
    is_comment_ =
        (start.starts_with('#') && !starts_with_error(start, separator_)) || start.starts_with("//");
    if (is_comment_) line = trim(start.substr(std::min(start.find_first_not_of("#/"), start.size())));
    split(line);
    if (std::ranges::any_of(cells_, [](std::string_view cell) { return !cell.empty(); })) return true;
  }
  return false;
}

void Rows::split(std::string_view line) {
  cells_.clear();
  unquoted_.clear();
  const bool by_spaces = separator_ == ' ';
  while (true) {
    while (line.starts_with(' ') || (line.starts_with('\t') && separator_ != '\t')) line.remove_prefix(1);
    if (by_spaces && trim(line).empty()) return;
    const bool is_quoted = line.starts_with('"') && !is_comment_;
    if (is_quoted) cells_.push_back(take_quoted(line));
    if (by_spaces) {
      if (!is_quoted) cells_.push_back(take_word(line));
      continue;
    }
    const size_t end = line.find(separator_);
    const std::string_view bare = trim(line.substr(0, end));
    if (!is_quoted) cells_.push_back(bare);
    if (is_quoted && !bare.empty()) cells_.back() = unquoted_.back().append(line.substr(0, end));
    if (end == std::string_view::npos) return;
    line.remove_prefix(end + 1);
  }
}

std::string_view Rows::take_quoted(std::string_view& line) {
  std::string& text = unquoted_.emplace_back();
  line.remove_prefix(1);
  while (true) {
    const size_t quote = line.find('"');
    if (quote == std::string_view::npos) {
      // With the line end that the file has.
      text += std::string_view(line.begin(), lines_.rest().begin());
      is_unclosed_ = !lines_.next(line);
      if (!is_unclosed_) continue;
      line = {};
      return text;
    }
    text += line.substr(0, quote);
    line.remove_prefix(quote + 1);
    if (!line.starts_with('"')) return text;
    text += '"';
    line.remove_prefix(1);
  }
}

Cell::Cell(std::string_view text) {
  text = trim(text);
  if (const auto plain = parse_number(text)) {
    value = *plain;
    kind = parse_integer(text) ? Kind::Whole : Kind::Real;
    if (text.find('.') != std::string_view::npos)
      mark = is_grouped(text, '.') ? Mark::PointOrGroup : Mark::Point;
    return;
  }
  if (text.size() > 64) return;
  const std::string lower = lower_case(text);
  constexpr std::string_view missing[] = {"", "-", "na", "n/a", "#n/a", "null", "none"};
  if (std::ranges::count(missing, lower) > 0 || is_spreadsheet_error(text)) {
    kind = Kind::Missing;
  } else if (lower == "true" || lower == "false") {
    kind = Kind::Bool;
    value = lower == "true" ? 1 : 0;
  } else if (const std::string spelled = plain_spelling(text); std::ranges::any_of(spelled, is_digit)) {
    const auto with_point = parse_local(spelled, '.'), with_comma = parse_local(spelled, ',');
    if (!with_point && !with_comma) return;
    const bool has_point = spelled.find('.') != std::string::npos,
               has_comma = spelled.find(',') != std::string::npos;
    if (with_point && with_comma) {
      mark = has_point ? Mark::PointOrGroup : has_comma ? Mark::CommaOrGroup : Mark::None;
    } else {
      mark = with_point ? Mark::Point : Mark::Comma;
    }
    const bool by_point = mark == Mark::Point || mark == Mark::PointOrGroup;
    value = by_point ? *with_point : *with_comma;
    kind =
        (by_point ? has_point : has_comma) || lower.find('e') != std::string::npos ? Kind::Real : Kind::Whole;
  }
}

}  // namespace scree::io
