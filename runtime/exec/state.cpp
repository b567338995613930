#include "runtime/exec/state.hpp"

#include <algorithm>

#include "runtime/bake/simulation_bake.hpp"

namespace scree {

const Code::Simulation& find_simulation(const Code& code, ir::OpId zone) {
  return *std::find_if(code.simulations.begin(), code.simulations.end(),
                       [&](const Code::Simulation& simulation) { return simulation.op == zone; });
}

bake::State get_state(const ir::Graph& graph, Machine& machine, const Code::Simulation& simulation) {
  const ir::Zone& zone = graph.zones[graph.ops[simulation.op].index];
  bake::State state;
  for (size_t i = 0; i < simulation.items.size(); ++i) {
    if (simulation.items[i] != ir::none && bake::is_storable(graph, simulation.op, i))
      state[zone.items[i].name] = machine.slot(simulation.items[i]);
  }
  return state;
}

void set_state(const ir::Graph& graph, Machine& machine, const Code::Simulation& simulation,
               bake::State state) {
  const ir::Zone& zone = graph.zones[graph.ops[simulation.op].index];
  for (size_t i = 0; i < simulation.items.size(); ++i) {
    const auto item = state.find(zone.items[i].name);
    if (simulation.items[i] != ir::none && item != state.end())
      machine.slot(simulation.items[i]) = std::move(item->second);
  }
}

bool may_be_forked(const ir::Graph& graph, const Code& code, ir::OpId zone) {
  const std::vector<bool> feeds = ir::find_feeders(graph, zone);
  return std::any_of(code.calls.begin(), code.calls.end(), [&](const Code::Call& call) {
    const ir::Op& op = graph.ops[call.op];
    return op.node != nullptr && op.node->world_role == WorldRole::Forks && !feeds[call.op] &&
           (op.zone != ir::none || (op.causes.bits & ir::Causes::Simulation) != 0);
  });
}

}  // namespace scree
