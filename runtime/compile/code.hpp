// A graph as flat instructions over numbered slots, which runtime/exec runs.
#pragma once

#include <map>
#include <vector>

#include "runtime/compile/schedule.hpp"

namespace scree {

using Slot = uint32_t;

struct Instruction {
  enum class Kind : uint8_t {
    // d = a op b, on single floats, ints and bools. The commonest have kinds of their own.
    Add,
    Subtract,
    Multiply,
    AddInt,
    Scalar,
    CopyWord,        ///< d = a, a single float, int or bool.
    Transfer,        ///< d = Code::reads[a].
    Widen,           ///< d = Code::reads[a] as the type b.
    Function,        ///< Code::calls[a].
    Node,            ///< Code::calls[a].
    Release,         ///< Lets go of a.
    Jump,            ///< To d.
    JumpIf,          ///< To d if a.
    JumpUnless,      ///< To d unless a.
    Demand,          ///< Runs the routine a unless it is remembered.
    Return,          ///< From the routine a.
    Forget,          ///< Code::forgettable[a].
    BeginPasses,     ///< Sets the counter a to 0, and jumps to d if b is not positive.
    EndPass,         ///< Counts a up, and jumps to d unless it has reached b or c is true.
    CheckSubsteps,   ///< Fails, as the operation b, unless a is positive.
    SetSubstepTime,  ///< d = the time at the end of substep a of b.
  };

  Kind kind;
  field::Op op{};
  uint32_t a = 0, b = 0, c = 0, d = 0;
};

struct Code {
  struct Read {
    Slot slot;
    bool move = false;
    bool is_geometry = false;
    ir::WorldUse world = ir::WorldUse::Drop;
  };
  struct Call {
    ir::OpId op;
    /// Its arguments are `count` reads from this one on.
    uint32_t first_read, count;
    /// By output; none where nothing reads it.
    std::vector<Slot> results;
    CallSite site;
    /// For a node that carries a world: the arguments that may bring it, and the output that gets it.
    uint32_t carried_begin = 0, carried_end = 0, carrier = 0;
  };
  /// The routines whose results have one lifetime, and the slots that hold those.
  struct Remembered {
    std::vector<uint32_t> routines;
    std::vector<Slot> slots;
  };
  struct Simulation {
    ir::OpId op;
    uint32_t routine;
    /// Bools that the machine sets for each frame: take the initial values; leave the state as it is.
    Slot starts, holds;
    /// By item, its outputs included; none where it is not computed.
    std::vector<Slot> items;
  };

  std::vector<Instruction> instructions;
  std::vector<Read> reads;
  std::vector<Call> calls;
  /// Where each routine starts.
  std::vector<uint32_t> routines;
  /// First those of Lifetime::Span::Run and Frame.
  std::vector<Remembered> forgettable{2};
  static constexpr size_t per_run = 0, per_frame = 1;

  /// What the slots hold before anything runs.
  std::vector<Value> slots;
  Slot frame = 0, time = 0, delta_time = 0;
  /// By ir::Graph::input_parts and by output; none where it is not used.
  std::vector<Slot> inputs, outputs;
  /// The routines that fill the outputs.
  std::vector<uint32_t> roots;
  /// Each after those that it reads.
  std::vector<Simulation> simulations;
};

Code generate_code(const ir::Graph& graph, const ScheduleOptions& options = {});

}  // namespace scree
