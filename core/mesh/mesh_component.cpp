#include "core/mesh/mesh_component.hpp"

#include "core/mesh/normals.hpp"

namespace scree {
namespace {

constexpr Domain mesh_domains[] = {Domain::Point, Domain::Edge, Domain::Face, Domain::Corner};
constexpr Reference mesh_references[] = {{&builtin::point1}, {&builtin::point2}, {&builtin::corner_point}};

}  // namespace

constinit const ComponentType mesh_component{.kind = ComponentKind::Mesh,
                                             .name = "mesh",
                                             .domains = mesh_domains,
                                             .references = mesh_references,
                                             .introduction = "a mesh of ",
                                             .file_rank = 2,
                                             .search_rank = 2,
                                             .needs_unifying = normals_differ,
                                             .unify = move_normals_to_corners,
                                             .drawn = nullptr};

}  // namespace scree
