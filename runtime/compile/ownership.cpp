#include "runtime/compile/ownership.hpp"

#include <algorithm>

#include "runtime/compile/tree.hpp"

namespace scree {
namespace {

using namespace ir;

/// Which sides of which switches must be chosen for an operation's result to be read. A node of the
/// tree is a side; the root is "always".
class Guards {
 public:
  explicit Guards(const Graph& graph) : graph_(graph), of_op_(graph.ops.size(), none), first_side_(of_op_) {
    tree_.add(none);
    for (const Operand& output : graph.outputs) {
      if (output.place.source != nullptr) read(output.value, 0);
    }
    for (auto id = static_cast<OpId>(graph.ops.size()); id-- > 0;) {
      const Op& op = graph.ops[id];
      if (op.discarded) continue;
      if (of_op_[id] == none) of_op_[id] = 0;
      if (op.kind == Op::Kind::Switch) {
        first_side_[id] = tree_.add(of_op_[id]);
        tree_.add(of_op_[id]);
      }
      for (size_t i = 0; i < op.operands.size(); ++i) {
        // A probe has no place. It must not make a graph invalid that is valid without it.
        if (op.kind != Op::Kind::Zone || op.operands[i].place.source != nullptr)
          read(op.operands[i].value, of_operand(id, i));
      }
    }
  }

  uint32_t of_operand(OpId id, size_t operand) const {
    const bool is_side = graph_.ops[id].kind == Op::Kind::Switch && operand > 0;
    return is_side ? first_side_[id] + static_cast<uint32_t>(operand) - 1 : of_op_[id];
  }
  uint32_t either(uint32_t a, uint32_t b) const { return a == none ? b : tree_.common_ancestor(a, b); }

  bool exclusive(uint32_t a, uint32_t b) const {
    const uint32_t common = tree_.common_ancestor(a, b);
    if (common == a || common == b) return false;
    // The sides of a switch are added in pairs, after the root.
    const uint32_t level = tree_.depth(common) + 1;
    return (tree_.ancestor_at(a, level) - 1) / 2 == (tree_.ancestor_at(b, level) - 1) / 2;
  }

 private:
  void read(ValueId value, uint32_t guard) {
    if (value == none) return;
    uint32_t& known = of_op_[graph_.values[value].producer];
    known = either(known, guard);
  }

  const Graph& graph_;
  Tree tree_;
  std::vector<uint32_t> of_op_;
  std::vector<uint32_t> first_side_;
};

/// An operand along which a world could travel, from its value to `to`.
struct Passage {
  OpId op;
  uint32_t operand;
  /// None at a fork_world, and at a time_step that gives no geometry.
  ValueId to;
  /// A repeat zone's state item leaves both into the next pass and out of the zone.
  ValueId also_to = none;
  bool steps = false;
  bool forks = false;
  bool to_step = false;
  bool to_fork = false;
};

class Analysis {
 public:
  Analysis(Graph& graph, Report& report)
      : graph_(graph),
        report_(report),
        leaving_(graph.values.size()),
        entering_(graph.values.size()),
        holds_(graph.values.size()),
        unknown_(graph.values.size()) {}

  void run() {
    for (OpId id = 0; id < graph_.ops.size(); ++id) {
      if (!graph_.ops[id].discarded) add_passages(id);
    }
    std::vector<bool> owns = holds_;
    spread_forward(owns, false);
    spread_forward(holds_, true);
    spread_forward(unknown_, true);
    spread_backward(owns, &Passage::steps, &Passage::to_step);
    spread_backward(holds_, &Passage::forks, &Passage::to_fork);
    for (const Passage& passage : passages_) check_passage(passage);
    find_guards();
    for (ValueId value = 0; value < leaving_.size(); ++value) {
      check_join(value);
      settle_readers(value);
    }
  }

 private:
  Operand& operand(const Passage& passage) { return graph_.ops[passage.op].operands[passage.operand]; }

  void add(const Passage& passage) {
    const ValueId from = operand(passage).value;
    const auto id = static_cast<uint32_t>(passages_.size());
    for (const ValueId to : {passage.to, passage.also_to}) {
      if (to != none && from == none) unknown_[to] = true;
      if (to != none && from != none) entering_[to].push_back(id);
    }
    if (from == none) return;
    leaving_[from].push_back(id);
    passages_.push_back(passage);
  }

  void add_passages(OpId id) {
    const Op& op = graph_.ops[id];
    if (op.kind == Op::Kind::Switch && graph_.type(op.first_output).type == Type::Geometry) {
      add({id, 1, op.first_output});
      add({id, 2, op.first_output});
    } else if (op.kind == Op::Kind::Zone) {
      const Zone& zone = graph_.zones[op.index];
      for (uint32_t i = 0; i < zone.items.size() && !zone.kind->is_independent(); ++i) {
        if (graph_.type(op.first_output + i).type != Type::Geometry) continue;
        const ValueId parameter = zone.items[i].parameter;
        if (parameter != none) add({id, uint32_t(Zone::initial(i)), parameter, op.first_output + i});
        add({id, uint32_t(Zone::next(i)), parameter, op.first_output + i});
      }
    } else if (op.kind == Op::Kind::Node) {
      const WorldRole role = op.node->world_role;
      const ValueId output = geometry_output(op);
      if (output != none && op.faulty) unknown_[output] = true;
      if (output != none && (role == WorldRole::Creates || role == WorldRole::Forks)) holds_[output] = true;
      if (role == WorldRole::Creates || role == WorldRole::Drops ||
          (role == WorldRole::Carries && output == none))
        return;
      const auto [begin, end] = geometry_operands(graph_, op);
      for (auto i = static_cast<uint32_t>(begin); i < end; ++i) {
        const bool forks = role == WorldRole::Forks;
        add({.op = id,
             .operand = i,
             .to = forks ? none : output,
             .steps = role == WorldRole::Steps,
             .forks = forks});
      }
    }
  }

  /// Whatever is outside a simulation gets a snapshot, from which only a fork can have the world.
  void spread_forward(std::vector<bool>& marked, bool out_of_simulations) {
    std::vector<ValueId> pending;
    for (ValueId value = 0; value < marked.size(); ++value) {
      if (marked[value]) pending.push_back(value);
    }
    while (!pending.empty()) {
      const ValueId from = pending.back();
      pending.pop_back();
      for (const uint32_t id : leaving_[from]) {
        for (const ValueId to : {passages_[id].to, passages_[id].also_to}) {
          if (to == none || marked[to] || (!out_of_simulations && leaves_simulation(to))) continue;
          marked[to] = true;
          pending.push_back(to);
        }
      }
    }
  }

  bool leaves_simulation(ValueId value) const { return graph_.is_simulation(graph_.producer(value)); }

  void spread_backward(const std::vector<bool>& has_world, bool Passage::* is_goal,
                       bool Passage::* leads_there) {
    std::vector<uint32_t> pending;
    for (uint32_t id = 0; id < passages_.size(); ++id) {
      if (passages_[id].*is_goal) pending.push_back(id);
    }
    while (!pending.empty()) {
      Passage& passage = passages_[pending.back()];
      pending.pop_back();
      const ValueId from = operand(passage).value;
      if (passage.*leads_there || !has_world[from]) continue;
      passage.*leads_there = true;
      pending.insert(pending.end(), entering_[from].begin(), entering_[from].end());
    }
  }

  Diagnostic at(const Passage& passage, std::string message, std::string hint) {
    return {operand(passage).place, std::move(message), std::move(hint),
            graph_.uses_of_groups(graph_.ops[passage.op].entry)};
  }

  void note(Diagnostic& diagnostic, const Passage& passage, std::string message) {
    diagnostic.notes.push_back({operand(passage).place, std::move(message)});
    for (Diagnostic::Note& use : graph_.uses_of_groups(graph_.ops[passage.op].entry))
      diagnostic.notes.push_back(std::move(use));
  }

  /// The first passage on the way from this one to a step for which `found` holds.
  const Passage* follow(const Passage& start, FunctionRef<bool(const Passage&)> found) {
    std::vector<const Passage*> pending{&start};
    std::vector<bool> seen(holds_.size());
    for (size_t i = 0; i < pending.size(); ++i) {
      const Passage& passage = *pending[i];
      if (found(passage)) return &passage;
      for (const ValueId to : {passage.to, passage.also_to}) {
        if (to == none || seen[to] || passage.steps) continue;
        seen[to] = true;
        for (const uint32_t id : leaving_[to]) {
          if (passages_[id].to_step) pending.push_back(&passages_[id]);
        }
      }
    }
    return nullptr;
  }

  void note_step(Diagnostic& diagnostic, const Passage& start, std::string message) {
    const Passage* step = follow(start, [](const Passage& passage) { return passage.steps; });
    if (step != nullptr && step != &start)
      diagnostic.notes.push_back({graph_.ops[step->op].place, std::move(message)});
  }

  void check_passage(const Passage& passage) {
    const Op& op = graph_.ops[passage.op];
    const ValueId from = operand(passage).value;
    if (passage.steps && !passage.to_step && !unknown_[from]) {
      report_.add(at(
          passage, fmt::format("{} this time_step", no_world_reaches),
          holds_[from] ? "outside a simulation its world is a snapshot: get one to step with fork_world"
                       : "put the bodies into a world with physics_world; for particles use particle_step"));
    } else if (passage.forks && !passage.to_fork && !unknown_[from]) {
      report_.add(at(passage, fmt::format("{} this fork_world", no_world_reaches),
                     "put the bodies into a world with physics_world"));
    } else if (passage.to_step && graph_.producer(from).zone != graph_.reading_zone(op, passage.operand)) {
      const ZoneId zone = graph_.reading_zone(op, passage.operand);
      const bool has_state = zone == none || !graph_.zones[zone].kind->is_independent();
      Diagnostic fault =
          at(passage, "a physics world from outside the zone is stepped in its body, on every pass",
             fmt::format("{}take a copy with fork_world in the body",
                         has_state ? "make it a state item of the zone, or " : ""));
      fault.notes.push_back({graph_.producer(from).place, "the world comes from here"});
      note_step(fault, passage, "it is stepped here");
      report_.add(std::move(fault));
    }
  }

  void check_join(ValueId value) {
    if (entering_[value].size() < 2 || graph_.producer(value).kind != Op::Kind::Node) return;
    std::vector<const Passage*> worlds;
    for (const uint32_t id : entering_[value]) {
      if (passages_[id].to_step) worlds.push_back(&passages_[id]);
    }
    for (const uint32_t id : entering_[value]) {
      // A world that is only borrowed must not be mistaken for the one that is stepped.
      Passage& passage = passages_[id];
      if (!worlds.empty() && worlds[0]->to_step && !passage.to_step) passage.to_fork = false;
      if (passage.to_fork && !passage.to_step) worlds.push_back(&passage);
    }
    if (worlds.size() < 2) return;
    Diagnostic fault = at(*worlds[1], "this join would receive two physics worlds, or one twice",
                          "pass all but one through snapshot, which keeps the bodies and drops the world");
    note(fault, *worlds[0], "the other comes in here");
    report_.add(std::move(fault));
  }

  /// For each passage, the switch sides that must be chosen for the steps that it leads to to run.
  void find_guards() {
    guards_.emplace(graph_);
    step_guards_.assign(passages_.size(), none);
    for (size_t id = passages_.size(); id-- > 0;) {
      const Passage& passage = passages_[id];
      if (!passage.to_step) continue;
      if (passage.steps || graph_.ops[passage.op].kind != Op::Kind::Node) {
        step_guards_[id] = guards_->of_operand(passage.op, passage.operand);
        continue;
      }
      for (const uint32_t next : leaving_[passage.to]) {
        if (passages_[next].to_step) step_guards_[id] = guards_->either(step_guards_[id], step_guards_[next]);
      }
    }
  }

  void settle_readers(ValueId value) {
    std::vector<uint32_t> owners;
    bool shared = false;
    for (const uint32_t id : leaving_[value]) {
      const Passage& passage = passages_[id];
      shared = shared || (passage.to_fork && !passage.to_step);
      if (!passage.to_step) continue;
      for (const uint32_t earlier : owners) {
        const Passage& other = passages_[earlier];
        if (!guards_->exclusive(step_guards_[earlier], step_guards_[id]))
          return report_branches(value, other, passage);
        // Both may run although only one is stepped, so neither can take the world from the other.
        shared = shared || !guards_->exclusive(guards_->of_operand(other.op, other.operand),
                                               guards_->of_operand(passage.op, passage.operand));
      }
      owners.push_back(id);
    }
    const bool probing = !graph_.outputs.empty() && graph_.outputs[0].place.source == nullptr;
    shared = shared || (probing && owners.size() > 1);
    for (const uint32_t id : leaving_[value]) {
      const Passage& passage = passages_[id];
      if (!passage.to_step && !passage.to_fork) continue;
      operand(passage).world = shared ? WorldUse::Share : WorldUse::Take;
      operand(passage).on_world_path = passage.to_step;
    }
  }

  void report_branches(ValueId value, const Passage& first, const Passage& second) {
    // Branches that meet again in a join are that join's fault, which check_join reports.
    const auto is_crowded_join = [&](const Passage& passage) {
      return passage.to != none && graph_.ops[passage.op].kind == Op::Kind::Node &&
             std::count_if(entering_[passage.to].begin(), entering_[passage.to].end(),
                           [&](uint32_t id) { return passages_[id].to_step; }) > 1;
    };
    if (follow(first, is_crowded_join) != nullptr || follow(second, is_crowded_join) != nullptr) return;

    const Op& producer = graph_.producer(value);
    for (const auto& [kept, stepped] : {std::pair(&first, &second), std::pair(&second, &first)}) {
      const Passage* next = follow(*kept, [&](const Passage& passage) {
        const Op& op = graph_.ops[passage.op];
        return op.kind == Op::Kind::Zone && op.index == producer.zone &&
               graph_.reading_zone(op, passage.operand) == op.index;
      });
      if (next == nullptr || producer.kind != Op::Kind::Parameter || next->to != value) continue;
      const std::string& item = graph_.zones[producer.zone].items[producer.index].name;
      Diagnostic fault = at(
          *next,
          fmt::format("the world in the state item '{}' is stepped, but `next` keeps the old one", item),
          fmt::format(
              "give `next` the stepped one, as in `next: {{{}: $stepped}}`; to step a copy, use fork_world",
              item));
      note(fault, *stepped, "the branch that steps it starts here");
      note_step(fault, *stepped, "it is stepped here");
      return report_.add(std::move(fault));
    }
    Diagnostic fault = at(second, "the physics world is stepped on two branches",
                          "give one branch its own world with fork_world");
    note_step(fault, second, "this branch steps it here");
    note(fault, first, "the other branch starts here");
    note_step(fault, first, "and steps it here");
    report_.add(std::move(fault));
  }

  Graph& graph_;
  Report& report_;
  std::vector<Passage> passages_;
  std::vector<std::vector<uint32_t>> leaving_, entering_;
  /// By value: whether a world may reach it, and whether an error upstream hides that.
  std::vector<bool> holds_, unknown_;
  std::optional<Guards> guards_;
  std::vector<uint32_t> step_guards_;
};

}  // namespace

void assign_worlds(Graph& graph, Report& report) {
  const bool has_physics = std::any_of(graph.ops.begin(), graph.ops.end(), [](const Op& op) {
    return op.node != nullptr &&
           (op.node->world_role == WorldRole::Steps || op.node->world_role == WorldRole::Forks);
  });
  if (has_physics) Analysis(graph, report).run();
}

}  // namespace scree
