#include "runtime/analyze/analysis.hpp"

#include <gtest/gtest.h>

#include "runtime/api/standard.hpp"

namespace scree::test {
namespace {

const std::string graph = R"(scree: 1
inputs: {size: {type: float, default: 1}}
nodes:
  twice(x): $x * $size
  box: {type: box_mesh, size: $twice(2)}
  loop:
    type: repeat
    iterations: 2
    state: {size: 0}
    next: {size: $size + 0.5}
  moved: {type: transform_geometry, geometry: $box}
outputs: {scene: $moved, total: $loop.size}
)";

Analysis analyzed(const std::string& text) {
  static const std::shared_ptr<const Registry> registry = standard_registry();
  return analyze(text, "graph.yaml", registry);
}

std::string edited(const std::string& old, const std::string& with) {
  return std::string(graph).replace(graph.find(old), old.size(), with);
}

/// The label and the first type of what the text at this place stands for.
std::string meaning_of(const std::string& text, const std::string& place) {
  const Analysis analysis = analyzed(text);
  const Analysis::Definition* found = analysis.definition_at(static_cast<uint32_t>(text.find(place)));
  if (found == nullptr) return "nothing";
  const std::string label = analysis.program->graph.label(found->entry);
  EXPECT_EQ(text.substr(found->place.offset, found->place.length), label.substr(label.rfind('.') + 1));
  const std::optional<StaticType> type = found->results.empty() ? std::nullopt : found->results[0].type;
  return type ? label + ": " + std::string(name_of(type->type)) : label;
}

TEST(Analysis, LinksLeadToTheirDefinitions) {
  EXPECT_TRUE(analyzed(graph).diagnostics.empty());
  EXPECT_EQ(meaning_of(graph, "$size\n"), "size: float");
  EXPECT_EQ(meaning_of(graph, "$size + 0.5"), "loop.size: float");
  EXPECT_EQ(meaning_of(graph, "$twice"), "twice");
  EXPECT_EQ(meaning_of(graph, "moved:"), "moved: geometry");
  EXPECT_EQ(meaning_of(graph, "repeat"), "nothing");
  EXPECT_EQ(analyzed(graph).references.size(), 6U);
}

TEST(Analysis, AnErrorOrABrokenLineLeavesTheRestKnown) {
  for (const std::string& text : {edited("box_mesh", "bx_mesh"), edited("$twice(2)}", "[1, ")}) {
    EXPECT_EQ(analyzed(text).diagnostics.size(), 1U);
    EXPECT_EQ(meaning_of(text, "$moved"), "moved: geometry");
    EXPECT_EQ(meaning_of(text, "$size + 0.5"), "loop.size: float");
  }
}

TEST(Analysis, SurvivesTheTextCutOffAnywhere) {
  for (size_t size = 0; size < graph.find("{scene"); ++size)
    EXPECT_FALSE(analyzed(graph.substr(0, size)).diagnostics.empty()) << size;
}

TEST(Analysis, ForeseesADynamicMeshThatReachesAStep) {
  const auto faults = [](const std::string& sockets, const std::string& values = "{}") {
    return analyzed(
               "scree: 1\nnodes:\n  mesh: {type: mesh_shape, geometry: {type: box_mesh}}\n"
               "  rock: {type: rigid_bodies, " +
               sockets +
               "}\n"
               "  edited: {type: set_attributes, geometry: $rock, values: " +
               values +
               "}\n"
               "outputs: {g: {type: simulation, state: {w: {type: physics_world, bodies: $edited}},"
               " next: {w: {type: time_step, geometry: $w}}}}")
        .diagnostics.size();
  };
  EXPECT_EQ(faults("shape: $mesh"), 1U);
  EXPECT_EQ(faults("shape: {type: offset_shape, shape: {type: plane_shape}}, points: {type: points}"), 1U);
  EXPECT_EQ(faults("shape: $mesh, motion: static"), 0U);
  EXPECT_EQ(faults("shape: $mesh", "{motion: kinematic}"), 0U);
  EXPECT_EQ(faults("shape: [$mesh, {type: box_shape}], pick: 1"), 0U);
}

}  // namespace
}  // namespace scree::test
