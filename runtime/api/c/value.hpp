// The handle of a value, and arrays on their way in and out.
#pragma once

#include <map>
#include <mutex>
#include <tuple>

#include "core/node/value.hpp"
#include "runtime/api/c/boundary.hpp"

namespace scree::c {

/// An array, with the table that C reads in place of its own.
struct ArrayView {
  ArrayView(Array array, int threads);
  scree_array get() const;

  Array array;
  std::vector<const void*> table;
  std::vector<std::unique_ptr<scree_value>> meshes;
};

/// What a geometry has handed out. Asking twice gives the same memory.
struct Views {
  using Key = std::tuple<ComponentKind, Domain, std::string>;
  std::map<Key, ArrayView> attributes;
  std::map<Key, const char* const*> names;
  std::deque<ArrayView> fields;
  /// Each keeps alive what it points to.
  std::shared_ptr<const scree_batch* const> batches;
  std::shared_ptr<const scree_triangles> triangles;
  Texts texts;
};

/// Hold the handle's mutex.
Views& views_of(const scree_value& handle);

/// A checked copy of a host's array. `what` names it in errors.
Array array_from(const scree_array* array, const char* what);
/// The same, as a type that it widens to. Vectors and colors pass for each other.
Array array_from(const scree_array* array, const char* what, Type type);

/// The value, if it is a single one of this type or of a narrower one.
Value value_as(const scree_value* value, const char* argument, Type type);

/// Runs work on a value with the threads of the instance that it came from, and in our floating-point mode.
void run_for(const scree_value& value, FunctionRef<void()> work);

}  // namespace scree::c

struct scree_value {
  explicit scree_value(scree::Value value, int threads = 0) : value(std::move(value)), threads(threads) {}

  scree::Value value;
  int threads;
  mutable std::mutex mutex;
  mutable std::unique_ptr<scree::c::Views> views;
};
