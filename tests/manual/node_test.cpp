// The node that docs/contributing.md shows how to add.
#include <gtest/gtest.h>

#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/field/build/noise.hpp"
#include "core/field/run/evaluate.hpp"
#include "core/node/elements.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/exec/instance.hpp"

namespace scree {
namespace {

#include "contributing.inc"

TEST(Manual, TheNewNodeMovesTheSelectedPointsByAtMostItsAmount) {
  const std::shared_ptr<Registry> registry = standard_registry();
  registry->add<Jitter>();
  Instance instance(compile_text(R"(
scree: 1
nodes:
  row: {type: points, count: 20, position: index * 0.37}
  moved: {type: jitter, geometry: $row, amount: 0.25, selection: index >= 10}
  offset: abs(position.x - index * 0.37)
  kept: {type: statistic, geometry: $moved, value: $offset, selection: index < 10}
  all: {type: statistic, geometry: $moved, value: $offset}
outputs: {kept: $kept.max, all: $all.max})",
                                 "graph.yaml", registry));
  instance.evaluate(1);
  EXPECT_EQ(instance.output("kept").as<float>(), 0);
  EXPECT_GT(instance.output("all").as<float>(), 0);
  EXPECT_LE(instance.output("all").as<float>(), 0.25F);
}

}  // namespace
}  // namespace scree
