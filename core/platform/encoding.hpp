// Text encodings, through the system's iconv.
#pragma once

#include <string>
#include <string_view>

namespace scree::platform {

struct Encoding {
  /// As iconv spells it.
  const char* name;
  /// The bytes of one code unit.
  size_t unit;
};

/// For Windows-1252, UTF-16 and UTF-32. A wide unit that stands for no character becomes U+FFFD. Throws
/// std::system_error if the system lacks the encoding.
std::string to_utf8(std::string_view bytes, Encoding encoding);

}  // namespace scree::platform
