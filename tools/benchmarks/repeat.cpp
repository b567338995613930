// Passes of a repeat zone with one multiplication and one addition, against the same loop in CPython. The
// map is chaotic, so a pass that was left out would show.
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
    state: {x: 0.5 / frame}
    next: {x: $x * $x - 1.9}
outputs: {x: $loop.x}
)";

// In a function, where its variables are quickest, and timed without the interpreter's start.
constexpr const char* python = R"(
import time
def loop():
    start = time.perf_counter()
    x = 0.5
    for _ in range({}):
        x = x * x - 1.9
    print(time.perf_counter() - start)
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
    std::istringstream(run_python(fmt::format(python, passes_))) >> seconds;
    return seconds;
  }

  void check() override {
    // CPython's floats have 64 bits, and go another way.
    float expected = 0.5F / float(*instance_->frame());
    for (int32_t pass = 0; pass < passes_; ++pass) expected = expected * expected - 1.9F;
    const auto x = instance_->output("x").as<float>();
    require(x == expected, fmt::format("{} and {}", x, expected));
  }

 private:
  int32_t passes_;
};

const Registration registration = Registration::of<Repeat>(
    {.name = "repeat", .baseline = "CPython", .target = 1 / 3.0, .size = 10'000'000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
