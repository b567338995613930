// A YAML file as a tree that knows where each part was written. Scalars stay text, because what they
// mean depends on the socket; aliases share their node; merges are applied.
#pragma once

#include <deque>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/document/diagnostic.hpp"

namespace scree {

struct Yaml {
  enum class Kind : uint8_t { Null, Scalar, List, Map };
  struct Entry {
    const Yaml* key;
    const Yaml* value;
    const std::string& name() const { return key->text; }
  };

  bool is_null() const { return kind == Kind::Null; }
  bool is_scalar() const { return kind == Kind::Scalar; }
  bool is_list() const { return kind == Kind::List; }
  bool is_map() const { return kind == Kind::Map; }
  /// A map's value for a key, or null.
  const Yaml* find(std::string_view key) const;

  Kind kind = Kind::Null;
  bool quoted = false;
  Place place;
  std::string text;
  std::vector<const Yaml*> items;
  std::vector<Entry> entries;
};

struct Document {
  Source source;
  std::deque<Yaml> nodes;
  /// Null if the text is not YAML.
  const Yaml* root = nullptr;
};

/// Takes the bytes in any encoding and with any line ends. Faults go to the report.
std::unique_ptr<Document> parse_yaml(std::string path, std::string_view bytes, Report& report);

}  // namespace scree
