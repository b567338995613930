#include "core/field/run/executable.hpp"

#include <mutex>
#include <unordered_map>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"

namespace scree::field {
namespace {

/// Half of a usual first-level cache. The streams pass through the other half.
constexpr size_t register_words = 4096;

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
  explicit Compiled(const Structure& structure) : structure(structure), sequence(structure) {}

  /// Generating code takes as long as interpreting some thousands of elements, so it waits for those.
  const MachineCode* code_for(size_t elements) {
    constexpr size_t fewest_at_once = 64, fewest_in_all = 32768, most_steps = 20000;
    if (elements < fewest_at_once || sequence.steps.size() > most_steps) return nullptr;
    if (elements_seen.fetch_add(elements) + elements < fewest_in_all) return nullptr;
    std::call_once(generated, [&] { code = MachineCode::generate(sequence); });
    return code.get();
  }

  Structure structure;
  Sequence sequence;
  std::atomic<size_t> elements_seen = 0;
  std::once_flag generated;
  std::unique_ptr<const MachineCode> code;
};

class Executable::Cache {
 public:
  std::shared_ptr<Compiled> find_or_compile(const Structure& structure) {
    const uint64_t hash = hash_of(structure);
    const std::lock_guard lock(mutex_);
    if (const auto found = sequences_.find(hash);
        found != sequences_.end() && found->second->structure == structure) {
      return found->second;
    }
    // A graph has few distinct fields. One that keeps making new ones gains nothing from old ones.
    if (sequences_.size() >= most_sequences || terms_ > most_terms) {
      sequences_.clear();
      terms_ = 0;
    }
    auto compiled = std::make_shared<Compiled>(structure);
    terms_ += structure.terms.size();
    return sequences_[hash] = std::move(compiled);
  }

 private:
  static constexpr size_t most_sequences = 1024, most_terms = 500'000;

  std::mutex mutex_;
  std::unordered_map<uint64_t, std::shared_ptr<Compiled>> sequences_;
  size_t terms_ = 0;
};

Executable::Executable(const Tape& tape, size_t elements)
    : tape_(tape),
      loops_(best_loops()),
      compiled_(Execution::current().shared<Cache>().find_or_compile(tape.structure)) {
  if (loops_.has_avx2) code_ = compiled_->code_for(elements);
  if (code_ != nullptr) rows_ = MachineCode::rows_of(tape.constants);
  register_count_ = code_ != nullptr ? code_->registers.size() : compiled_->sequence.register_count;
  // Past a few dozen registers, the second-level cache costs less than steps over tiny chunks would.
  const size_t least = register_count_ < 4096 ? 64 : Array::padding;
  const size_t fitting = register_words / std::max<size_t>(register_count_, 1);
  chunk_size_ = std::clamp<size_t>(fitting / Array::padding * Array::padding, least,
                                   register_count_ == 0 ? register_words : 512);
}

size_t Executable::grain() const {
  const Sequence& sequence = compiled_->sequence;
  constexpr size_t steps_per_task = 1U << 20U, steps_per_call = 1024;
  const size_t elements = steps_per_task / (sequence.steps.size() + sequence.call_count * steps_per_call + 1);
  return range_count(std::clamp<size_t>(elements, 1, light_grain), chunk_size_) * chunk_size_;
}

void Executable::run(const Word* const* streams, Word* const* results, size_t begin, size_t end,
                     Strings& strings) const {
  const Sequence& sequence = compiled_->sequence;
  const size_t chunk_size = std::min(chunk_size_, Array::padded(end - begin));
  const size_t slot_count = sequence.first_register() + sequence.register_count;
  Local<Word, register_words + 1024> registers(register_count_ * chunk_size +
                                               (code_ != nullptr ? code_->spill_words : 0));
  Word* spills = registers.data() + register_count_ * chunk_size;
  Local<Word*, 256> pointers(slot_count + sequence.widest_call);
  Word** slots = pointers.data();
  Word** arguments = slots + slot_count;
  for (ChunkSlot r = 0; r < register_count_; ++r) {
    slots[code_ != nullptr ? code_->registers[r] : sequence.first_register() + r] =
        registers.data() + r * chunk_size;
  }

  for (; begin < end; begin += chunk_size) {
    const size_t size = std::min(chunk_size, end - begin), lanes = Array::padded(size);
    for (ChunkSlot s = 0; s < sequence.stream_count; ++s) slots[s] = const_cast<Word*>(streams[s]) + begin;
    for (ChunkSlot r = 0; r < sequence.result_count; ++r)
      slots[sequence.stream_count + r] = results[r] + begin;
    for (const Step& step : code_ != nullptr ? code_->steps : sequence.steps) {
      if (step.kind == Step::Kind::Operation) {
        const auto in = [&](int i) {
          return step.is_constant(i) ? &tape_.constants[step.in[i]] : slots[step.in[i]];
        };
        loops_.operations[static_cast<size_t>(step.op)][step.constants](in(0), in(1), in(2), slots[step.out],
                                                                        lanes);
      } else if (step.kind == Step::Kind::Function) {
        code_->functions[step.out](slots, rows_.data(), lanes, spills);
      } else if (step.kind == Step::Kind::Index) {
        const auto first = static_cast<Word>(begin);
        loops_.count(&first, nullptr, nullptr, slots[step.out], lanes);
      } else {
        const auto [kernel, first, inputs] = step.in;
        for (size_t i = 0; i < inputs + step.out; ++i) arguments[i] = slots[sequence.call_slots[first + i]];
        tape_.kernels[kernel]->run({size, arguments, arguments + inputs, strings});
      }
    }
  }
}

}  // namespace scree::field
