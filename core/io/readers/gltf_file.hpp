// A glTF file as tinygltf parses it, with the checks that it leaves to its caller.
#pragma once

#include <tiny_gltf.h>

#include "core/io/readers/readers.hpp"

namespace scree::io {

class GltfFile {
 public:
  explicit GltfFile(const Source& source);

  template <class T>
  static const T& at(const std::vector<T>& items, int index, std::string_view noun) {
    if (index < 0 || size_t(index) >= items.size())
      fail("{} {} does not exist, as there are {}", noun, index, items.size());
    return items[index];
  }

  /// An accessor's values, row by row.
  struct Values {
    float operator()(size_t row, size_t column) const { return float(numbers[row * width + column]); }
    Vector vector(size_t row) const {
      return {(*this)(row, 0), (*this)(row, 1), width > 2 ? (*this)(row, 2) : 0};
    }

    size_t count, width;
    Scratch<double> numbers;
  };
  /// It is an error if the rows have fewer or more numbers than this.
  Values values(int accessor, size_t least_width, size_t most_width) const;

  /// Null for -1.
  ObjectPtr material(int index);

  const Source& source;
  tinygltf::Model model;

 private:
  void parse(std::string_view bytes, bool is_binary);
  void check_extensions() const;
  std::string_view view_bytes(int index) const;
  void read_numbers(int view, size_t offset, int component_type, const Values& out) const;
  std::shared_ptr<const Image> texture(int index);

  std::map<int, ObjectPtr> materials_;
  std::map<int, std::shared_ptr<const Image>> images_;
};

/// A glTF mesh, in the file's axes: its triangles, and apart from them its points and lines.
struct GltfMesh {
  Component surface{ComponentKind::Mesh};
  Component loose{ComponentKind::Mesh};
};
GltfMesh read_gltf_mesh(GltfFile& file, const tinygltf::Mesh& mesh);

}  // namespace scree::io
