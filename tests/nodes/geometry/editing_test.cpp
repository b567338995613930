#include <algorithm>
#include <set>

#include "core/geometry/neighbors.hpp"
#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

using Pairs = std::vector<std::pair<int32_t, int32_t>>;

Pairs edges_of(const Component& component) {
  const Ints first = values_of<int32_t>(component, builtin::point1),
             second = values_of<int32_t>(component, builtin::point2);
  Pairs pairs;
  for (size_t i = 0; i < first.size(); ++i) pairs.emplace_back(first[i], second[i]);
  return pairs;
}

TEST(AddEdges, PutsPairsAfterTheEdgesThereAre) {
  EXPECT_EQ(edges_of(component_of(
                "{type: add_edges, geometry: $chain, pairs: [[3, 0], [1, 3]], selection: index != 1}")),
            (Pairs{{0, 1}, {1, 2}, {2, 3}, {3, 0}}));
}

TEST(AddEdges, JoinsEachPairOfNeighborsOnceEvenIfOnlyOneListsTheOther) {
  for (const std::string cap : {"3", "128"}) {
    const Result result = run(R"(
nodes:
  cloud:
    type: points
    count: 3000
    position: random_vector(0, 1, 5)
  found: {type: particle_collision, geometry: $cloud, radius: 0.08, max_collisions: )" +
                              cap + R"(}
outputs:
  list: $found.neighbors
  linked: {type: add_edges, geometry: $found, neighbors: $found.neighbors})");
    const auto list = result.get<Shared<Neighbors>>("list");
    std::set<std::pair<int32_t, int32_t>> expected;
    for (int32_t i = 0; i < 3000; ++i) {
      for (const int32_t j : list->row(i)) {
        if (i != j) expected.emplace(std::min(i, j), std::max(i, j));
      }
    }
    Pairs found = edges_of(result.component("linked"));
    std::sort(found.begin(), found.end());
    EXPECT_GT(found.size(), 3000U);
    EXPECT_TRUE(found == Pairs(expected.begin(), expected.end()));
  }
}

TEST(AddEdges, RefusesWhatIsNoEdge) {
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: $row}", "needs one of"));
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: $row, to: index + 1}", "on point 3 names point 4"));
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: $row, pairs: [[0, -1]]}", "names point -1"));
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: $row, pairs: [[2, 2]]}", "point 2 to itself"));
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: empty, pairs: [[0, 1]]}", "there is none"));
  EXPECT_TRUE(fails_with("{type: add_edges, geometry: $bodies, pairs: [[0, 1]]}", "create_constraints"));
  const std::string link = "{type: add_edges, neighbors: $found.neighbors, geometry: ";
  const std::string search = "found: {type: particle_collision, geometry: $row, radius: 1";
  EXPECT_TRUE(
      mentions(failure(graph_of(link + "{type: reorder, geometry: $found, order: 3 - index}}", search + "}")),
               "stale"));
  EXPECT_TRUE(mentions(failure(graph_of(link + "$found}", search + ", query: $row}")), "query"));
}

TEST(NeighborLists, GoWithTheSamePointsFromAnotherNode) {
  const auto pairs = [](const std::string& query, const std::string& same) {
    return graph_of(
        "$sum.sum",
        "near: {type: particle_collision, geometry: $row, radius: 1, query: " + query +
            "}\n  sum: {type: statistic, value: neighbor_count($near.neighbors), geometry: " + same + "}");
  };
  const std::string two = "{type: points, count: 2, position: [3 * index, 0, 0]}";
  for (const std::string& ends :
       {two, std::string("{type: delete, geometry: $row, selection: index % 3 > 0}"),
        "{type: reorder, order: 1 - index, geometry: " + two + "}",
        std::string("{type: join_geometry, geometry: [{type: points}, {type: points}]}")}) {
    EXPECT_EQ(run(pairs(ends, ends)).get<int32_t>("out"), 4) << ends;
    EXPECT_EQ(
        run(pairs(ends, "{type: transform_geometry, scale: 2, geometry: " + ends + "}")).get<int32_t>("out"),
        4);
  }
  EXPECT_TRUE(mentions(failure(pairs(two, "{type: points, count: 2}")), "stale"));
}

TEST(DuplicatePoints, TheFirstCopyKeepsTheIdAndTheEdges) {
  const Component copies =
      component_of("{type: duplicate_points, geometry: $chain, count: index, selection: index != 3}");
  EXPECT_EQ(values_of<int32_t>(*copies.points().find("copy")), (Ints{0, 0, 1, 0}));
  EXPECT_EQ(values_of<int32_t>(copies, builtin::id), (Ints{1, 2, 4, 3}));
  EXPECT_EQ(edges_of(copies), (Pairs{{0, 1}, {1, 3}}));
  EXPECT_TRUE(fails_with("{type: duplicate_points, geometry: $row, count: 1 - index}", "-1 on point 2"));
  EXPECT_TRUE(fails_with("{type: duplicate_points, geometry: $row, count: 2000000000}", "past the limit"));
}

TEST(DuplicatePoints, ACopyOfARunningBodyIsANewBody) {
  const Component bodies = component_of("{type: time_step, geometry: $apart, delta_time: 1}", R"(
  running: {type: time_step, geometry: {type: physics_world, bodies: $bodies, gravity: 0}}
  doubled: {type: duplicate_points, geometry: $running, count: 2, selection: index == 0}
  apart: {type: set_attributes, geometry: $doubled, selection: i@copy == 1, values: {position: [0, 5, 0], velocity: [0, 1, 0]}})");
  EXPECT_TRUE(all_near(values_of<Vector>(bodies, builtin::position),
                       {{0, 0, 0}, {0, 6, 0}, {1, 0, 0}, {2, 0, 0}, {3, 0, 0}}, 1e-3F));
}

TEST(SetAttributes, UnselectedElementsKeepTheDefault) {
  const std::string node =
      "{type: set_attributes, geometry: $row, selection: index == 1, values: {mass: 3, f@was: mass}}";
  EXPECT_EQ(attribute_of<float>(node, "mass"), (Floats{1, 3, 1, 1}));
  EXPECT_EQ(attribute_of<float>(node, "was"), (Floats{0, 1, 0, 0}));
}

TEST(SetAttributes, RefusesADomainWhereTheAttributeWouldDoNothing) {
  EXPECT_TRUE(
      fails_with("{type: set_attributes, geometry: $chain, values: {enabled: false}}", "domain: edge"));
  EXPECT_TRUE(fails_with("{type: set_attributes, geometry: $chain, domain: edge, values: {position: 0}}",
                         "domain: point"));
}

TEST(SetAttributes, SettingEveryIdRestartsTheCounter) {
  const std::string nodes = R"(
  last: {type: delete, geometry: $row, selection: index < 3}
  renumbered: {type: set_attributes, geometry: $last, values: {id: index}})";
  const auto ids = [&](const std::string& first) {
    return values_of<int32_t>(component_of("{type: join_geometry, geometry: [" + first + ", $last]}", nodes),
                              builtin::id);
  };
  EXPECT_EQ(ids("$last"), (Ints{3, 4}));
  EXPECT_EQ(ids("$renumbered"), (Ints{0, 1}));
}

TEST(RemoveAttributes, TakesEitherSpellingAndWarnsOfSlips) {
  const Result result =
      run(graph_of("{type: remove_attributes, geometry: $set, names: [f@a, mass, haet]}",
                   "set: {type: set_attributes, geometry: $row, values: {f@a: 1, f@heat: 2, mass: 3}}"));
  Texts left;
  for (const auto& entry : result.component("out").points()) left.push_back(entry.name);
  EXPECT_EQ(left, (Texts{"position", "heat"}));
  ASSERT_EQ(result.warnings.size(), 1U);
  EXPECT_TRUE(mentions(result.warnings[0], "haet"));
  EXPECT_TRUE(fails_with("{type: remove_attributes, geometry: $chain, names: point1}", "read-only"));
  EXPECT_TRUE(
      fails_with("{type: remove_attributes, geometry: {type: box_mesh}, names: .point}", "read-only"));
}

TEST(Delete, WorksOnEachDomain) {
  EXPECT_EQ(edges_of(component_of("{type: delete, geometry: $chain, selection: index == 1}")),
            (Pairs{{1, 2}}));
  EXPECT_EQ(
      edges_of(component_of("{type: delete, geometry: $chain, domain: edge, selection: position.x > 1}")),
      (Pairs{{0, 1}}));
  const Component open =
      component_of("{type: delete, geometry: {type: box_mesh}, domain: face, selection: position.z > 0.4}");
  EXPECT_EQ(open[Domain::Face].size(), 5U);
}

TEST(Reorder, GoesEitherWayAndNeedsAPermutation) {
  const std::string node = "{type: reorder, geometry: $chain, order: (index + 1) % 4";
  EXPECT_EQ(attribute_of<int32_t>(node + "}", "id"), (Ints{1, 2, 3, 0}));
  EXPECT_EQ(attribute_of<int32_t>(node + ", reverse: true}", "id"), (Ints{3, 0, 1, 2}));
  EXPECT_EQ(edges_of(component_of(node + "}")), (Pairs{{3, 0}, {0, 1}, {1, 2}}));
  EXPECT_TRUE(fails_with("{type: reorder, geometry: $row, order: index // 2}", "points 0 and 1 both have 0"));
  EXPECT_TRUE(fails_with("{type: reorder, geometry: $row, order: index + 1}", "point 3 has 4"));
}

TEST(JoinGeometry, RenumbersOrKeepsIds) {
  EXPECT_EQ(attribute_of<int32_t>("{type: join_geometry, geometry: [$row, {type: points}]}", "id"),
            (Ints{0, 1, 2, 3, 4}));
  EXPECT_EQ(attribute_of<int32_t>("{type: join_geometry, geometry: [$row, {type: points}], ids: keep}", "id"),
            (Ints{0, 1, 2, 3, 0}));
}

TEST(TransformGeometry, ScalesThenTurnsThenMoves) {
  const std::string parts = "translation: [0, 0, 1], rotation: [0, 0, 90], scale: [2, 1, 1]";
  for (const std::string& sockets : {parts, "transform: {type: transform, " + parts + "}"}) {
    EXPECT_TRUE(all_near(
        attribute_of<Vector>("{type: transform_geometry, geometry: $row, " + sockets + "}", "position"),
        {{0, 0, 1}, {0, 2, 1}, {0, 4, 1}, {0, 6, 1}}));
  }
  EXPECT_TRUE(
      fails_with("{type: transform_geometry, geometry: $row, scale: 1e30 * 1e30}", "scale is not finite"));
}

TEST(TransformGeometry, TakesWorldAnchorsAlong) {
  const Component bodies =
      component_of("{type: time_step, geometry: {type: physics_world, bodies: $moved}, delta_time: 1}", R"(
  hung: {type: create_constraints, geometry: $bodies, to: -1}
  moved: {type: transform_geometry, geometry: $hung, translation: [0, 0, 5], rotation: [0, 0, 90], scale: 2})");
  EXPECT_TRUE(all_near(values_of<Vector>(bodies, builtin::position),
                       {{0, 0, 5}, {0, 2, 5}, {0, 4, 5}, {0, 6, 5}}, 0.01F));
}

TEST(GeometryNodes, PassEmptyGeometryThrough) {
  for (const std::string node :
       {"add_edges, to: 5", "duplicate_points, count: 2", "set_attributes, values: {f@a: f@b}",
        "remove_attributes, names: a", "delete", "reorder, order: 7", "transform_geometry, scale: -2",
        "join_geometry", "extract_component, component: mesh", "realize_instances", "instance_bounds",
        "smooth_normals"}) {
    for (const std::string nothing :
         {"empty", "{type: delete, geometry: $chain}", "{type: delete, geometry: {type: box_mesh}}"}) {
      EXPECT_EQ(component_of("{type: " + node + ", geometry: " + nothing + "}").points().size(), 0U) << node;
    }
  }
}

}  // namespace
}  // namespace scree::test
