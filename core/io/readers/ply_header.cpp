#include "core/io/readers/ply_header.hpp"

#include "core/base/error.hpp"
#include "core/base/text.hpp"
#include "core/geometry/array.hpp"

namespace scree::io {
namespace {

Scalar scalar_named(std::string_view word, const Lines& lines) {
  constexpr std::string_view names[] = {"char",  "uchar",  "short",   "ushort", "int",   "uint",
                                        "float", "double", "int8",    "uint8",  "int16", "uint16",
                                        "int32", "uint32", "float32", "float64"};
  if (lower_case(word) == "int64") return Scalar::Int64;
  if (lower_case(word) == "uint64") return Scalar::Uint64;
  const auto* found = std::ranges::find(names, lower_case(word));
  if (found == std::end(names)) lines.fail(excerpt(word) + " is not a PLY type");
  return Scalar((found - names) % 8);
}

std::string as_utf8(std::string_view bytes) {
  std::string storage;
  return std::string(decode_text(bytes, storage));
}

PlyProperty parse_property(std::string_view line, const Lines& lines) {
  PlyProperty property;
  std::string_view type = take_word(line);
  if (lower_case(type) == "list") {
    property.list = scalar_named(take_word(line), lines);
    type = take_word(line);
  }
  property.scalar = scalar_named(type, lines);
  property.name = as_utf8(trim(line));
  if (property.name.empty()) lines.fail("the property has no name");
  return property;
}

void parse_comment(PlyHeader& header, std::string_view line) {
  const std::string_view first = take_word(line);
  if (first == "TextureFile") header.texture_file = as_utf8(trim(line));
  if (first != "scree" || header.elements.empty() || header.elements.back().properties.empty()) return;
  PlyProperty& property = header.elements.back().properties.back();
  const std::string_view kind = take_word(line);
  if (kind == "attribute") property.attribute = as_utf8(percent_decoded(trim(line)));
  if (kind == "bool") property.is_bool = true;
  if (kind == "text") property.texts.push_back(as_utf8(percent_decoded(trim(line))));
}

}  // namespace

PlyHeader::PlyHeader(Lines& lines) {
  std::string_view line;
  while (lines.next(line) && trim(line).empty()) continue;
  if (lower_case(trim(line)) != "ply") fail("it does not start with the line 'ply'");
  const bool ends_lines_with_cr = lines.rest().data()[-1] == '\r';
  while (lines.next(line)) {
    const std::string_view word = take_word(line);
    const std::string keyword = lower_case(word);
    if (keyword == "format") {
      const std::string name = lower_case(take_word(line));
      if (name == "ascii") encoding = Encoding::Text;
      if (name == "binary_little_endian") encoding = Encoding::LittleEndian;
      if (name == "binary_big_endian") encoding = Encoding::BigEndian;
      if (encoding == Encoding::Unknown) lines.fail("the format " + excerpt(name) + " is unknown");
    } else if (keyword == "element") {
      std::string name = lower_case(take_word(line));
      if (name == "vertices") name = "vertex";
      if (name == "faces" || name == "edges") name.pop_back();
      const auto count = parse_integer(trim(line));
      if (!count || *count < 0 || size_t(*count) > max_elements) {
        lines.fail(fmt::format("the count {} is not a whole number from 0 to the limit of {}",
                               excerpt(trim(line)), max_elements));
      }
      elements.push_back({as_utf8(name), size_t(*count)});
    } else if (keyword == "property") {
      if (elements.empty()) lines.fail("a property comes before any element");
      elements.back().properties.push_back(parse_property(line, lines));
    } else if (keyword == "comment") {
      parse_comment(*this, line);
    } else if (keyword == "end_header" || (keyword == "end" && lower_case(trim(line)) == "header")) {
      if (encoding == Encoding::Unknown) lines.fail("the header has no 'format' line");
      body = lines.rest();
      // What looked like the second half of a line end is then the first byte of the data.
      if (ends_lines_with_cr && body.data()[-1] == '\n') body = {body.data() - 1, body.size() + 1};
      return;
    } else if (parse_number(word)) {
      lines.fail("the data starts before 'end_header'");
    } else if (!keyword.empty() && keyword != "obj_info" && unknown_line == 0) {
      unknown_line = lines.number();
    }
  }
  lines.fail("the file ends before 'end_header'");
}

}  // namespace scree::io
