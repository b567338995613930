// The cache as one program sees it, on the frame that is running.
#pragma once

#include "runtime/exec/keys.hpp"

namespace scree {

class Recall {
 public:
  struct Result {
    /// By the operation's outputs.
    std::vector<Value> values;
    Notes notes;
  };

  /// All must outlive it.
  Recall(const Program& program, Timelines& inputs, FilesRead& files)
      : program_(program), inputs_(inputs), files_(files) {}

  /// Without a cache, it only gives keys.
  void use(Cache* cache) { cache_ = cache; }
  Cache* cache() const { return cache_; }
  /// Made when first asked for, which a run with no cache and no edits never does.
  const Keys& keys();
  void forget_keys() { keys_.reset(); }
  Cache::Key key_of(const Code::Simulation& simulation, int frame);
  /// How many of its items, from the first, a later frame can be made from. That leaves out the probes,
  /// unless a skipped frame may have to hold them.
  size_t essential_items(const Code::Simulation& simulation) const;
  /// For a state with only those, which serves whatever is being probed.
  Cache::Key essential_key_of(const Code::Simulation& simulation, int frame);
  /// An input that feeds the operation and has forgotten its earlier values, if there is one.
  std::optional<size_t> forgotten_input(ir::OpId op);

  /// Before the code runs for a frame. Then any thread may call the other two.
  void enter_frame(const Code& code, int frame);
  std::optional<Result> find(const Code::Task& task) const;
  void keep(const Code::Task& task, Result result, std::chrono::duration<double> time) const;

 private:
  std::vector<Timelines::Mark> marks_for(ir::OpId op, int frame);

  const Program& program_;
  Timelines& inputs_;
  FilesRead& files_;
  Cache* cache_ = nullptr;
  std::optional<Keys> keys_;
  const Code* code_ = nullptr;
  int frame_ = 0;
  std::vector<Timelines::Mark> marks_;
};

}  // namespace scree
