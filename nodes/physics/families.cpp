#include "nodes/physics/families.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "nodes/nodes.hpp"

namespace scree {
namespace body_nodes {
namespace {

std::string default_of(const Builtin& attribute) {
  if (!attribute.choices.empty()) return choices_of(attribute).front();
  const Word word = attribute.default_words[0];
  if (attribute.type == Type::Bool) return word != 0 ? "true" : "false";
  if (attribute.type == Type::Int) return std::to_string(std::bit_cast<int32_t>(word));
  const bool from_shape = &attribute == &builtin::inertia || &attribute == &builtin::center_of_mass;
  if (from_shape || attribute.type == Type::String || attribute.type == Type::Rotation) return "";
  const auto value = std::bit_cast<float>(word);
  return std::isinf(value) ? "unlimited" : fmt::format("{}", value);
}

}  // namespace

AttributeSockets::AttributeSockets(Node* node, std::initializer_list<const Builtin*> attributes) {
  for (const Builtin* attribute : attributes) {
    const std::string fallback = default_of(*attribute);
    Socket socket{.name = std::string(attribute->name),
                  .type = attribute->type,
                  .field = true,
                  .fallback = omissible(),
                  .description = std::string(attribute->description),
                  .choices = choices_of(*attribute)};
    if (!fallback.empty()) socket.description += fmt::format(" By default {}.", fallback);
    sockets_.emplace_back(attribute, InputSocket(node, std::move(socket)));
  }
}

std::vector<field::Assignment> AttributeSockets::given(const Call& call) const {
  std::vector<field::Assignment> assignments;
  for (const auto& [attribute, socket] : sockets_) {
    if (call.has(socket))
      assignments.push_back({std::string(attribute->name), call.values(socket)[0].field()});
  }
  return assignments;
}

void AttributeSockets::assign(const Call& call, Component& component,
                              std::initializer_list<std::pair<const Builtin*, AnyField>> own) const {
  std::vector<field::Assignment> all = given(call);
  for (const auto& [attribute, value] : own) all.push_back({std::string(attribute->name), value});
  field::assign(component, Domain::Point, all);
}

const InputSocket& AttributeSockets::operator[](const Builtin& attribute) const {
  return std::find_if(sockets_.begin(), sockets_.end(),
                      [&](const auto& entry) { return entry.first == &attribute; })
      ->second;
}

bool has_bodies(const Geometry& geometry) {
  if (geometry.find(ComponentKind::Physics) == nullptr &&
      geometry.size(ComponentKind::Points) + geometry.size(ComponentKind::Mesh) > 0) {
    warn("the geometry has points or a mesh, but no bodies", "make bodies with rigid_bodies");
  }
  return geometry.size(ComponentKind::Physics) > 0;
}

}  // namespace body_nodes

void add_physics_nodes(Registry& registry) {
  body_nodes::add_shapes(registry);
  body_nodes::add_bodies(registry);
  body_nodes::add_constraints(registry);
  body_nodes::add_glue(registry);
  body_nodes::add_loads(registry);
  body_nodes::add_rays(registry);
  body_nodes::add_worlds(registry);
  body_nodes::add_drawing(registry);
  registry.begin_category("Cloth, rope and soft bodies");
  body_nodes::add_matter(registry);
  body_nodes::add_matter_edits(registry);
  registry.begin_category("Grains and liquid");
  body_nodes::add_flows(registry);
}

}  // namespace scree
