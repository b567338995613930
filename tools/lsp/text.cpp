#include "tools/lsp/text.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "core/base/text.hpp"

namespace scree::lsp {
namespace {

constexpr std::string_view library_scheme = "scree-library:/";

uint32_t units_of(char byte) { return continues_character(byte) ? 0 : uint8_t(byte) >= 0xF0 ? 2 : 1; }

}  // namespace

std::string edited(std::string_view text, std::vector<Edit> edits) {
  std::ranges::sort(edits, {}, &Edit::span);
  std::string result;
  size_t at = 0;
  for (const Edit& edit : edits) {
    result.append(text.substr(at, edit.span.begin - at)).append(edit.text);
    at = edit.span.end;
  }
  return result.append(text.substr(at));
}

Text::Text(std::string_view written) {
  for (; written.starts_with("\uFEFF"); ++byte_order_marks_) written.remove_prefix(3);
  text_ = with_line_feeds(written);
  for (size_t i = 0; i < text_.size(); ++i) {
    if (text_[i] == '\n') line_starts_.push_back(uint32_t(i + 1));
    is_ascii_ = is_ascii_ && uint8_t(text_[i]) < 0x80;
  }
}

Text Text::with(std::vector<Edit> edits) const {
  Text result(edited(text_, std::move(edits)));
  result.byte_order_marks_ += byte_order_marks_;
  return result;
}

Span Text::line(size_t index) const {
  const auto size = uint32_t(text_.size());
  if (index >= line_starts_.size()) return {size, size};
  return {line_starts_[index], index + 1 < line_starts_.size() ? line_starts_[index + 1] - 1 : size};
}

uint32_t Text::offset_of(Position position) const {
  auto [at, end] = line(position.line);
  for (uint32_t units = position.line == 0 ? byte_order_marks_ : 0;
       at < end && (units < position.character || continues_character(text_[at])); ++at) {
    units += units_of(text_[at]);
  }
  return at;
}

Position Text::position_of(uint32_t offset) const {
  offset = std::min(offset, uint32_t(text_.size()));
  const auto index = uint32_t(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin() - 1);
  Position position{index, index == 0 ? byte_order_marks_ : 0};
  if (is_ascii_) return {index, position.character + offset - line_starts_[index]};
  for (const char byte : of({line_starts_[index], offset})) position.character += units_of(byte);
  return position;
}

Span Text::span_of(const Location& location) const {
  const Span whole = line(size_t(std::max(location.line, 1) - 1));
  if (location.line == 0) return whole;
  const auto after = [&](uint32_t at, size_t characters) {
    for (; at < whole.end && (characters > 0 || continues_character(text_[at])); ++at)
      characters -= continues_character(text_[at]) ? 0 : 1;
    return at;
  };
  const uint32_t begin = after(whole.begin, size_t(location.column - 1));
  return {begin, after(begin, location.marks.size() - location.marks.find('^'))};
}

std::string path_of(std::string_view uri) {
  if (uri.starts_with(library_scheme))
    return std::string(library_folder) + percent_decoded(uri.substr(library_scheme.size()));
  if (!lower_case(uri).starts_with("file:")) {
    std::string name(uri);
    std::ranges::replace(name, '/', '_');
    return whole_path(name);
  }
  uri.remove_prefix(5);
  if (uri.starts_with("//")) uri.remove_prefix(std::min(uri.find('/', 2), uri.size()));
  return percent_decoded(uri);
}

std::string uri_of(const std::string& path) {
  const bool built_in = is_in_library(path);
  std::string uri(built_in ? library_scheme : "file://");
  for (const char c : built_in ? path.substr(library_folder.size()) : path) {
    const bool plain =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '-' && c <= '9') || c == '_' || c == '~';
    uri += plain ? std::string(1, c) : fmt::format("%{:02X}", uint8_t(c));
  }
  return uri;
}

}  // namespace scree::lsp
