#include "core/base/execution.hpp"
#include "nodes/geometry/families.hpp"

namespace scree {
namespace {

struct Warning final : Node {
  Warning() : Node("warning", "Warns whoever runs the graph, if a condition holds.") {
    details =
        "Like any node, it runs only if its output is needed, so pass the result through it. `${...}` fills "
        "values into the texts.";
  }

  Input<Geometry> geometry{this, "geometry", required(), "The geometry to pass on."};
  Input<bool> condition{this, "condition", "true", "Whether to warn."};
  Input<std::string> message{this, "message", required(), "What is wrong."};
  Input<std::string> hint{this, "hint", omissible(), "The way out."};
  Output<Geometry> result{this, "geometry", "The same, unchanged."};

  void run(Call& call) const override {
    if (call.get(condition)) warn(call.get(message), call.find(hint).value_or(""));
    call.set(result, call.take(geometry));
  }
};

}  // namespace

void add_warning_node(Registry& registry) { registry.add<Warning>(); }

}  // namespace scree
