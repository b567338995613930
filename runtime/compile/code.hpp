// A graph as flat instructions over numbered slots, which runtime/exec runs.
#pragma once

#include <map>
#include <vector>

#include "core/base/tasks.hpp"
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
    Fork,            ///< Code::forks[a] starts here. It may be run task by task, or straight through.
    EndTask,         ///< Of the fork a. In cached code, b is the task's operation.
    TakeNotes,       ///< The result of the operation a is read, so its warnings count.
    ForEach,         ///< Makes b passes of Code::levels[a], and jumps to d.
    Stop,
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
    /// Whether some reader takes the world out of the slot, perhaps while another thread reads it.
    bool is_guarded = false;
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
    /// Bools that the machine sets for each frame: take the initial values; leave the state as it is; do not
    /// run at all.
    Slot starts, holds, idles;
    /// By item, its outputs included; none where it is not computed.
    std::vector<Slot> items;
  };
  struct Routine {
    uint32_t start = 0;
    /// Into `levels`: where it runs, whoever asks.
    uint32_t level = 0;
    std::vector<Slot> results;
  };
  struct Task {
    uint32_t start = 0;
    /// Its last operation, the only one that others read. None if it only asks for a routine.
    ir::OpId op = ir::none;
    /// By that operation's outputs; none where nothing reads it. Filled in cached code only.
    std::vector<Slot> results;
    /// The tasks whose results it reads.
    std::vector<uint32_t> sources;
    /// The values that it is the last to read, and those that it reads while their last reader may be
    /// running.
    std::vector<Slot> ended, held;
    bool is_read_outside = true, is_storable = false;
  };
  /// A block as tasks.
  struct Fork {
    std::vector<Task> tasks;
    TaskOrder order;
    /// Whether two of its costly tasks can run at once.
    bool is_wide = false;
    bool is_cached = false;
    /// The instruction after it.
    uint32_t end = 0;
    /// For ForkPlanner.
    size_t end_use = 0;
  };
  /// The body of a zone with independent passes, which runs on slots of its own. Level 0 is all the rest.
  struct Level {
    struct Item {
      /// Where a pass leaves it, and where the zone does.
      Slot given, gathered;
      Type type;
      bool is_probe;
    };
    ir::OpId op = ir::none;
    uint32_t parent = 0, start = 0;
    Slot iteration = 0;
    std::vector<Item> items;
    /// What it reads of the levels around it, but for the results of routines.
    std::vector<Slot> captured;
    std::vector<uint32_t> calls_that_make_objects;
  };

  std::vector<Instruction> instructions;
  std::vector<Read> reads;
  std::vector<Call> calls;
  std::vector<Routine> routines;
  std::vector<Fork> forks;
  std::vector<Level> levels{1};
  bool is_cached = false;
  /// By operation: whether it has code.
  std::vector<bool> runs;
  /// First those of Lifetime::Span::Run and Frame.
  std::vector<Remembered> forgettable{2};
  static constexpr size_t per_run = 0, per_frame = 1;

  /// What the slots hold before anything runs.
  std::vector<Value> slots;
  Slot frame = 0, time = 0, delta_time = 0;
  /// By ir::Graph::input_parts and by output; none where it is not used.
  std::vector<Slot> inputs, outputs;
  /// The instructions that run the simulations for a frame, and that fill the outputs.
  uint32_t run_simulations = 0, compute_outputs = 0;
  /// Each after those that it reads.
  std::vector<Simulation> simulations;
};

Code generate_code(const ir::Graph& graph, const ScheduleOptions& options = {});

}  // namespace scree
