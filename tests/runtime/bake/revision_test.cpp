// What an earlier version stored is read, and never runs on into other results unasked.
#include "tests/runtime/bake/support.hpp"
#include "tests/support/errors.hpp"

namespace scree::test {
namespace {

class EarlierVersion : public InFolder {
 protected:
  void SetUp() override {
    if (!has_engine("jolt")) GTEST_SKIP();
    std::filesystem::copy("tests/runtime/bake/revision_0", folder, std::filesystem::copy_options::recursive);
  }
  std::unique_ptr<Instance> instance(float spin, BakeOptions bake = {}) const {
    auto made = open(replaced(read("graph.yaml"), "scree: 1\n", ""), std::move(bake));
    made->set_input("spin", spin);
    return made;
  }
};

TEST_F(EarlierVersion, ABakeThatIsReproducedGoesOnAfterOneReplay) {
  const auto first = instance(0, {folder / "still"}), second = instance(0, {folder / "still"});
  EXPECT_EQ(outputs_at(*first, 5), outputs_at(*instance(0), 5));
  EXPECT_TRUE(mentions(warnings_of(*first), "still/sim' in order to go on from frame 3"));
  EXPECT_EQ(outputs_at(*second, 5), outputs_at(*first, 5));
  EXPECT_EQ(warnings_of(*second), "");
}

TEST_F(EarlierVersion, ASimulationWithoutAWorldIsReplayedToo) {
  std::filesystem::remove_all(folder / "still/sim");
  const auto resumed = instance(0, {folder / "still"});
  resumed->evaluate(5);
  EXPECT_TRUE(mentions(warnings_of(*resumed), "still/clock' in order to go on from frame 3"));
  EXPECT_EQ(resumed->output("ticks").as<int32_t>(), 4);
}

TEST_F(EarlierVersion, ABakeThatIsNotReproducedIsReadAndReplacedOnlyOnRequest) {
  auto reader = instance(5, {folder / "spun"});
  const std::string old = outputs_at(*reader, 3);
  EXPECT_NE(old, outputs_at(*instance(5), 3));
  EXPECT_EQ(warnings_of(*reader), "");
  EXPECT_TRUE(mentions(refusal_of(*reader, 4), "simulating frame 2 again gives another result"));
  EXPECT_EQ(outputs_at(*reader, 3), old);
  reader.reset();
  EXPECT_EQ(outputs_at(*instance(5, {folder / "spun", true}), 4), outputs_at(*instance(5), 4));
  EXPECT_EQ(outputs_at(*instance(5, {folder / "spun"}), 3), outputs_at(*instance(5), 3));
}

TEST_F(EarlierVersion, AGapInABakeIsFilledOnlyOnRequest) {
  std::filesystem::remove(folder / "spun/sim/000002.frame");
  EXPECT_TRUE(mentions(refusal_of(*instance(5, {folder / "spun"}), 2), "frame 2 is missing"));
  instance(5, {folder / "spun", true})->evaluate(2);
  EXPECT_EQ(outputs_at(*instance(5, {folder / "spun"}), 3), outputs_at(*instance(5), 3));
}

TEST_F(EarlierVersion, AnInstanceThatIsReproducedGoesOn) {
  const auto restored = instance(9);
  restored->restore(read("still.instance"));
  EXPECT_EQ(warnings_of(*restored), "");
  EXPECT_EQ(outputs_at(*restored, 5), outputs_at(*instance(0), 5));
  EXPECT_TRUE(mentions(warnings_of(*restored), "replaying from the start"));
}

TEST_F(EarlierVersion, AnInstanceThatIsNotReproducedIsShownAndGoesOnOnlyOnRequest) {
  const std::string old = outputs_at(*instance(5, {folder / "spun"}), 3);
  const auto restored = instance(0), copy = instance(0), asked = instance(0, {.replace_stale = true});
  restored->restore(read("spun.instance"));
  copy->restore(restored->save());
  for (Instance* each : {restored.get(), copy.get()}) {
    for (const int frame : {4, 4, 2})
      EXPECT_TRUE(mentions(refusal_of(*each, frame), "this one gives another result on frame 3"));
    EXPECT_EQ(outputs_at(*each, 3), old);
  }
  asked->restore(read("spun.instance"));
  EXPECT_EQ(outputs_at(*asked, 4), outputs_at(*instance(5), 4));
  EXPECT_TRUE(mentions(warnings_of(*asked), "another result on frame 3"));
  restored->set_input("spin", 1.0F);
  EXPECT_EQ(outputs_at(*restored, 4), outputs_at(*instance(1), 4));
}

}  // namespace
}  // namespace scree::test
