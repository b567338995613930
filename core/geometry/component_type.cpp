#include "core/geometry/component_type.hpp"

#include <algorithm>

#include "core/geometry/normals.hpp"

namespace scree {
namespace {

constexpr Domain linked_points[] = {Domain::Point, Domain::Edge};
constexpr Reference edge_ends[] = {{&builtin::point1}, {&builtin::point2}};
constexpr Reference mesh_references[] = {{&builtin::point1}, {&builtin::point2}, {&builtin::corner_point}};

constexpr ComponentType types[] = {
    {ComponentKind::Points, "points", linked_points, edge_ends},
    {ComponentKind::Mesh, "mesh", all_domains, mesh_references, normals_differ, move_normals_to_corners},
    {ComponentKind::Physics, "physics", linked_points, edge_ends},
};
constexpr ComponentKind kinds[] = {ComponentKind::Points, ComponentKind::Mesh, ComponentKind::Physics};

}  // namespace

const ComponentType& type_of_component(ComponentKind kind) { return types[static_cast<size_t>(kind)]; }

const ComponentKind* AllComponents::begin() const { return std::begin(kinds); }
const ComponentKind* AllComponents::end() const { return std::end(kinds); }

std::string_view name_of(ComponentKind kind) { return type_of_component(kind).name; }

bool has_domain(ComponentKind kind, Domain domain) {
  return std::ranges::count(type_of_component(kind).domains, domain) > 0;
}

}  // namespace scree
