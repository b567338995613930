// A layer is one component as the page draws it: meshes at poses, balls, and lines.
#pragma once

#include "core/render/coloring.hpp"
#include "tools/view/scene/models.hpp"

namespace scree::view {

/// A component of points, mesh or physics, and the one that it stands for.
struct Drawn {
  Component component;
  ComponentKind source;
};

/// What `drawable` shows, but not joined, so that each element can be traced to the one it came from.
std::vector<Drawn> drawn_apart(const Geometry& geometry);

struct LayerWriter {
  Json write(const Drawn& drawn) const;
  LayerWriter colored_by(const io::Coloring& other) const {
    return {needs, models, other, subject_size, has_only_mesh, outlines_shapes};
  }

  Needs& needs;
  Models& models;
  const io::Coloring& coloring;
  /// The diagonal of what there is to see.
  float subject_size = 1;
  /// Whether a mesh is the subject, and not scenery.
  bool has_only_mesh = false;
  bool outlines_shapes = false;
};

}  // namespace scree::view
