// Turns a scheduled graph into Code. Its parts are in code.cpp and code_zones.cpp.
#pragma once

#include "runtime/compile/forks.hpp"

namespace scree {

class Generator {
 public:
  Generator(const ir::Graph& graph, const ScheduleOptions& options);
  Code run();

 private:
  using Kind = Instruction::Kind;
  using OpId = ir::OpId;
  using ValueId = ir::ValueId;

  // code.cpp
  Slot add_slot(Value initial);
  Slot slot(ValueId value);
  Code::Remembered* remembered(BlockId block);
  uint32_t here() const { return static_cast<uint32_t>(code_.instructions.size()); }
  uint32_t emit(Instruction instruction);
  void land(uint32_t jump) { code_.instructions[jump].d = last_label_ = here(); }
  /// Makes sure that the value is there.
  Slot demand(ValueId value);
  uint32_t add_read(Slot from, StaticType type, bool move, ir::WorldUse world);
  uint32_t read(OpId id, size_t operand);
  bool moves(OpId id, size_t operand);
  void copy(Slot from, Slot to, StaticType type, bool move, ir::WorldUse world = ir::WorldUse::Share);
  void release(const std::unordered_map<uint32_t, std::vector<ValueId>>& lists, uint32_t key);
  void emit_routine(BlockId block);
  uint32_t emit_entry(const std::vector<std::pair<uint32_t, Slot>>& routines);
  void emit_block(BlockId block);
  void emit_op(OpId id);
  bool emit_scalar(const ir::Op& op);
  void emit_call(OpId id);
  void emit_switch(OpId id);
  void guard_reads();

  // code_zones.cpp
  void find_levels();
  void capture(ValueId value);
  void emit_zone(OpId id);
  std::vector<Slot> item_slots(const ir::Op& op);
  void set_initial(OpId id, const std::vector<Slot>& items, bool outputs_only);
  void emit_passes(OpId id, BlockId body, const std::vector<Slot>& items, Slot counter, Slot count);
  void end_pass(OpId id, BlockId body, const std::vector<Slot>& items);
  bool is_parameter(ValueId value, const ir::Op& zone) const;
  Slot assign_stop(OpId id);
  void assign_next(OpId id, const std::vector<Slot>& items);
  bool writes_in_place(const ir::Op& zone, const std::vector<Slot>& sources, size_t item, Slot to);
  void publish(const ir::Op& op, const std::vector<Slot>& items, bool move);
  void emit_repeat(OpId id);
  void emit_simulation(OpId id);
  void emit_for_each(OpId id);

  const ir::Graph& graph_;
  const Schedule plan_;
  const Liveness liveness_;
  ForkPlanner forks_;
  Code code_;
  std::vector<Slot> slots_;
  /// By block: into Code::routines and Code::levels.
  std::vector<uint32_t> routines_, levels_;
  /// Into Code::forgettable.
  std::map<ir::ZoneId, uint32_t> per_pass_;
  Slot never_ = 0;
  uint32_t last_label_ = 0, level_ = 0;
};

}  // namespace scree
