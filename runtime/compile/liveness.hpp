// Finds each value's last reader, which gets it by move and so can edit it without a copy.
#pragma once

#include <unordered_map>
#include <vector>

#include "runtime/compile/schedule.hpp"

namespace scree {

struct Liveness {
  bool moves(ir::OpId op, size_t operand) const { return last_reads[first_operand[op] + operand]; }

  std::vector<bool> last_reads;
  std::vector<uint32_t> first_operand;
  /// By value: whether it is read by another block on demand than its own, at times that are not known.
  std::vector<bool> pinned;
  /// By block: the block on demand that it is part of.
  std::vector<BlockId> routine_of;
  /// By output.
  std::vector<bool> output_moves;
  /// Values to let go of after a switch or a zone, which may not have read them for the last time.
  std::unordered_map<ir::OpId, std::vector<ir::ValueId>> release_after;
  /// Values to let go of at the end of a block, which a block on demand may read until then.
  std::unordered_map<BlockId, std::vector<ir::ValueId>> release_at_end;
};

Liveness find_liveness(const ir::Graph& graph, const Schedule& plan);

}  // namespace scree
