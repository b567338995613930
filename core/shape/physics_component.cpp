#include "core/shape/physics_component.hpp"

#include "core/shape/anchors.hpp"

namespace scree {
namespace {

constexpr Reference physics_references[] = {{&builtin::point1, true}, {&builtin::point2, true}};

/// A copy of a body is a new body to its world.
void forget_handles(Component& bodies, const Array& copies) {
  Array* handles = bodies.points().find(builtin::body_handle.name);
  if (handles == nullptr) return;
  auto* out = handles->edit_plane<int32_t>();
  for (size_t i = 0; i < copies.size(); ++i) out[i] = copies.ints()[i] > 0 ? 0 : out[i];
}

}  // namespace

constinit const ComponentType physics_component{.kind = ComponentKind::Physics,
                                                .name = "physics",
                                                .references = physics_references,
                                                .point_noun = {"body", "bodies"},
                                                .edge_noun = {"constraint", "constraints"},
                                                .posed = true,
                                                .is_stepped = true,
                                                .has_all_builtins = true,
                                                .file_rank = 0,
                                                .search_rank = 1,
                                                .duplicated = forget_handles,
                                                .transform = transform_anchors,
                                                .drawn = nullptr};

}  // namespace scree
