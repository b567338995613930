#include "core/field/compile/machine_code.hpp"

#include "core/base/algorithms.hpp"
#include "core/field/compile/instructions.hpp"

#ifdef SCREE_MACHINE_CODE
#define XBYAK_DISABLE_AVX512
#include <xbyak/xbyak.h>
#endif

namespace scree::field {

std::vector<MachineCode::Row> MachineCode::rows_of(std::span<const Word> constants) {
  std::vector<Row> rows(fixed_constants.size() + constants.size());
  for (size_t i = 0; i < rows.size(); ++i) {
    rows[i].lanes.fill(i < fixed_constants.size() ? fixed_constants[i]
                                                  : constants[i - fixed_constants.size()]);
  }
  return rows;
}

#ifndef SCREE_MACHINE_CODE

std::unique_ptr<const MachineCode> MachineCode::generate(const Sequence& /*sequence*/) { return nullptr; }

#else

namespace {

using Code = Avx2Instruction::Code;
using Xbyak::Ymm;
// The System V convention passes the slots in rdi, the constants in rsi, the size in rdx and the working
// memory in rcx. r8 holds the offset of the elements, and rax the slot that was last addressed. Carried
// values are written at r9 and read at r10, which swap on each turn.
using namespace Xbyak::util;

constexpr int register_count = 16;
constexpr size_t row_bytes = sizeof(MachineCode::Row);

/// Writes the instructions of one stage. When registers run out, the value that is needed last gives way.
class StageWriter {
 public:
  /// It works on the elements that are `lag` bytes behind r8.
  StageWriter(Xbyak::CodeGenerator& out, const std::vector<Avx2Instruction>& instructions, size_t ways,
              size_t lag)
      : out_(out), ways_(ways), lag_(lag), instructions_(instructions), values_(instructions.size() * ways) {
    holders_.fill(no_id);
    for (Id id = values_.size(); id-- > 0;) {
      for (const Id operand : instruction(id).operands()) values_[value_of(operand, id)].uses.push_back(id);
    }
  }

  /// Gives the number of rows that it spills to.
  size_t write() {
    for (Id id = 0; id < values_.size(); ++id) {
      if (!instruction(id).is_in_memory()) write(id);
    }
    return spill_count_;
  }

 private:
  struct Value {
    /// The next is last.
    std::vector<Id> uses;
    int in_register = -1, spill = -1;
  };

  const Avx2Instruction& instruction(Id id) const { return instructions_[id / ways_]; }
  Id value_of(Id operand, Id user) const {
    return operand * ways_ + (instructions_[operand].code == Code::Constant ? 0 : user % ways_);
  }

  Xbyak::Address address(Id id) {
    const size_t number = instruction(id).number, way = id % ways_;
    switch (instruction(id).code) {
      case Code::ChunkSlot:
      case Code::Store:
        if (std::exchange(addressed_, number) != number) out_.mov(rax, ptr[rdi + number * sizeof(Word*)]);
        return ptr[rax + r8 + way * row_bytes - lag_];
      case Code::Constant: return ptr[rsi + number * row_bytes];
      case Code::Carry: return ptr[r9 + (number * ways_ + way) * row_bytes];
      case Code::Carried: return ptr[r10 + (number * ways_ + way) * row_bytes];
      default: return ptr[rcx + values_[id].spill * row_bytes];
    }
  }

  bool is_saved(Id id) const { return instruction(id).is_in_memory() || values_[id].spill >= 0; }

  /// The operands of the instruction being written are needed next, and so never give way.
  int free_register(Id now) {
    int best = 0;
    size_t longest = 0;
    for (int r = 0; r < register_count; ++r) {
      if (holders_[r] == no_id) return r;
      const size_t wait = size_t{values_[holders_[r]].uses.back() - now} * (is_saved(holders_[r]) ? 4 : 1);
      if (wait > longest) {
        best = r;
        longest = wait;
      }
    }
    const Id id = std::exchange(holders_[best], no_id);
    if (!is_saved(id)) {
      if (free_spills_.empty()) free_spills_.push_back(spill_count_++);
      values_[id].spill = free_spills_.back();
      free_spills_.pop_back();
      out_.vmovaps(address(id), Ymm(best));
    }
    values_[id].in_register = -1;
    return best;
  }

  Ymm take_register(Id id, Id now) {
    const int r = values_[id].in_register = free_register(now);
    holders_[r] = id;
    return Ymm(r);
  }

  Ymm load(Id id, Id now) {
    if (values_[id].in_register < 0) {
      const Ymm to = take_register(id, now);
      out_.vmovaps(to, address(id));
    }
    return Ymm(values_[id].in_register);
  }

  void drop_register(Id id) {
    if (values_[id].in_register >= 0) holders_[std::exchange(values_[id].in_register, -1)] = no_id;
  }

  void write(Id id) {
    const Avx2Instruction& now = instruction(id);
    std::array<Id, 3> in{};
    const size_t count = now.operands().size();
    for (size_t i = 0; i < count; ++i) in[i] = value_of(now.in[i], id);
    if (now.commutes() && values_[in[0]].in_register < 0 && instruction(in[1]).code != Code::Constant) {
      std::swap(in[0], in[1]);
    }

    // One operand may stay in memory. It is loaded all the same if it is about to be used again.
    const size_t flexible = count > 1 ? 1 : 0;
    std::array<Ymm, 3> registers;
    for (size_t i = 0; i < count; ++i) {
      const std::vector<Id>& uses = values_[in[i]].uses;
      const bool recurs =
          uses.size() > 1 && uses[uses.size() - 2] - id < 16 && instruction(in[i]).code != Code::Constant;
      if (i != flexible || now.is_store() || recurs || values_[in[i]].in_register >= 0) {
        registers[i] = load(in[i], id);
      }
    }
    const bool from_memory = values_[in[flexible]].in_register < 0;
    for (size_t i = 0; i < count; ++i) values_[in[i]].uses.pop_back();
    for (size_t i = 0; i < count; ++i) {
      if (values_[in[i]].uses.empty()) drop_register(in[i]);
    }

    if (now.is_store()) {
      out_.vmovaps(address(id), registers[0]);
    } else if (const Ymm to = take_register(id, id); from_memory) {
      encode(now, to, registers[0], address(in[flexible]), registers[2]);
    } else {
      encode(now, to, registers[0], registers[flexible], registers[2]);
    }
    if (values_[id].uses.empty()) drop_register(id);
    for (size_t i = 0; i < count; ++i) {
      Value& operand = values_[in[i]];
      if (operand.uses.empty() && operand.spill >= 0)
        free_spills_.push_back(std::exchange(operand.spill, -1));
    }
  }

  void encode(const Avx2Instruction& now, const Ymm& to, const Ymm& a, const Xbyak::Operand& b,
              const Ymm& c) {
    switch (now.code) {
      case Code::Sqrt: return out_.vsqrtps(to, b);
      case Code::Round: return out_.vroundps(to, b, now.number);
      case Code::IntToFloat: return out_.vcvtdq2ps(to, b);
      case Code::Truncate: return out_.vcvttps2dq(to, b);
      case Code::Add: return out_.vaddps(to, a, b);
      case Code::Multiply: return out_.vmulps(to, a, b);
      case Code::AddInt: return out_.vpaddd(to, a, b);
      case Code::MultiplyInt: return out_.vpmulld(to, a, b);
      case Code::MinInt: return out_.vpminsd(to, a, b);
      case Code::MaxInt: return out_.vpmaxsd(to, a, b);
      case Code::EqualInt: return out_.vpcmpeqd(to, a, b);
      case Code::And: return out_.vandps(to, a, b);
      case Code::Or: return out_.vorps(to, a, b);
      case Code::Xor: return out_.vxorps(to, a, b);
      case Code::Subtract: return out_.vsubps(to, a, b);
      case Code::Divide: return out_.vdivps(to, a, b);
      case Code::Min: return out_.vminps(to, a, b);
      case Code::Max: return out_.vmaxps(to, a, b);
      case Code::Compare: return out_.vcmpps(to, a, b, now.number);
      case Code::SubtractInt: return out_.vpsubd(to, a, b);
      case Code::GreaterInt: return out_.vpcmpgtd(to, a, b);
      case Code::Blend: return out_.vblendvps(to, a, b, c);
      default: return out_.vmovaps(to, b);
    }
  }

  Xbyak::CodeGenerator& out_;
  /// How many vectors of elements one turn of the loop works on, instruction by instruction.
  size_t ways_, lag_;
  const std::vector<Avx2Instruction>& instructions_;
  std::vector<Value> values_;
  std::array<Id, register_count> holders_{};
  std::vector<int> free_spills_;
  int spill_count_ = 0;
  size_t addressed_ = SIZE_MAX;
};

/// Asks for the next chunk of each stream that the stage reads. The processor does that by itself only while
/// nothing else runs between the chunks.
void write_prefetches(Xbyak::CodeGenerator& out, const std::vector<Avx2Instruction>& stage, size_t streams) {
  constexpr size_t chunk_bytes = 2048;
  for (const Avx2Instruction& now : stage) {
    if (now.code != Code::ChunkSlot || now.number >= streams) continue;
    out.mov(rax, ptr[rdi + now.number * sizeof(Word*)]);
    out.prefetcht0(ptr[rax + r8 + chunk_bytes]);
  }
}

/// Gives the words of working memory that the function needs. The first `fetched` slots are read ahead.
size_t write_function(Xbyak::CodeGenerator& out, const Stages& stages, size_t fetched) {
  constexpr size_t ways = 2;
  const size_t turn = ways * row_bytes, carried_bytes = stages.carried * turn,
               lag = stages.ahead.empty() ? 0 : turn;
  out.shl(rdx, 2);
  out.xor_(r8, r8);
  out.mov(r9, rcx);
  out.lea(r10, ptr[r9 + carried_bytes]);
  out.lea(rcx, ptr[r10 + carried_bytes]);
  Xbyak::Label top, rest, next;
  size_t spills = 0;
  out.L(top);
  if (lag > 0) {
    spills = StageWriter(out, stages.ahead, ways, 0).write();
    out.test(r8, r8);
    out.jz(next, Xbyak::CodeGenerator::T_NEAR);
  }
  out.L(rest);
  write_prefetches(out, stages.rest, fetched);
  spills = std::max(spills, StageWriter(out, stages.rest, ways, lag).write());
  out.L(next);
  if (lag > 0) out.xchg(r9, r10);
  out.add(r8, turn);
  out.cmp(r8, rdx);
  out.jb(top);
  if (lag > 0) out.je(rest);
  out.vzeroupper();
  out.ret();
  return (2 * carried_bytes + spills * row_bytes) / sizeof(Word);
}

/// The steps at which a run starts, and last the number of steps. Any other kind of step stands alone.
std::vector<size_t> run_bounds(const std::vector<Step>& steps) {
  constexpr size_t longest_run = 400;  // Its code stays in the cache of decoded instructions.
  std::vector<size_t> bounds;
  for (size_t i = 0; i < steps.size(); ++i) {
    const bool continues = i > 0 && steps[i].kind == Step::Kind::Operation &&
                           steps[i - 1].kind == Step::Kind::Operation && i - bounds.back() < longest_run;
    if (!continues) bounds.push_back(i);
  }
  bounds.push_back(steps.size());
  return bounds;
}

/// For each step, whether what it writes is a result or is read by another run.
std::vector<uint8_t> find_kept(const Sequence& sequence, const std::vector<size_t>& bounds) {
  std::vector<uint8_t> is_kept(sequence.steps.size());
  std::vector<Id> writers(sequence.first_register() + sequence.register_count, no_id);
  for (size_t run = 0; run + 1 < bounds.size(); ++run) {
    const auto read = [&](ChunkSlot slot) {
      if (writers[slot] < bounds[run]) is_kept[writers[slot]] = 1;
    };
    for (size_t i = bounds[run]; i < bounds[run + 1]; ++i) {
      const Step& step = sequence.steps[i];
      if (step.kind == Step::Kind::Call) {
        const auto slots = std::span(sequence.call_slots).subspan(step.in[1], step.in[2] + step.out);
        for (const ChunkSlot slot : slots.first(step.in[2])) read(slot);
        for (const ChunkSlot slot : slots.last(step.out)) writers[slot] = i;
        continue;
      }
      for (int k = 0; step.kind == Step::Kind::Operation && k < operand_count(step.op); ++k) {
        if (!step.is_constant(k)) read(step.in[k]);
      }
      writers[step.out] = i;
      if (step.out < sequence.first_register()) is_kept[i] = 1;
    }
  }
  return is_kept;
}

std::unique_ptr<const MachineCode> assemble(const Sequence& sequence) {
  const std::vector<size_t> bounds = run_bounds(sequence.steps);
  const std::vector<uint8_t> is_kept = find_kept(sequence, bounds);
  // Pages that the code does not reach are never touched. None is writable and executable at once.
  constexpr size_t most_bytes_per_step = 512;
  const auto out = std::make_shared<Xbyak::CodeGenerator>(sequence.steps.size() * most_bytes_per_step,
                                                          Xbyak::DontSetProtectRWE);
  auto code = std::make_unique<MachineCode>();
  code->registers = sequence.call_slots;
  for (size_t run = 0; run + 1 < bounds.size(); ++run) {
    const size_t first = bounds[run], count = bounds[run + 1] - first;
    const auto steps = std::span(sequence.steps).subspan(first, count);
    for (size_t i = 0; i < count; ++i) {
      if (steps[i].kind != Step::Kind::Call && is_kept[first + i] != 0)
        code->registers.push_back(steps[i].out);
    }
    if (steps[0].kind != Step::Kind::Operation) {
      code->steps.push_back(steps[0]);
      continue;
    }
    out->align(32);
    code->steps.push_back(
        {.kind = Step::Kind::Function, .out = static_cast<ChunkSlot>(code->functions.size())});
    code->functions.push_back(out->getCurr<MachineCode::Function>());
    const Stages stages = split_stages(select_instructions(steps, std::span(is_kept).subspan(first, count)));
    const size_t fetched = sequence.call_count > 0 ? sequence.stream_count : 0;
    code->spill_words = std::max(code->spill_words, write_function(*out, stages, fetched));
  }
  out->setProtectModeRE();
  code->memory = out;
  std::erase_if(code->registers, [&](ChunkSlot slot) { return slot < sequence.first_register(); });
  sort_unique(code->registers);
  return code;
}

}  // namespace

std::unique_ptr<const MachineCode> MachineCode::generate(const Sequence& sequence) {
  try {
    return assemble(sequence);
  } catch (const Xbyak::Error&) {
    return nullptr;
  }
}

#endif

}  // namespace scree::field
