// Frames kept on the disk, for a writer that must see them all before it can write the first.
#pragma once

#include <map>
#include <optional>

#include "core/base/function_ref.hpp"
#include "core/geometry/geometry.hpp"
#include "core/io/spool.hpp"

namespace scree::io {

/// An array that equals the one of the frame before is stored once. Texts, materials, shapes and instanced
/// meshes stay in memory, each once.
class Recording {
 public:
  explicit Recording(const std::string& output_path) : spool_(output_path) {}

  /// Keeps the attributes for which `wanted` is true.
  void add(const Geometry& geometry, int frame,
           FunctionRef<bool(ComponentKind, Domain, const std::string&)> wanted);

  size_t size() const { return numbers_.size(); }
  int frame_number(size_t index) const { return numbers_[index]; }
  /// Where frames are loaded in order, an array or a component that did not change keeps its version.
  /// No frame may be added afterwards.
  Geometry load(size_t index);

 private:
  struct StoredArray {
    std::string name;
    Type type;
    size_t offset;
  };
  struct StoredDomain {
    size_t size = 0;
    std::vector<StoredArray> arrays;
  };
  using StoredFrame = std::array<std::array<StoredDomain, all_domains.size()>, max_component_kinds>;

  void store(const Geometry& geometry);
  size_t store(const Array& array);
  Word row_of(Type type, const ObjectPtr& object);
  Array load(const StoredArray& stored, size_t size);

  Spool spool_;
  std::vector<int> numbers_;
  std::vector<StoredFrame> frames_;
  /// The last frame added. A recording of one frame never goes to the disk.
  Geometry last_;
  std::map<Type, TableBuilder> tables_;
  std::unordered_map<uint64_t, Word> rows_by_content_;
  /// For each type, an empty array that holds the finished table.
  std::map<Type, Array> finished_tables_;
  /// The arrays of the last frame loaded, by offset.
  std::map<size_t, Array> loaded_;
};

}  // namespace scree::io
