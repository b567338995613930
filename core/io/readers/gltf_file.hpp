// A glTF's document and its binary data. Buffers and images are fetched when they are first needed.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "core/base/files.hpp"
#include "core/io/readers/gltf_json.hpp"
#include "core/io/readers/readers.hpp"

namespace scree::io {

/// An accessor's values, row by row.
struct GltfValues {
  double* row(size_t index) const { return &numbers[index * width]; }

  size_t count = 0, width = 0;
  Scratch<double> numbers;
};
/// A primitive's attributes, by names such as POSITION.
using GltfVertices = std::map<std::string, GltfValues>;

class GltfFile {
 public:
  explicit GltfFile(const Source& source);

  /// An item of one of the document's lists. The noun is for the error if it does not exist.
  JsonValue at(std::string_view list, size_t index, std::string_view noun) const;
  JsonValue node(size_t index) const { return at("nodes", index, "node"); }
  JsonValue accessor(size_t index) const { return at("accessors", index, "accessor"); }

  /// It is an error if the rows have fewer or more numbers than this.
  GltfValues values(size_t accessor, size_t least_width, size_t most_width);
  /// How many numbers each row has, within the same bounds.
  size_t width_of(size_t accessor, size_t least_width, size_t most_width) const;
  /// Turns the integers of an accessor that is `normalized` into fractions.
  static void normalize(const JsonValue& accessor, const GltfValues& values);

  /// Decompressed. They last as long as the file.
  std::string_view view_bytes(size_t view);
  /// What a `uri` holds or names. Throws Unreadable for a file that is not there.
  std::string_view fetch(const JsonValue& uri);

  /// Once for each message.
  void warn(const std::string& message, const std::string& hint = {});

  const Source& source;

 private:
  JsonValue parse();
  void check_requirements() const;
  std::string_view buffer_bytes(size_t buffer);
  /// The part of a buffer that a view, or its compression, names.
  std::string_view slice(const JsonValue& range);
  GltfValues read_rows(size_t accessor, const JsonValue& start, const JsonValue& component_type, size_t count,
                       size_t width);

  std::optional<std::string_view> binary_chunk_;
  std::deque<FileContents> owned_;
  std::map<size_t, std::string_view> buffers_, views_;
  std::set<std::string> warnings_;

 public:
  const JsonValue root = parse();
};

}  // namespace scree::io
