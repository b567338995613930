// The memory that values hold, allocation by allocation, so that what several of them share can be counted
// once.
#pragma once

#include <unordered_set>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/geometry/geometry.hpp"

namespace scree {

/// Calls `visit` once for each allocation under the values that are added, however often they share it. An
/// identity is an address, which stays the allocation's own while the value lives.
///
/// A value always gives the same answer, so two things that change behind it are left out: a geometry's live
/// world, and what Buffer::derived keeps. Nothing is written, so other threads may read the values meanwhile.
class Footprint {
 public:
  using Visit = FunctionRef<void(const void* identity, size_t bytes)>;

  /// The callable must outlive it.
  explicit Footprint(Visit visit) : visit_(visit) {}

  void add(const Geometry& geometry);
  /// What the component holds, without the struct itself.
  void add(const Component& component);
  void add(const Array& array);
  void add(const Buffer& buffer);
  /// Null is allowed.
  void add(const Object* object);
  /// Returns whether it was new.
  bool add(const void* identity, size_t bytes);

 private:
  Visit visit_;
  std::unordered_set<const void*> seen_;
  /// Objects may nest deeper than the stack.
  std::vector<const Object*> pending_;
  bool draining_ = false;
};

/// The sum over its footprint.
size_t bytes_of(const Geometry& geometry);

}  // namespace scree
