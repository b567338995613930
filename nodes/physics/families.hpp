// What the files of this folder share.
#pragma once

#include <initializer_list>

#include "core/field/run/evaluate.hpp"
#include "core/geometry/builtin.hpp"
#include "core/node/registry.hpp"

namespace scree::body_nodes {

void add_shapes(Registry& registry);
void add_bodies(Registry& registry);
void add_constraints(Registry& registry);
void add_glue(Registry& registry);
void add_loads(Registry& registry);
void add_rays(Registry& registry);
void add_worlds(Registry& registry);
void add_drawing(Registry& registry);
void add_matter(Registry& registry);
void add_matter_edits(Registry& registry);
void add_flows(Registry& registry);

/// A member of a node: a socket for each of these attributes, under its name. One that the graph leaves
/// out leaves its attribute as it is.
class AttributeSockets {
 public:
  AttributeSockets(Node* node, std::initializer_list<const Builtin*> attributes);

  std::vector<field::Assignment> given(const Call& call) const;
  /// Stores those and the node's own values on the points, all evaluated on them as they were.
  void assign(const Call& call, Component& component,
              std::initializer_list<std::pair<const Builtin*, AnyField>> own) const;
  const InputSocket& operator[](const Builtin& attribute) const;

 private:
  std::vector<std::pair<const Builtin*, InputSocket>> sockets_;
};

/// Whether the geometry has bodies. Warns if it has only other things, which the node would ignore.
bool has_bodies(const Geometry& geometry);

}  // namespace scree::body_nodes
