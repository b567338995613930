// The header of a PLY file.
#pragma once

#include <optional>
#include <vector>

#include "core/io/readers/scanning.hpp"

namespace scree::io {

struct PlyProperty {
  std::string name;
  Scalar scalar = Scalar::Float32;
  /// For a list: the type of its length.
  std::optional<Scalar> list;
  /// PLY has no bools or texts. Our writer stores numbers, and says in comments what they stand for.
  bool is_bool = false;
  std::vector<std::string> texts;
  /// From such a comment too: the attribute that it is, whatever its own name suggests.
  std::string attribute;
};

struct PlyElement {
  std::string name;
  size_t count = 0;
  std::vector<PlyProperty> properties;
};

struct PlyHeader {
  /// Leaves `lines` after the header.
  explicit PlyHeader(Lines& lines);

  enum class Encoding : uint8_t { Unknown, Text, LittleEndian, BigEndian } encoding = Encoding::Unknown;
  std::vector<PlyElement> elements;
  std::string texture_file;
  /// The first line that is not PLY, or 0. Some programs write comments without the keyword.
  size_t unknown_line = 0;
  std::string_view body;
};

}  // namespace scree::io
