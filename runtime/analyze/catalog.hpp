// Everything that can follow `type:`, described alike: nodes, zones, switch and the library's groups.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "core/geometry/builtin.hpp"
#include "core/node/registry.hpp"

namespace scree {

struct NodeType {
  std::string name, category, summary, details;
  std::vector<Socket> inputs, outputs;
};

/// By category, then by name. Hidden sockets are left out.
std::vector<NodeType> node_types(const std::shared_ptr<const Registry>& registry);
/// A graph file as the node that it is when used as a group.
NodeType group_type(const std::string& path, const std::shared_ptr<const Registry>& registry);

/// "float field", "many geometry".
std::string type_text(const Socket& socket);
/// "clamp(float x, float low, float high) → float"
std::string signature_of(const Function& function);
/// As a graph would write it.
std::string default_text(const Builtin& attribute);
/// Empty for a function that only the compiler calls.
std::string description_of(const std::vector<Function>& overloads);

std::string catalog_json(const Registry& registry, const std::vector<NodeType>& types);
std::string node_json(const NodeType& type);
std::string schema_json(const std::vector<NodeType>& types);

}  // namespace scree
