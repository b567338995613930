// Cuts a block's code into tasks, and finds which must wait for which.
//
// A task is a costly operation with the cheap ones that only it reads. Tasks are stretches of the block's own
// code, so running them in turn is the same as running straight through it.
#pragma once

#include "runtime/compile/code.hpp"
#include "runtime/compile/liveness.hpp"

namespace scree {

class ForkPlanner {
 public:
  /// A task before its code is made.
  struct Draft {
    std::span<const ir::OpId> ops;
    /// Where there are no operations: one on demand, which this task asks for ahead of its readers.
    ir::OpId fetched = ir::none;
    /// Its range among the uses.
    size_t first_use = 0, end_use = 0;
  };

  ForkPlanner(const ir::Graph& graph, const Schedule& plan, const Liveness& liveness, bool cached);

  /// Whether the block's results are looked for in the cache.
  bool is_cached(BlockId block) const;
  /// Whether the operation is costly or reads one that is. Only such a result can come with warnings.
  bool follows_work(ir::OpId op) const { return follows_work_[op]; }
  /// Empty for a block that is not worth cutting.
  std::vector<Draft> cut(BlockId block) const;

  // The code generator tells of each use of a value, in the order of the code.
  void begin_routine(BlockId block) { routine_ = block; }
  void note_read(ir::ValueId value, Slot slot);
  /// The value is moved from its slot, or released.
  void note_end(ir::ValueId value, Slot slot) { uses_.push_back({value, slot, true}); }
  size_t use_count() const { return uses_.size(); }

  /// Completes a fork whose tasks have their code.
  void connect(Code::Fork& fork, std::span<const Draft> drafts);
  /// Once all code is made: marks the tasks whose results are read outside their forks.
  void finish(std::span<Code::Fork> forks) const;

 private:
  struct Use {
    ir::ValueId value;
    Slot slot;
    bool ends;
  };
  class Connector;

  bool is_costly(const ir::Op& op) const;
  bool is_storable(ir::OpId id) const;
  bool is_pinned(ir::OpId id) const;

  const ir::Graph& graph_;
  const Schedule& plan_;
  const Liveness& liveness_;
  bool cached_;
  /// By operation.
  std::vector<bool> costly_, follows_work_, passes_world_;
  std::vector<uint32_t> reads_;
  std::vector<size_t> last_read_;
  /// By block on demand: whether it reads what another block computes in its course.
  std::vector<bool> reads_pinned_;
  std::vector<Use> uses_;
  BlockId routine_ = ir::none;
};

}  // namespace scree
