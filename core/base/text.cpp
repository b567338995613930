#include "core/base/text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdint>

namespace scree {
namespace {

constexpr char32_t replacement = 0xFFFD;

void append_utf8(std::string& text, char32_t code) {
  if (code > 0x10FFFF || (code >= 0xD800 && code < 0xE000)) code = replacement;
  const unsigned trailing = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned leads[] = {0, 0xC0, 0xE0, 0xF0};
  text += static_cast<char>(leads[trailing] | (code >> (6 * trailing)));
  for (unsigned i = trailing; i-- > 0;) text += static_cast<char>(0x80U | ((code >> (6 * i)) & 0x3FU));
}

/// The length of the UTF-8 sequence at the start of the text, or 0 if it is malformed.
size_t sequence_length(std::string_view text) {
  const auto byte = [&](size_t i) { return i < text.size() ? static_cast<uint8_t>(text[i]) : 0; };
  const int lead = byte(0);
  if (lead < 0x80) return 1;
  if (lead < 0xC2 || lead > 0xF4) return 0;
  const int low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const int high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  const size_t length = lead < 0xE0 ? 2 : lead < 0xF0 ? 3 : 4;
  for (size_t i = 2; i < length; ++i) {
    if (byte(i) < 0x80 || byte(i) > 0xBF) return 0;
  }
  return length;
}

bool is_utf8(std::string_view text) {
  for (size_t i = 0; i < text.size();) {
    const size_t length = static_cast<uint8_t>(text[i]) < 0x80 ? 1 : sequence_length(text.substr(i));
    if (length == 0) return false;
    i += length;
  }
  return true;
}

std::string from_wide(std::string_view bytes, size_t width, bool big_endian) {
  const auto unit = [&](size_t at) {
    char32_t code = 0;
    for (size_t i = 0; i < width; ++i) {
      code = (code << 8U) | static_cast<uint8_t>(bytes[at + (big_endian ? i : width - 1 - i)]);
    }
    return code;
  };
  std::string text;
  for (size_t at = 0; at + width <= bytes.size(); at += width) {
    char32_t code = unit(at);
    if (code >> 10U == 0x36 && at + 2 * width <= bytes.size() && unit(at + width) >> 10U == 0x37) {
      at += width;
      code = 0x10000 + ((code & 0x3FFU) << 10U) + (unit(at) & 0x3FFU);
    }
    if (code != 0xFEFF || at != 0) append_utf8(text, code);
  }
  return text;
}

std::string from_windows_1252(std::string_view bytes) {
  constexpr std::u16string_view unlike_latin_1 = u"€\u0081‚ƒ„…†‡ˆ‰Š‹Œ\u008DŽ\u008F\u0090‘’“”•–—˜™š›œ\u009DžŸ";
  std::string text;
  for (const char c : bytes) {
    const auto byte = static_cast<uint8_t>(c);
    append_utf8(text, byte >= 0x80 && byte < 0xA0 ? unlike_latin_1[byte - 0x80] : byte);
  }
  return text;
}

}  // namespace

std::string_view decode_text(std::string_view bytes, std::string& storage) {
  using namespace std::string_view_literals;
  // Without a mark, UTF-16 shows in the zero half of each ASCII letter.
  const auto zeros_at = [&](size_t i) {
    return bytes.size() >= 4 && bytes[i] == 0 && bytes[i + 2] == 0 && bytes[1 - i] != 0 && bytes[3 - i] != 0;
  };
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return storage = from_wide(bytes, 4, false);
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return storage = from_wide(bytes, 4, true);
  if (bytes.starts_with("\xFF\xFE") || zeros_at(1)) return storage = from_wide(bytes, 2, false);
  if (bytes.starts_with("\xFE\xFF") || zeros_at(0)) return storage = from_wide(bytes, 2, true);
  while (bytes.starts_with("\xEF\xBB\xBF")) bytes.remove_prefix(3);
  if (is_utf8(bytes)) return bytes;
  return storage = from_windows_1252(bytes);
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
  std::string quoted = "\"";
  while (!text.empty()) {
    const size_t length = sequence_length(text);
    if (length == 0) {
      append_utf8(quoted, replacement);
    } else if (text[0] == '"' || text[0] == '\\') {
      quoted += {'\\', text[0]};
    } else if (text[0] == '\n') {
      quoted += "\\n";
    } else if (static_cast<uint8_t>(text[0]) < 0x20) {
      quoted += fmt::format("\\u{:04x}", static_cast<int>(text[0]));
    } else {
      quoted += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return quoted + '"';
}

}  // namespace scree
