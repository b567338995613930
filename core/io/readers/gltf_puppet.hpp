// All that posing a glTF's scene needs, without the file.
#pragma once

#include "core/io/readers/gltf_clip.hpp"
#include "core/io/readers/gltf_rig.hpp"

namespace scree::io {

struct GltfPuppet {
  /// A node, or something that hangs on one: an instance, or a joint's inverse bind matrix.
  struct Link {
    /// An earlier link.
    std::optional<size_t> parent;
    /// Within the parent, if it has no tracks.
    GltfMotion fixed;
    /// What the tracks replace parts of.
    GltfTrs own;
    std::array<GltfTrackPtr, 3> tracks;
    /// Follows the parent's place, and not its turn or scale.
    bool only_shifts = false;
    /// Whether it or an ancestor has tracks.
    bool moves = false;
  };

  /// A mesh where a node shows it.
  struct Piece {
    size_t link;
    std::shared_ptr<const GltfRig> rig;
    /// The links of the joints, if it has a skin.
    std::shared_ptr<const std::vector<size_t>> joints;
    /// One for each of the rig's targets. The track replaces them.
    std::vector<double> weights;
    GltfTrackPtr weight_track;
    /// Whether the clip changes its shape, and whether it changes anything.
    bool deforms = false, moves = false;
  };

  /// As read_gltf gives it, with each track at its opening.
  Geometry opening;
  /// In the order of their points in `opening`.
  std::vector<Piece> surfaces, loose;
  std::vector<Link> links;
  /// The place in the file that positions are measured from.
  Precise origin;
  double start = 0, end = 0;
};

GltfPuppet read_gltf_puppet(const Source& source, const std::string& clip);

}  // namespace scree::io
