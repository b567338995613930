// Meshes with their materials and textures, as blocks.
#pragma once

#include <map>
#include <optional>
#include <unordered_map>

#include "core/io/writers/writers.hpp"
#include "tools/view/scene/blocks.hpp"

namespace scree::view {

/// Keeps what it made for one scene until the next has been made.
class Models {
 public:
  /// Call it before each scene.
  void turn_over();

  const BlockPtr& of(const Component& mesh);
  /// With colors in place of the mesh's own and of its materials. `variant` stands for those colors.
  const BlockPtr& of(const Component& mesh, uint64_t variant,
                     FunctionRef<std::optional<Array>()> corner_colors);
  /// Its points and edges alone.
  const BlockPtr& outline_of(const Component& mesh);
  /// The indices of its edges that are no face's side.
  const BlockPtr& loose_edges_of(const Component& mesh);

  /// Holds the meshes of shapes until the next scene, at least.
  io::Appearance& appearance() { return converted_->appearance; }

 private:
  const BlockPtr& kept(uint64_t key, FunctionRef<BlockPtr()> make);
  BlockPtr make(const Component& mesh, std::optional<Array> colors);
  /// Adds to `uvs` the sets of texture coordinates that the material reads.
  BlockPtr make(const Material& material, const Component& mesh, std::map<int, BlockPtr>& uvs);

  std::unordered_map<uint64_t, BlockPtr> current_, earlier_;
  /// These two never forget, so they are replaced once most of what they hold is out of use.
  std::unique_ptr<io::Export> converted_ = std::make_unique<io::Export>("the scene", io::WriteOptions());
  std::map<std::shared_ptr<const Image>, BlockPtr> images_;
  size_t bytes_made_ = 0, bytes_in_use_ = 0;
};

}  // namespace scree::view
