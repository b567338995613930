// Decides which operations run, where, and in what order.
//
// An operation goes into the innermost block that is sure to need it, provided that block runs exactly
// as often as the operation changes. Otherwise it starts a block of its own, which runs on demand and
// is remembered until its result may have changed. So nothing runs that is not needed, and nothing runs
// twice for the same inputs.
#pragma once

#include <compare>
#include <vector>

#include "runtime/compile/ir.hpp"

namespace scree {

using BlockId = uint32_t;

/// How long a result stays good.
struct Lifetime {
  enum class Span : uint8_t {
    Forever,
    Run,  ///< Until a simulation starts over or a tuned input changes.
    Frame,
    Pass,
  };
  Span span = Span::Forever;
  /// For Span::Pass.
  ir::ZoneId zone = ir::none;
  auto operator<=>(const Lifetime&) const = default;
};

struct ScheduleOptions {
  /// By index; empty is all.
  std::vector<size_t> outputs;
  /// The inputs, by index, that may change while the rest is kept.
  std::vector<size_t> tuned_inputs;
  /// Whether a needed simulation computes all its items, and not just those that are read.
  bool whole_simulations = false;
  /// Whether the code looks for results in a cache before it computes them.
  bool cached = false;
};

struct Schedule {
  struct Block {
    enum class Kind : uint8_t { OnDemand, Branch, Body };
    Kind kind;
    Lifetime lifetime;
    std::vector<ir::OpId> ops;
    /// The outputs, by index, that it gives at its end.
    std::vector<size_t> outputs;
  };

  /// A switch has two blocks: then and else. A zone has its body. A simulation has three: its
  /// initial values, what it reads to advance, and its body.
  BlockId inner(ir::OpId op, uint32_t which) const { return first_inner[op] + which; }
  static uint32_t inner_count(const ir::Graph& graph, const ir::Op& op);
  /// The block in which an operand is read.
  BlockId reading_block(const ir::Graph& graph, ir::OpId op, size_t operand) const;
  bool is_read(const ir::Graph& graph, const ir::Op& op, size_t operand) const;
  bool has_item(const ir::Graph& graph, const ir::Op& zone, size_t item) const;

  std::vector<Block> blocks;
  /// The blocks that give outputs.
  std::vector<BlockId> roots;
  /// By value: whether something that runs reads it.
  std::vector<bool> needed;
  /// By operation. A parameter's is its zone's body; none if it does not run.
  std::vector<BlockId> block_of;
  /// By operation: whether it has a block on demand to itself, which its readers must ask for first.
  std::vector<bool> on_demand;
  std::vector<BlockId> first_inner;
};

Schedule make_schedule(const ir::Graph& graph, const ScheduleOptions& options);

}  // namespace scree
