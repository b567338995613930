// A tape that is ready to run: the sequence for its structure, which is kept from frame to frame, with
// this evaluation's constants and kernels.
#pragma once

#include "core/field/compile/machine_code.hpp"
#include "core/field/run/loops.hpp"

namespace scree::field {

class Executable {
 public:
  /// The tape must outlive this. `elements` is about how many it will run on.
  Executable(const Tape& tape, size_t elements);

  /// Enough elements to be worth a task, and a multiple of Array::padding.
  size_t grain() const;
  /// Runs a range of the planes on this thread. `begin` is a multiple of Array::padding.
  void run(const Word* const* streams, Word* const* results, size_t begin, size_t end,
           Strings& strings) const;

 private:
  struct Compiled;
  class Cache;

  const Tape& tape_;
  const Loops& loops_;
  std::shared_ptr<Compiled> compiled_;
  /// Null if the sequence is interpreted.
  const MachineCode* code_ = nullptr;
  std::vector<MachineCode::Row> rows_;
  size_t register_count_, chunk_size_;
};

}  // namespace scree::field
