#include "core/geometry/points_component.hpp"

namespace scree {
namespace {

// Bodies that become points bring their constraints to the world along.
constexpr Reference point_references[] = {{&builtin::point1, true}, {&builtin::point2, true}};

}  // namespace

constinit const ComponentType points_component{.kind = ComponentKind::Points,
                                               .name = "points",
                                               .references = point_references,
                                               .posed = true,
                                               .is_stepped = true,
                                               .file_rank = 1,
                                               .search_rank = 0,
                                               .drawn = nullptr};

}  // namespace scree
