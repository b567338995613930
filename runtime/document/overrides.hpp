// Changes a socket in a graph's text after it is parsed, as `--set node.socket=value` asks.
#pragma once

#include "runtime/document/yaml.hpp"

namespace scree {

/// `path` leads from a name under `nodes` through sockets and the nodes of zones: `sim.stepped.substeps`.
/// Only its last part may be absent from the graph. Gives the document of the value, which must outlive the
/// graph's.
std::unique_ptr<Document> override_socket(Document& graph, const std::string& path, const std::string& value,
                                          Report& report);

}  // namespace scree
