// A GLB under construction. Its data goes to the disk as it comes, and only the JSON stays in memory.
#pragma once

#include <map>
#include <nlohmann/json.hpp>
#include <span>
#include <unordered_map>

#include "core/io/spool.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {

/// Its numbers are floats, so that they are written with no more digits than they have.
using Json =
    nlohmann::basic_json<nlohmann::ordered_map, std::vector, std::string, bool, int64_t, uint64_t, float>;

/// One of the document's arrays. Each item becomes text as it comes, since a tree of a million nodes and
/// channels would take ten times the memory.
class JsonList {
 public:
  /// Gives the item's index.
  int add(const Json& item);
  int add_text(std::string_view item);
  /// The same, but an item that this added before is not added again.
  int add_once(const Json& item);
  int size() const { return count_; }
  /// Without the brackets.
  const std::string& items() const { return items_; }

 private:
  std::string items_;
  int count_ = 0;
  std::unordered_map<std::string, int> known_;
};

class GlbFile {
 public:
  enum class Use : uint8_t { Positions, Vertices, Times, Values };

  GlbFile(const std::string& path, Export& output) : output(output), path_(path), file_(path), data_(path) {}

  /// Each gives an accessor, the same one for the same contents. Values that are not finite become zero.
  int add_floats(std::vector<float> values, int width, Use use, const Json& extras = {});
  int add_indices(std::span<const int32_t> indices);
  /// The material, or a plain one for null, with its base color multiplied by the tint. A plain one is white
  /// under a tint or the vertices' colors, and otherwise gray.
  int add_material(const Material* material, Color tint, bool has_vertex_colors);
  int add_node(std::string_view name, const Json& members);
  void animate(int node, std::string_view path, int times, int values, bool stepwise);
  void finish();

  Export& output;
  JsonList meshes;

 private:
  int add_view(std::string_view bytes, int target);
  int add_accessor(std::string_view bytes, int target, Json description);
  /// What a material holds to refer to the texture.
  Json add_texture(const Texture& texture);
  void use_extension(Json& owner, const std::string& name, Json contents);

  std::string path_;
  OutputFile file_;
  Spool data_;
  JsonList views_, accessors_, materials_, textures_, images_, texture_samplers_, nodes_, roots_, samplers_,
      channels_, extensions_;
  std::unordered_map<uint64_t, int> known_accessors_;
  std::map<std::shared_ptr<const Image>, int> known_images_;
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

  void add_vertices(int needed_uv_sets);
  void add_custom(const std::string& name, const Array& array);

  GlbFile& file_;
  std::string name_;
  /// Split at its seams.
  Component mesh_;
  Json attributes_;
  std::vector<Primitive> primitives_;
  Json targets_;
  std::map<Words, int> tinted_;
};

}  // namespace scree::io
