#include "core/base/text.hpp"

#include <algorithm>
#include <boost/locale/utf.hpp>
#include <charconv>
#include <nlohmann/json.hpp>
#include <system_error>

#include "core/base/error.hpp"
#include "core/platform/encoding.hpp"

namespace scree {
namespace {

using namespace std::string_view_literals;

bool is_utf8(std::string_view text) {
  namespace utf = boost::locale::utf;
  for (const char *at = text.data(), *end = at + text.size(); at != end;) {
    if (!utf::is_valid_codepoint(utf::utf_traits<char>::decode(at, end))) return false;
  }
  return true;
}

std::string converted(std::string_view bytes, platform::Encoding encoding) {
  try {
    std::string text = platform::to_utf8(bytes, encoding);
    if (text.starts_with("\uFEFF")) text.erase(0, 3);
    return text;
  } catch (const std::system_error&) {
    throw Error(fmt::format("the text is in {}, which this system cannot convert", encoding.name),
                "save it as UTF-8");
  }
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  // Without a mark, UTF-16 shows in the zero half of each ASCII letter.
  const auto zeros_at = [&](size_t i) {
    return bytes.size() >= 4 && bytes[i] == 0 && bytes[i + 2] == 0 && bytes[1 - i] != 0 && bytes[3 - i] != 0;
  };
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return storage = converted(bytes, {"UTF-32LE", 4});
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return storage = converted(bytes, {"UTF-32BE", 4});
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return storage = converted(bytes, {"UTF-16LE", 2});
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return storage = converted(bytes, {"UTF-16BE", 2});
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_utf8(bytes)) return bytes;
  return storage = converted(bytes, {"WINDOWS-1252", 1});
}

std::string with_line_feeds(std::string_view text) {
  std::string result;
  result.reserve(text.size());
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] != '\r') {
      result += text[i];
    } else if (i + 1 == text.size() || text[i + 1] != '\n') {
      result += '\n';
    }
  }
  return result;
}

std::string lower_case(std::string_view text) {
  std::string lower(text);
  for (char& c : lower) {
    if (c >= 'A' && c <= 'Z') c = char(c - 'A' + 'a');
  }
  return lower;
}

size_t character_count(std::string_view text) {
  return text.size() - std::count_if(text.begin(), text.end(), continues_character);
}

std::string json_quoted(std::string_view text) {
  return nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (size_t i = 0; i < text.size(); ++i) {
    uint8_t byte = 0;
    const bool is_escape = text[i] == '%' && i + 2 < text.size() &&
                           std::from_chars(&text[i + 1], &text[i + 1] + 2, byte, 16).ptr == &text[i + 1] + 2;
    decoded += is_escape ? char(byte) : text[i];
    if (is_escape) i += 2;
  }
  return decoded;
}

}  // namespace scree
