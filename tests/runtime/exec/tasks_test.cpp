// Branches that run side by side.
#include <gtest/gtest.h>

#include <condition_variable>

#include "core/base/parallel.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/exec/instance.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

/// Waits until another run of it has begun, so that a graph gets past it only if two run at once.
struct Meet final : Node {
  Meet() : Node("meet", "") {}
  Input<Geometry> geometry{this, "geometry", "empty", ""};
  Input<int32_t> salt{this, "salt", "0", ""};
  Output<Geometry> result{this, "geometry", ""};

  void run(Call& call) const override {
    std::unique_lock lock(mutex);
    const int pair = arrived++ / 2;
    met.notify_all();
    if (!met.wait_for(lock, std::chrono::seconds(20), [&] { return arrived / 2 > pair; }))
      fail("nobody came");
    call.set(result, call.take(geometry));
  }

  mutable std::mutex mutex;
  mutable std::condition_variable met;
  mutable int arrived = 0;
};

class SideBySide : public testing::TestWithParam<const char*> {};

TEST_P(SideBySide, TwoBranchesRunAtOnce) {
  const auto threads = allow_threads(2);
  const std::shared_ptr<Registry> registry = standard_registry();
  registry->add<Meet>();
  Instance instance(compile_text(std::string("scree: 1\n") + GetParam(), "graph.yaml", registry),
                    {.run = {.threads = 2}});
  EXPECT_NO_THROW(instance.evaluate(2));
}

INSTANTIATE_TEST_SUITE_P(
    , SideBySide,
    testing::Values(
        "outputs: {a: {type: meet}, b: {type: meet}}",
        "nodes: {g: {type: points}}\noutputs: {a: {type: meet, geometry: $g}, b: {type: meet, geometry: $g}}",
        "outputs: {a: {type: meet}, b: {type: meet, salt: frame}}",
        "outputs: {all: {type: join_geometry, geometry: [{type: meet}, {type: meet}, {type: points, count: "
        "frame}]}}",
        "outputs: {a: &s {type: simulation, state: {g: empty}, next: {g: {type: meet, geometry: $g}}}, b: "
        "*s}",
        "outputs: {a: {type: repeat, iterations: 1, state: {g: empty, h: empty},"
        " next: {g: {type: meet, geometry: $g}, h: {type: meet, geometry: $h}}, outputs: {geometry: {type: "
        "join_geometry, geometry: [$g, $h]}}}}",
        "outputs: {a: {type: for_each, geometry: {type: points, count: 2}, outputs: {g: {type: meet, salt: "
        "iteration}}}}"));

TEST(Tasks, TheFirstErrorInTheProgramWinsAndStopsTheRest) {
  const auto threads = allow_threads(4);
  const std::string message = failure(R"(
nodes:
  slow: {type: repeat, iterations: 3000000, state: {x: 0}, next: {x: $x + 1}}
  first: {type: sample_index, geometry: empty, value: 0, index: $slow.x}
  second: {type: sample_index, geometry: empty, value: 0, index: 1}
  endless: {type: repeat, iterations: 2000000000, state: {x: 0}, next: {x: {type: repeat, iterations: 2000000000, state: {y: $x}, next: {y: $y + 1}}}}
outputs: {a: $first, b: $second, c: $endless.x})",
                                      {.run = {.threads = 4}});
  EXPECT_TRUE(mentions(message, "in 'first'"));
}

TEST(Tasks, AResultThatTwoBranchesAskForIsComputedOnceAndWarnsOnce) {
  const auto threads = allow_threads(4);
  for (int round = 0; round < 20; ++round) {
    const Result result = run(R"(
nodes:
  shared: {type: warning, geometry: {type: points, count: 300000, position: index}, condition: true, message: made}
  a: &reader {type: repeat, iterations: 1, state: {n: 0}, nodes: {all: {type: statistic, geometry: $shared, value: $n + 1}}, next: {n: $all.sum}}
  b: *reader
outputs: {a: $a.n, b: $b.n})",
                              {.run = {.threads = 4}});
    EXPECT_EQ(result.get<int32_t>("a") + result.get<int32_t>("b"), 600000);
    EXPECT_EQ(result.warnings.size(), 1U);
  }
}

}  // namespace
}  // namespace scree::test
