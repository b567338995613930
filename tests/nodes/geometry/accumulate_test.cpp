#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

Result accumulated(int count, const std::string& attribute, const std::string& sockets, int threads = 1) {
  return run(fmt::format(R"(
nodes:
  all: {{type: points, count: {}}}
  running: {{type: accumulate, geometry: $all, {}}}
outputs: {{out: {{type: set_attributes, geometry: $all, values: {{{}: $running}}}}, total: $running.total}})",
                         count, sockets, attribute),
             {.run = {.threads = threads}});
}

TEST(Accumulate, SumsTheSelectedUpToEachElement) {
  const Result triangular = accumulated(5, "i@sum", "value: index + 1");
  EXPECT_EQ(triangular.attribute<int32_t>("out", "sum"), (Ints{1, 3, 6, 10, 15}));
  EXPECT_EQ(triangular.get<int32_t>("total"), 15);
  EXPECT_EQ(accumulated(4, "i@sum", "value: true, selection: index != 1").attribute<int32_t>("out", "sum"),
            (Ints{1, 1, 2, 3}));
  EXPECT_EQ(accumulated(4, "v@sum", "value: [1, index, -0.5]").get<Vector>("total"), (Vector{4, 6, -2}));
  EXPECT_EQ(accumulated(0, "f@sum", "value: 1.5").get<float>("total"), 0);
}

TEST(Accumulate, GivesTheBitsOfOneLoopOnAnyNumberOfThreads) {
  Floats expected;
  double sum = 0;
  for (int i = 0; i < 200000; ++i) expected.push_back(float(sum += float(i) * 0.1F));
  for (const int threads : {1, 2, 8}) {
    EXPECT_EQ(accumulated(200000, "f@sum", "value: index * 0.1", threads).attribute<float>("out", "sum"),
              expected);
  }
}

TEST(Accumulate, RefusesWhatItCannotSum) {
  EXPECT_TRUE(fails_with("{type: accumulate, geometry: $row, value: rotation}", "cannot be summed"));
  EXPECT_TRUE(fails_with("{type: accumulate, geometry: $row, value: 2000000000}", "does not fit in an int"));
  EXPECT_TRUE(fails_with("{type: points, count: 5, position: {type: accumulate, geometry: $row, value: 1}}",
                         "index 4 is out of range"));
}

}  // namespace
}  // namespace scree::test
