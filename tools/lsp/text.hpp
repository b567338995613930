// A document's text, and the ways in which the protocol names it and its places.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/document/diagnostic.hpp"

namespace scree::lsp {

/// In bytes.
struct Span {
  /// A cursor at either end counts.
  bool touches(uint32_t offset) const { return begin <= offset && offset <= end; }
  auto operator<=>(const Span&) const = default;

  uint32_t begin = 0, end = 0;
};

/// From 0, and in UTF-16 units.
struct Position {
  auto operator<=>(const Position&) const = default;

  uint32_t line = 0, character = 0;
};

struct Range {
  auto operator<=>(const Range&) const = default;

  Position start, end;
};

struct Edit {
  Span span;
  std::string text;
};

/// The edits must not overlap.
std::string edited(std::string_view text, std::vector<Edit> edits);

/// It holds the text as the compiler does, with line feeds and no byte-order mark, so that offsets agree.
class Text {
 public:
  Text() = default;
  explicit Text(std::string_view written);

  const std::string& str() const { return text_; }
  std::string_view of(Span span) const {
    return std::string_view(text_).substr(span.begin, span.end - span.begin);
  }
  Text with(std::vector<Edit> edits) const;

  /// A position past the end of its line, or of the text, means that end.
  uint32_t offset_of(Position position) const;
  Position position_of(uint32_t offset) const;
  Range range_of(Span span) const { return {position_of(span.begin), position_of(span.end)}; }
  Span span_of(const Location& location) const;
  /// Without its line feed.
  Span line(size_t index) const;

 private:
  std::string text_;
  std::vector<uint32_t> line_starts_{0};
  /// The client counts these as characters of the first line.
  uint32_t byte_order_marks_ = 0;
  bool is_ascii_ = true;
};

/// A document that is no file, such as an unsaved one, gets a path in the working directory.
std::string path_of(std::string_view uri);
std::string uri_of(const std::string& path);

}  // namespace scree::lsp
