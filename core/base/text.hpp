// Text as people save it, and text as other formats need it.
#pragma once

#include <string>
#include <string_view>

namespace scree {

/// A text file as UTF-8 without a byte-order mark. UTF-16 and UTF-32 are converted, and bytes that
/// are not UTF-8 are read as Windows-1252. The result views `bytes` or, after converting, `storage`.
std::string_view decode_text(std::string_view bytes, std::string& storage);

/// With each CR LF, and each lone CR, as LF.
std::string with_line_feeds(std::string_view text);

/// Only ASCII letters change, whatever the locale.
std::string lower_case(std::string_view text);

inline bool continues_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0U) == 0x80; }
/// Of UTF-8.
size_t character_count(std::string_view text);

/// A JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_quoted(std::string_view text);

/// With each %XX as its byte. Any other % stays.
std::string percent_decoded(std::string_view text);

}  // namespace scree
