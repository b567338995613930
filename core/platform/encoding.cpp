#include "core/platform/encoding.hpp"

#include <iconv.h>

#include <array>
#include <cerrno>
#include <memory>

#include "core/platform/file.hpp"

namespace scree::platform {

std::string to_utf8(std::string_view bytes, Encoding encoding) {
  iconv_t opened = iconv_open("UTF-8", encoding.name);
  if (reinterpret_cast<intptr_t>(opened) == -1) throw_last_error();
  const std::unique_ptr<void, int (*)(iconv_t)> converter(opened, iconv_close);
  std::string text;
  std::array<char, 16384> block;
  char* in = const_cast<char*>(bytes.data());
  for (size_t left = bytes.size(); left >= encoding.unit;) {
    char* out = block.data();
    size_t room = block.size();
    const bool is_stuck = iconv(opened, &in, &left, &out, &room) == size_t(-1) && errno != E2BIG;
    text.append(block.data(), out);
    if (!is_stuck || left < encoding.unit) continue;
    // Windows reads the five bytes that its code page leaves undefined as the controls with their numbers.
    text += encoding.unit == 1 ? std::string{'\xC2', *in} : "\uFFFD";
    in += encoding.unit;
    left -= encoding.unit;
  }
  return text;
}

}  // namespace scree::platform
