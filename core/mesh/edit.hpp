// What a modeling operation returns: the new topology, and where each new element comes from.
#pragma once

#include "core/base/list.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/propagate.hpp"

namespace scree {

/// Holds what an Origins points to.
struct Sources {
  struct Share {
    int32_t index;
    float weight;
  };

  /// Each of that many elements is a copy of the one at its index, until that is changed.
  static Sources counting(size_t count, size_t size);

  /// A copy, or with -1 an element without origin.
  void add(int32_t index);
  /// The weights add up to 1.
  void add(std::span<const Share> shares);
  void add_between(int32_t from, int32_t to, float t) { add(std::array<Share, 2>{{{from, 1 - t}, {to, t}}}); }

  size_t size() const { return origins().size(); }
  Origins origins() const { return {indices, weights, width, starts, distinct, continued}; }

  List<int32_t> indices, starts;
  List<float> weights;
  size_t width = 1;
  bool distinct = false;
  size_t continued = 0;
};

struct MeshEdit {
  std::optional<Sources>& operator[](Domain domain) { return sources[static_cast<size_t>(domain)]; }

  /// Adds an array to `made`. It also settles the number of elements in the attribute's domain.
  void set(const Builtin& attribute, Array array);
  void set(const Builtin& attribute, std::span<const int32_t> values);
  /// An uninitialized array of ints in `made`, for the caller to fill.
  int32_t* make(const Builtin& attribute, size_t size);

  /// The arrays that the operation worked out itself.
  Component made{ComponentKind::Mesh};
  /// A domain without sources keeps its elements.
  std::array<std::optional<Sources>, all_domains.size()> sources;
  /// How many faces, at the end, lie where no face lay before. Stored normals say nothing about those.
  size_t new_faces = 0;
};

/// Raises an Error that tells how many levels would fit, unless there is room for that many. Each level makes
/// four corners of one, and each corner of the result takes that many bytes.
void require_room_for_levels(int levels, double corner_count, double bytes_per_corner);

/// Carries the edit out, through `propagate`. In a mesh with stored normals, new faces get their own.
void apply(const MeshEdit& edit, Component& mesh);

}  // namespace scree
