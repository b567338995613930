// The selections of faces that a node gives beside its mesh.
#pragma once

#include "core/field/field.hpp"
#include "core/geometry/geometry.hpp"

namespace scree::modeling {

/// One node's selections. They are kept as private attributes, so that
/// they follow their faces through later nodes, and can be read on points, edges and corners too.
class Marks {
 public:
  /// A mesh holds the marks of this many nodes. The oldest then give way, so that a loop does not pile them
  /// up.
  static constexpr size_t most = 16;

  /// From the mesh before the node changes it. `salt` tells apart what nodes may do to the same mesh.
  Marks(const Component& mesh, uint64_t salt);

  /// The field is false on whatever is later joined to the mesh.
  Field<bool> add(Component& mesh, std::string_view name, Array flags) const;
  /// Selects that many faces at the end.
  Field<bool> add_last(Component& mesh, std::string_view name, size_t count) const;

 private:
  std::string stem_;
  int32_t stamp_;
};

/// For the salt of Marks.
uint64_t hash_of(const Array& values);

}  // namespace scree::modeling
