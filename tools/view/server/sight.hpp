// What a tab asks to see, and what it gets.
#pragma once

#include "core/node/value.hpp"
#include "runtime/document/diagnostic.hpp"

namespace scree::view {

struct View {
  int frame = 1;
  /// A node's key and one of its outputs. Where there is none such, the main one stands in.
  std::string node, output;
  bool has_contacts = false;
  /// Whether to do without the contacts, and the scene around a value that is no geometry.
  bool is_bare = false;
  bool operator==(const View&) const = default;
};

/// Immutable, and so for any thread.
struct Sight {
  int frame = 1;
  std::string node, output;
  /// Absent if there are errors.
  std::optional<Value> value;
  /// The value, or else the scene around it.
  Geometry geometry;
  std::optional<Geometry> contacts;
  bool is_field = false;
  std::vector<Diagnostic> faults;
};

}  // namespace scree::view
