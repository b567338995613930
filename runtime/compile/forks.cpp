#include "runtime/compile/forks.hpp"

#include <algorithm>
#include <unordered_set>

namespace scree {

using namespace ir;

ForkPlanner::ForkPlanner(const Graph& graph, const Schedule& plan, const Liveness& liveness, bool cached)
    : graph_(graph),
      plan_(plan),
      liveness_(liveness),
      cached_(cached),
      costly_(graph.ops.size()),
      follows_work_(costly_),
      passes_world_(costly_),
      reads_(graph.ops.size()),
      last_read_(graph.ops.size()),
      reads_pinned_(plan.blocks.size()) {
  for (const OpId id : graph.order) {
    const Op& op = graph.ops[id];
    if (!op.runs() || plan.block_of[id] == none) continue;
    follows_work_[id] = op.kind == Op::Kind::Node || op.kind == Op::Kind::Zone;
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (!plan.is_read(graph, op, i)) continue;
      const OpId source = graph.values[op.operands[i].value].producer;
      ++reads_[source];
      follows_work_[id] = follows_work_[id] || follows_work_[source];
      passes_world_[source] = passes_world_[source] || op.operands[i].world != WorldUse::Drop;
    }
    costly_[id] = op.kind == Op::Kind::Switch ? follows_work_[id] : is_costly(op);
  }
  for (const Schedule::Block& block : plan.blocks) {
    for (const size_t output : block.outputs) ++reads_[graph.values[graph.outputs[output].value].producer];
  }
}

/// A node that only builds a field is not, unless it is a host's.
bool ForkPlanner::is_costly(const Op& op) const {
  if (op.kind != Op::Kind::Node) return op.kind == Op::Kind::Zone;
  const auto is_large = [&](ValueId value) { return !can_be_field(graph_.type(value).type); };
  for (ValueId value = op.first_output; value < op.first_output + op.output_count; ++value) {
    if (is_large(value) || (!op.node->variant.empty() && !graph_.type(value).field)) return true;
  }
  return std::ranges::any_of(op.operands, is_large, &Operand::value);
}

/// The cache holds no world, and cannot weigh what a field holds.
bool ForkPlanner::is_storable(OpId id) const {
  const Op& op = graph_.ops[id];
  for (ValueId value = op.first_output; value < op.first_output + op.output_count; ++value) {
    if (plan_.needed[value] && graph_.type(value).field) return false;
  }
  return costly_[id] && !passes_world_[id] && !graph_.is_simulation(op);
}

bool ForkPlanner::is_pinned(OpId id) const {
  const Op& op = graph_.ops[id];
  const auto first = liveness_.pinned.begin() + op.first_output;
  return std::find(first, first + op.output_count, true) != first + op.output_count;
}

bool ForkPlanner::is_cached(BlockId block) const {
  return cached_ && plan_.blocks[block].lifetime.span != Lifetime::Span::Pass;
}

std::vector<ForkPlanner::Draft> ForkPlanner::cut(BlockId block) const {
  const std::span<const OpId> ops = plan_.blocks[block].ops;
  const bool is_in_loop = plan_.blocks[block].lifetime.span == Lifetime::Span::Pass;
  if (std::ranges::none_of(ops, [&](OpId id) { return follows_work_[id]; })) return {};

  // Backwards, so that a cheap operation knows whether the task after it is its only reader.
  std::vector<size_t> starts;
  std::vector<OpId> sources;
  for (size_t i = ops.size(); i-- > 0;) {
    const Op& op = graph_.ops[ops[i]];
    constexpr size_t most_sources = 256;
    if (starts.empty() || costly_[ops[i]] || sources.size() > most_sources ||
        std::erase(sources, ops[i]) < reads_[ops[i]]) {
      starts.emplace_back();
      sources.clear();
    }
    starts.back() = i;
    for (size_t k = 0; k < op.operands.size(); ++k) {
      const OpId source = graph_.values[op.operands[k].value].producer;
      if (plan_.block_of[source] == block && plan_.is_read(graph_, op, k)) sources.push_back(source);
    }
  }

  std::vector<Draft> drafts;
  std::unordered_set<OpId> fetched;
  size_t costly = 0;
  for (size_t i = starts.size(); i-- > 0;) {
    const std::span<const OpId> own =
        ops.subspan(starts[i], (i > 0 ? starts[i - 1] : ops.size()) - starts[i]);
    for (const OpId id : is_in_loop ? std::span<const OpId>() : own) {
      const Op& op = graph_.ops[id];
      for (size_t k = 0; k < op.operands.size(); ++k) {
        const OpId source = graph_.values[op.operands[k].value].producer;
        // A simulation has run before anything asks for it.
        if (plan_.on_demand[source] && follows_work_[source] && !graph_.is_simulation(graph_.ops[source]) &&
            plan_.is_read(graph_, op, k) && plan_.reading_block(graph_, id, k) == block &&
            fetched.insert(source).second) {
          drafts.push_back({.fetched = source});
        }
      }
    }
    drafts.push_back({own});
    costly += costly_[own.back()] ? 1 : 0;
  }
  return is_cached(block) || costly + fetched.size() > 1 ? drafts : std::vector<Draft>();
}

void ForkPlanner::note_read(ValueId value, Slot slot) {
  const OpId source = graph_.values[value].producer;
  if (plan_.block_of[source] == none) return;
  last_read_[source] = uses_.size();
  uses_.push_back({value, slot, false});
  if (plan_.on_demand[source]
          ? reads_pinned_[plan_.block_of[source]]
          : graph_.ops[source].runs() && liveness_.routine_of[plan_.block_of[source]] != routine_) {
    reads_pinned_[routine_] = true;
  }
}

class ForkPlanner::Connector {
 public:
  Connector(const ForkPlanner& planner, Code::Fork& fork)
      : planner_(planner), graph_(planner.graph_), fork_(fork) {}

  void add(const Draft& draft) {
    task_ = static_cast<uint32_t>(fork_.order.waits.size());
    fork_.order.add_task();
    last_costly_.push_back(none);
    const OpId last = draft.ops.empty() ? draft.fetched : draft.ops.back();
    const Op& op = graph_.ops[last];
    costly_.push_back(draft.ops.empty() || planner_.costly_[last]);
    edits_.push_back(op.kind != Op::Kind::Node || geometry_output(op) != none);
    for (const Use& use : std::span(planner_.uses_).subspan(draft.first_use, draft.end_use - draft.first_use))
      use.ends ? add_end(use) : add_read(use);
    if (std::exchange(asks_for_pinned_, false)) wait_for_pinned();

    task_of_[last] = task_;
    if (!draft.ops.empty() && planner_.is_pinned(last)) pinned_.push_back(task_);
    if (!costly_[task_]) return;
    fork_.is_wide = fork_.is_wide || last_costly_[task_] != previous_costly_;
    last_costly_[task_] = previous_costly_ = task_;
  }

 private:
  void wait_for(uint32_t earlier) {
    fork_.order.wait_for(earlier);
    const uint32_t theirs = last_costly_[earlier];
    uint32_t& own = last_costly_[task_];
    if (theirs != none) own = own == none ? theirs : std::max(own, theirs);
  }

  void wait_for_pinned() {
    for (const uint32_t earlier : pinned_) wait_for(earlier);
    // This task can stand for all that it waits for, at the price of some waiting that is not needed.
    constexpr size_t most = 32;
    if (pinned_.size() > most) pinned_ = {task_};
  }

  void add_read(const Use& use) {
    const OpId source = graph_.values[use.value].producer;
    if (const auto found = task_of_.find(source); found != task_of_.end()) {
      wait_for(found->second);
      fork_.tasks[task_].sources.push_back(found->second);
    }
    asks_for_pinned_ = asks_for_pinned_ || (planner_.plan_.on_demand[source] &&
                                            planner_.reads_pinned_[planner_.plan_.block_of[source]]);
    if (!is_plain(graph_.type(use.value).type) || graph_.type(use.value).field) {
      std::vector<uint32_t>& readers = readers_[use.value];
      if (readers.empty() || readers.back() != task_) readers.push_back(task_);
    }
  }

  /// An editor waits for those that only read, so that it need not copy. Others may overlap, and then the
  /// value stays in its slot for them.
  void add_end(const Use& use) {
    fork_.tasks[task_].ended.push_back(use.slot);
    const bool is_geometry = graph_.type(use.value).type == Type::Geometry;
    for (const uint32_t reader : std::exchange(readers_[use.value], {})) {
      if (reader == task_) continue;
      if (!costly_[reader] || (is_geometry && edits_[task_] && !edits_[reader])) {
        wait_for(reader);
      } else {
        fork_.tasks[reader].held.push_back(use.slot);
      }
    }
  }

  const ForkPlanner& planner_;
  const Graph& graph_;
  Code::Fork& fork_;
  uint32_t task_ = 0, previous_costly_ = none;
  /// By task.
  std::vector<bool> costly_, edits_;
  /// By task: the last costly one among itself and those that it waits for.
  std::vector<uint32_t> last_costly_;
  std::unordered_map<OpId, uint32_t> task_of_;
  std::unordered_map<ValueId, std::vector<uint32_t>> readers_;
  /// The tasks whose results a block on demand reads.
  std::vector<uint32_t> pinned_;
  bool asks_for_pinned_ = false;
};

void ForkPlanner::connect(Code::Fork& fork, std::span<const Draft> drafts) {
  Connector connector(*this, fork);
  for (size_t i = 0; i < drafts.size(); ++i) {
    connector.add(drafts[i]);
    if (fork.is_cached && !drafts[i].ops.empty()) fork.tasks[i].is_storable = is_storable(fork.tasks[i].op);
  }
  fork.end_use = uses_.size();
  if (!fork.is_wide) fork.order = {};
  if (!fork.is_wide && !fork.is_cached) fork.tasks = {};
}

void ForkPlanner::finish(std::span<Code::Fork> forks) const {
  for (Code::Fork& fork : forks) {
    for (Code::Task& task : fork.tasks) {
      task.is_read_outside =
          !fork.is_cached || (task.op != none && (plan_.on_demand[task.op] || is_pinned(task.op) ||
                                                  last_read_[task.op] >= fork.end_use));
    }
  }
}

}  // namespace scree
