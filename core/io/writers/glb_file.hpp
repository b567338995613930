// A GLB under construction. Its data goes to the disk as it comes, and only the JSON stays in memory.
#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "core/io/spool.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {

/// One of the document's arrays, as JSON text.
class JsonList {
 public:
  /// Gives the item's index.
  int add(std::string_view item) {
    if (count_ > 0) items_ += ',';
    items_ += item;
    return count_++;
  }
  const std::string& items() const { return items_; }
  /// `,"key":[...]`, or nothing for an empty list, which glTF forbids.
  std::string member(std::string_view key) const {
    return count_ == 0 ? "" : fmt::format(R"(,"{}":[{}])", key, items_);
  }

 private:
  std::string items_;
  int count_ = 0;
};

class GlbFile {
 public:
  enum class Use : uint8_t { Positions, Vertices, Times, Values };

  GlbFile(const std::string& path, Export& output) : output(output), path_(path), file_(path), data_(path) {}

  /// Each gives an accessor, the same one for the same contents. Values that are not finite become zero.
  int add_floats(std::vector<float> values, int width, Use use, std::string_view extras = {});
  int add_indices(std::span<const int32_t> indices);
  /// The material, or a plain one for null, with its base color multiplied by the tint.
  int add_material(const Material* material, Color tint);
  /// `members` is the inside of the node's JSON object.
  int add_node(std::string_view name, std::string_view members);
  void animate(int node, std::string_view path, int times, int values, bool stepwise);
  void finish();

  Export& output;
  JsonList meshes;

 private:
  int add_view(std::string_view bytes, int target);
  int add_accessor(std::string_view bytes, int target, const std::string& description);
  std::string texture_member(std::string_view key, const std::shared_ptr<const Image>& image);

  std::string path_;
  OutputFile file_;
  Spool data_;
  JsonList views_, accessors_, materials_, textures_, images_, nodes_, roots_, samplers_, channels_;
  std::unordered_map<uint64_t, int> known_accessors_;
  std::unordered_map<std::string, int> known_materials_;
  std::map<std::shared_ptr<const Image>, int> known_textures_;
};

/// A mesh, or points and their edges, whose vertices are in the file. Y is up there.
class GlbMesh {
 public:
  GlbMesh(GlbFile& file, const Prototype& prototype);

  /// Adds a morph target: the same faces with other positions and normals.
  void add_target(const Component& moved);
  /// The index of the glTF mesh with this tint. Tints share the vertices.
  int index(Color tint = {1, 1, 1});

 private:
  struct Primitive {
    int mode;
    int indices = -1;
    ObjectPtr material;
  };

  void add_vertices(bool needs_uvs);
  void add_custom(const std::string& name, const Array& array);

  GlbFile& file_;
  std::string name_;
  /// Split at its seams.
  Component mesh_;
  std::string attributes_;
  std::vector<Primitive> primitives_;
  JsonList targets_;
  std::map<Words, int> tinted_;
};

}  // namespace scree::io
