#include "runtime/compile/liveness.hpp"

namespace scree {
namespace {

using namespace ir;

/// Walks each block backwards: the first read that it meets is the last to run.
class Walker {
 public:
  Walker(const Graph& graph, const Schedule& plan)
      : graph_(graph),
        plan_(plan),
        routine_(plan.blocks.size(), none),
        loop_(routine_),
        live_(graph.values.size()),
        pinned_(live_) {
    uint32_t operands = 0;
    for (const Op& op : graph.ops) {
      result_.first_operand.push_back(operands);
      operands += static_cast<uint32_t>(op.operands.size());
    }
    result_.last_reads.resize(operands);
    result_.output_moves.resize(graph.outputs.size());
  }

  Liveness run() {
    // A block is numbered after the one that holds its operation.
    for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
      if (plan_.blocks[block].kind == Schedule::Block::Kind::OnDemand) routine_[block] = loop_[block] = block;
      for (const OpId id : plan_.blocks[block].ops) note_inner_blocks(id, block);
    }
    for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
      for (const OpId id : plan_.blocks[block].ops) pin_operands(id, block);
      for (const size_t output : plan_.blocks[block].outputs) pin(graph_.outputs[output].value, block);
    }
    for (BlockId block = 0; block < plan_.blocks.size(); ++block) {
      if (routine_[block] != block) continue;
      const std::vector<size_t>& outputs = plan_.blocks[block].outputs;
      for (auto output = outputs.rbegin(); output != outputs.rend(); ++output) {
        result_.output_moves[*output] = read(graph_.outputs[*output].value, block);
      }
      walk(block);
    }
    result_.pinned = std::move(pinned_);
    result_.routine_of = std::move(routine_);
    return std::move(result_);
  }

 private:
  void note_inner_blocks(OpId id, BlockId block) {
    for (uint32_t i = 0; i < Schedule::inner_count(graph_, graph_.ops[id]); ++i) {
      const BlockId inner = plan_.inner(id, i);
      routine_[inner] = routine_[block];
      loop_[inner] = plan_.blocks[inner].kind == Schedule::Block::Kind::Body ? inner : loop_[block];
    }
  }

  BlockId home(ValueId value) const { return plan_.block_of[graph_.values[value].producer]; }
  bool holds_memory(ValueId value) const {
    return graph_.type(value).field || !is_plain(graph_.type(value).type);
  }

  void pin_operands(OpId id, BlockId block) {
    const Op& op = graph_.ops[id];
    for (size_t i = 0; i < op.operands.size(); ++i) {
      if (plan_.is_read(graph_, op, i)) pin(op.operands[i].value, block);
    }
  }

  /// A block on demand runs at times that are not known here, so what it reads from outside stays put.
  void pin(ValueId value, BlockId reader) {
    if (pinned_[value] || (home(value) != none && routine_[home(value)] == routine_[reader])) return;
    pinned_[value] = true;
    if (home(value) != none && holds_memory(value) && graph_.producer(value).runs() &&
        !plan_.on_demand[graph_.values[value].producer]) {
      result_.release_at_end[home(value)].push_back(value);
    }
  }

  /// Whether this read may move the value.
  bool read(ValueId value, BlockId block) {
    if (pinned_[value] || live_[value] || !holds_memory(value)) return false;
    live_[value] = true;
    became_live_.push_back(value);
    return loop_[home(value)] == loop_[block];
  }

  void read_operands(OpId id, BlockId block) {
    const Op& op = graph_.ops[id];
    for (size_t i = op.operands.size(); i-- > 0;) {
      if (!plan_.is_read(graph_, op, i) || plan_.reading_block(graph_, id, i) != block) continue;
      result_.last_reads[result_.first_operand[id] + i] = read(op.operands[i].value, block);
    }
  }

  void walk_inner(OpId id, uint32_t which) {
    read_operands(id, plan_.inner(id, which));
    walk(plan_.inner(id, which));
  }

  void walk(BlockId block) {
    const std::vector<OpId>& ops = plan_.blocks[block].ops;
    for (auto id = ops.rbegin(); id != ops.rend(); ++id) {
      const size_t mark = became_live_.size();
      if (graph_.ops[*id].kind == Op::Kind::Switch) {
        // Only one side runs, so each may have the last read.
        walk_inner(*id, 0);
        const std::vector<ValueId> first_side(became_live_.begin() + long(mark), became_live_.end());
        for (const ValueId value : first_side) live_[value] = false;
        walk_inner(*id, 1);
        for (const ValueId value : first_side) live_[value] = true;
      } else {
        for (uint32_t i = Schedule::inner_count(graph_, graph_.ops[*id]); i-- > 0;) walk_inner(*id, i);
      }
      for (size_t i = mark; i < became_live_.size(); ++i) {
        if (home(became_live_[i]) == block) result_.release_after[*id].push_back(became_live_[i]);
      }
      read_operands(*id, block);
    }
  }

  const Graph& graph_;
  const Schedule& plan_;
  Liveness result_;
  /// By block: the block on demand that it is part of, and the innermost loop's body or else that again.
  std::vector<BlockId> routine_, loop_;
  std::vector<bool> live_, pinned_;
  std::vector<ValueId> became_live_;
};

}  // namespace

Liveness find_liveness(const Graph& graph, const Schedule& plan) { return Walker(graph, plan).run(); }

}  // namespace scree
