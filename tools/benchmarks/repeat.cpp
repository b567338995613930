// Passes of a repeat zone with one multiplication and one addition, against the same loop in CPython.
#include <sstream>

#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs:
  passes: {type: int}
nodes:
  loop:
    type: repeat
    iterations: $passes
    state: {x: frame * 0.5}
    next: {x: $x * 0.999 + 1}
outputs: {x: $loop.x}
)";

// In a function, where its variables are quickest, and timed without the interpreter's start.
constexpr const char* python = R"(
import time
def loop():
    start = time.perf_counter()
    x = 0.5
    for _ in range({}):
        x = x * 0.999 + 1
    print(time.perf_counter() - start, x)
loop()
)";

class Repeat final : public Workload {
 public:
  explicit Repeat(const Setup& setup) : passes_(static_cast<int32_t>(setup.size)) {
    load(setup, graph).set_input("passes", passes_);
  }

  double run_graph() override { return next_frame(); }

  double run_baseline() override {
    double seconds = 0;
    std::istringstream(run_python(fmt::format(python, passes_))) >> seconds >> limit_;
    return seconds;
  }

  void check() override {
    // Both settle at 1000, which 32-bit floats miss by their rounding.
    const auto x = instance_->output("x").as<float>();
    require(std::abs(x - limit_) < 0.1, fmt::format("{} and {}", x, limit_));
  }

 private:
  int32_t passes_;
  double limit_ = 0;
};

const Registration registration = Registration::of<Repeat>(
    {.name = "repeat", .baseline = "CPython", .target = 1 / 3.0, .size = 10'000'000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
