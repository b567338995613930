#include "runtime/exec/runner.hpp"

#include "core/base/execution.hpp"

namespace scree {
namespace {

/// Adds the time and the copying within its life to a cost, if there is one.
class Meter {
 public:
  Meter(std::vector<Cost>* costs, ir::OpId op) : cost_(costs != nullptr ? &(*costs)[op] : nullptr) {
    if (cost_ == nullptr) return;
    copied_ = Execution::current().counters.bytes_copied;
    start_ = std::chrono::steady_clock::now();
  }
  ~Meter() {
    if (cost_ == nullptr) return;
    const auto time = std::chrono::steady_clock::now() - start_;
    static std::mutex mutex;
    const std::lock_guard lock(mutex);
    cost_->time += time;
    cost_->bytes_copied += Execution::current().counters.bytes_copied - copied_;
    ++cost_->calls;
  }
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;

 private:
  Cost* cost_;
  uint64_t copied_ = 0;
  std::chrono::steady_clock::time_point start_;
};

thread_local Runner* running = nullptr;

}  // namespace

Runner* Runner::current() { return running; }

void Runner::hand_out(Workspace& space, bool is_shared, Notes& into, FunctionRef<void(Runner&)> work) const {
  Runner runner(machine_, space);
  runner.is_shared_ = is_shared;
  runner.depth_ = depth_ + 1;
  try {
    work(runner);
  } catch (const Failure&) {
    into.add(runner.notes);
    throw;
  }
  into.add(runner.notes);
}

std::optional<TaskFailure> Runner::spread(size_t count, const TaskOrder* order,
                                          FunctionRef<void(size_t)> task) {
  if (count > 1 && machine_.options_.spreads) {
    machine_.has_spread_.store(true, std::memory_order_relaxed);
    return run_tasks(count, order, task);
  }
  return run_tasks_in_turn(count, task);
}

void Runner::run(const Instruction* start, uint32_t fork) {
  Runner* const outer = std::exchange(running, this);
  Failure failure;
  try {
    interpret(start, fork);
  } catch (const Failure& inner) {
    failure = inner;
  } catch (...) {
    failure = {std::current_exception(), current_op_};
  }
  running = outer;
  if (!failure.exception) return;
  // Another task may be waiting for these, and must fail in the same way.
  while (!open_.empty()) close_routine(failure);
  throw Failure(failure);
}

const Instruction* Runner::demand(uint32_t routine, const Instruction* next) {
  Workspace::Routine& state = space_.routines[routine];
  if (is_shared_ && !state.work.begin()) {
    if (state.outcome) take_outcome(*state.outcome);
    return next;
  }
  open_.push_back({next, routine, std::exchange(notes, {})});
  if (code_.routines[routine].level == space_.level)
    return &code_.instructions[code_.routines[routine].start];
  import(routine);
  return close_routine();
}

const Instruction* Runner::close_routine(const Failure& failure) {
  Open& open = open_.back();
  Workspace::Routine& state = space_.routines[open.routine];
  if (!notes.empty() || failure.exception)
    state.outcome = std::make_unique<Workspace::Outcome>(Workspace::Outcome{notes, failure});
  is_shared_ ? state.work.finish() : state.work.set_done(true);
  open.outer_notes.add(notes);
  notes = std::move(open.outer_notes);
  const Instruction* resume = open.resume;
  open_.pop_back();
  return resume;
}

void Runner::take_outcome(const Workspace::Outcome& outcome) {
  notes.add(outcome.notes);
  if (outcome.failure.exception) throw Failure(outcome.failure);
}

Value Runner::fetch(const Code::Read& read) {
  std::unique_lock<std::mutex> lock;
  if (read.is_guarded && is_shared_) lock = std::unique_lock(space_.mutex);
  Value& source = space_.slots[read.slot];
  const bool moves = read.move && space_.may_empty(read.slot);
  Value value = moves ? std::move(source) : source;
  if (read.is_geometry && read.world != ir::WorldUse::Share && value.geometry().world) {
    if (read.world == ir::WorldUse::Drop) {
      value.edit_geometry().world.reset();
    } else if (!moves) {
      source.edit_geometry().world.reset();  // NOLINT(bugprone-use-after-move): it was copied.
    }
  }
  return value;
}

void Runner::call_function(const Code::Call& call) {
  const Meter meter(machine_.options_.costs, call.op);
  current_op_ = call.op;
  for (uint32_t i = 0; i < call.count; ++i) arguments_.push_back(fetch(code_.reads[call.first_read + i]));
  space_.slots[call.results[0]] = machine_.program_.graph.ops[call.op].function->call(arguments_);
  arguments_.clear();
  current_op_ = ir::none;
}

void Runner::call_node(const Code::Call& call, Call::Memo& memo) {
  const Meter meter(machine_.options_.costs, call.op);
  current_op_ = call.op;
  check_canceled();
  const ir::Op& op = machine_.program_.graph.ops[call.op];
  for (uint32_t i = 0; i < call.count; ++i) arguments_.push_back(fetch(code_.reads[call.first_read + i]));
  std::shared_ptr<WorldCell> world;
  for (uint32_t i = call.carried_begin; i < call.carried_end; ++i) {
    if (arguments_[i].geometry().world) world = std::move(arguments_[i].edit_geometry().world);
  }
  for (uint32_t i = 0; i < op.output_count; ++i)
    results_.push_back(Value::zero(machine_.program_.graph.type(op.first_output + i).type));

  Call arguments(*op.node, call.site, arguments_, results_, memo);
  op.node->run(arguments);

  if (world) results_[call.carrier].edit_geometry().world = std::move(world);
  for (size_t i = 0; i < call.results.size(); ++i) {
    if (call.results[i] != ir::none) space_.slots[call.results[i]] = std::move(results_[i]);
  }
  arguments_.clear();
  results_.clear();
  current_op_ = ir::none;
}

void Runner::interpret(const Instruction* next, uint32_t fork) {
  using Kind = Instruction::Kind;
  using field::Op;
  const Code& code = code_;
  const Instruction* const first = code.instructions.data();
  Value* const slots = space_.slots.data();
  const auto word = [slots](Slot slot) -> Word& { return slots[slot].words[0]; };
  const auto whole = [&](Slot slot) { return static_cast<int32_t>(word(slot)); };

  while (true) {
    const Instruction& in = *next++;
    switch (in.kind) {
      case Kind::Add: word(in.d) = field::apply(Op::Add, word(in.a), word(in.b)); break;
      case Kind::Subtract: word(in.d) = field::apply(Op::Subtract, word(in.a), word(in.b)); break;
      case Kind::Multiply: word(in.d) = field::apply(Op::Multiply, word(in.a), word(in.b)); break;
      case Kind::AddInt: word(in.d) = field::apply(Op::AddInt, word(in.a), word(in.b)); break;
      case Kind::Scalar: word(in.d) = field::apply(in.op, word(in.a), word(in.b), word(in.c)); break;
      case Kind::CopyWord: word(in.d) = word(in.a); break;
      case Kind::Transfer: slots[in.d] = fetch(code.reads[in.a]); break;
      case Kind::Widen: slots[in.d] = widen(fetch(code.reads[in.a]), static_cast<Type>(in.b)); break;
      case Kind::Function: call_function(code.calls[in.a]); break;
      case Kind::Node: call_node(code.calls[in.a], space_.memos[in.a]); break;
      case Kind::Release:
        if (space_.may_empty(in.a)) slots[in.a].release();
        break;
      case Kind::Jump: next = first + in.d; break;
      case Kind::JumpIf:
        if (word(in.a) != 0) next = first + in.d;
        break;
      case Kind::JumpUnless:
        if (word(in.a) == 0) next = first + in.d;
        break;
      case Kind::Demand:
        if (const Workspace::Routine& state = space_.routines[in.a]; !state.work.is_done()) {
          next = demand(in.a, next);
        } else if (state.outcome) {
          take_outcome(*state.outcome);
        }
        break;
      case Kind::Return: next = close_routine(); break;
      case Kind::Forget: space_.forget(code.forgettable[in.a]); break;
      case Kind::BeginPasses:
        word(in.a) = 0;
        if (whole(in.b) <= 0) next = first + in.d;
        break;
      case Kind::EndPass:
        if (++word(in.a) != word(in.b) && word(in.c) == 0) next = first + in.d;
        if (++passes_ % 1024 == 0) check_canceled();
        break;
      case Kind::CheckSubsteps:
        if (whole(in.a) > 0) break;
        current_op_ = in.b;
        throw Error(fmt::format("'substeps' must be at least 1, not {}", whole(in.a)),
                    "`skip: true` holds the state");
      case Kind::SetSubstepTime: {
        const double frames = double(machine_.frame_) - machine_.program_.frames.start - 1 +
                              double(whole(in.a) + 1) / whole(in.b);
        word(in.d) = std::bit_cast<Word>(static_cast<float>(frames / machine_.program_.frames.fps));
        break;
      }
      case Kind::Fork: next = enter_fork(in.a, next); break;
      case Kind::EndTask:
        if (in.a == fork) return;
        if (in.b != ir::none) machine_.result_notes_[in.b] = notes;
        break;
      case Kind::TakeNotes: notes.add(machine_.result_notes_[in.a]); break;
      case Kind::ForEach:
        run_for_each(in.a, whole(in.b));
        next = first + in.d;
        break;
      case Kind::Stop: return;
    }
  }
}

}  // namespace scree
