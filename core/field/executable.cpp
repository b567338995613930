#include "core/field/executable.hpp"

#include <mutex>
#include <unordered_map>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"

namespace scree::field {
namespace {

/// Half of a usual first-level cache. The streams pass through the other half.
constexpr size_t register_words = 4096;

size_t padded(size_t size) { return range_count(size, Array::padding) * Array::padding; }

uint64_t hash_of(const Structure& structure) {
  uint64_t hash = 0;
  const auto add = [&](uint64_t value) { hash = (std::rotl(hash, 23) ^ value) * 0x9E3779B97F4A7C15ULL; };
  for (const auto& [kind, op, in] : structure.terms) {
    add((uint64_t{in[0]} << 40U) ^ (uint64_t{in[1]} << 24U) ^ (uint64_t{in[2]} << 12U) ^
        (static_cast<uint64_t>(op) << 4U) ^ static_cast<uint64_t>(kind));
  }
  for (const Id id : structure.arguments) add(id);
  for (const Id id : structure.results) add(id);
  return hash;
}

/// Uninitialized working memory, on the stack where it fits.
template <class T, size_t inline_size>
class Local {
 public:
  explicit Local(size_t size) : pooled_(size > inline_size ? Scratch<T>(size) : Scratch<T>()) {}
  T* data() { return pooled_.size() > 0 ? pooled_.data() : inline_; }

 private:
  alignas(Buffer::alignment) T inline_[inline_size];
  Scratch<T> pooled_;
};

}  // namespace

struct Executable::Compiled {
  explicit Compiled(const Structure& structure) : structure(structure), program(structure) {}

  Structure structure;
  Program program;
};

class Executable::Cache {
 public:
  std::shared_ptr<Compiled> find_or_compile(const Structure& structure) {
    const uint64_t hash = hash_of(structure);
    const std::lock_guard lock(mutex_);
    if (const auto found = programs_.find(hash);
        found != programs_.end() && found->second->structure == structure) {
      return found->second;
    }
    // A graph has few distinct fields. One that keeps making new ones gains nothing from old ones.
    if (programs_.size() >= most_programs || terms_ > most_terms) {
      programs_.clear();
      terms_ = 0;
    }
    auto compiled = std::make_shared<Compiled>(structure);
    terms_ += structure.terms.size();
    return programs_[hash] = std::move(compiled);
  }

 private:
  static constexpr size_t most_programs = 1024, most_terms = 500'000;

  std::mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Compiled>> programs_;
  size_t terms_ = 0;
};

Executable::Executable(const Tape& tape, size_t /*elements*/)
    : tape_(tape),
      loops_(best_loops()),
      compiled_(Execution::current().shared<Cache>().find_or_compile(tape.structure)) {
  const size_t registers = std::max<size_t>(compiled_->program.register_count, 1);
  // Past a few dozen registers, the second-level cache costs less than steps over tiny chunks would.
  const size_t least = registers < 4096 ? 64 : Array::padding;
  chunk_size_ = std::clamp<size_t>(register_words / registers / Array::padding * Array::padding, least, 512);
}

size_t Executable::grain() const {
  const Program& program = compiled_->program;
  constexpr size_t steps_per_task = 1U << 20U, steps_per_call = 1024;
  const size_t elements = steps_per_task / (program.steps.size() + program.call_count * steps_per_call + 1);
  return range_count(std::clamp<size_t>(elements, 1, light_grain), chunk_size_) * chunk_size_;
}

void Executable::run(const Word* const* streams, Word* const* results, size_t begin, size_t end,
                     Strings& strings) const {
  const Program& program = compiled_->program;
  const size_t chunk_size = std::min(chunk_size_, padded(end - begin));
  const size_t slot_count = program.first_register() + program.register_count;
  Local<Word, register_words> registers(program.register_count * chunk_size);
  Local<Word*, 256> pointers(slot_count + program.widest_call);
  Word** slots = pointers.data();
  Word** arguments = slots + slot_count;
  for (Slot r = 0; r < program.register_count; ++r) {
    slots[program.first_register() + r] = registers.data() + r * chunk_size;
  }

  for (; begin < end; begin += chunk_size) {
    const size_t size = std::min(chunk_size, end - begin), lanes = padded(size);
    for (Slot s = 0; s < program.stream_count; ++s) slots[s] = const_cast<Word*>(streams[s]) + begin;
    for (Slot r = 0; r < program.result_count; ++r) slots[program.stream_count + r] = results[r] + begin;
    for (const Step& step : program.steps) {
      if (step.kind == Step::Kind::Operation) {
        const auto in = [&](int i) {
          return step.is_constant(i) ? &tape_.constants[step.in[i]] : slots[step.in[i]];
        };
        loops_.operations[static_cast<size_t>(step.op)][step.constants](in(0), in(1), in(2), slots[step.out],
                                                                        lanes);
      } else if (step.kind == Step::Kind::Index) {
        const auto first = static_cast<Word>(begin);
        loops_.count(&first, nullptr, nullptr, slots[step.out], lanes);
      } else {
        const auto [kernel, first, inputs] = step.in;
        for (size_t i = 0; i < inputs + step.out; ++i) arguments[i] = slots[program.call_slots[first + i]];
        tape_.kernels[kernel]->run({size, arguments, arguments + inputs, strings});
      }
    }
  }
}

}  // namespace scree::field
