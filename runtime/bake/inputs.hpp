// How a frame records the values that the graph's inputs have had up to it.
#pragma once

#include <map>

#include "runtime/bake/bytes.hpp"
#include "runtime/compile/program.hpp"

namespace scree::bake {

/// An input's values by the frame from which each holds. Without one, its default is computed.
using Timeline = std::map<int, Value>;
/// In a timeline: from the start.
inline constexpr int always = INT32_MIN;

struct InputMark {
  /// Of all its values so far, with the frames on which they changed.
  Digest history;
  /// The current value for messages, if it is short.
  std::string shown;
};

class InputHistory {
 public:
  /// Both must outlive it.
  InputHistory(const Program& program, const std::vector<Timeline>& timelines)
      : program_(program), timelines_(timelines), steps_(timelines.size()) {}

  const InputMark& mark(size_t input, int frame);
  /// Its timeline has changed from this frame on.
  void forget(size_t input, int frame) {
    steps_[input].erase(steps_[input].lower_bound(frame), steps_[input].end());
  }
  /// The absolute paths among the values that were marked.
  const std::vector<std::string>& absolute_paths() const { return absolute_paths_; }

 private:
  struct Step {
    Digest value;
    InputMark mark;
  };

  const Program& program_;
  const std::vector<Timeline>& timelines_;
  std::vector<std::map<int, Step>> steps_;
  std::vector<std::string> absolute_paths_;
};

/// A path on an input as it is recorded: from the graph's folder, unless it is an absolute one to elsewhere.
Value portable(const Program& program, size_t input, const Value& value);

}  // namespace scree::bake
