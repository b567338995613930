#include "core/mesh/propagate.hpp"

#include <thread>

#include "core/geometry/topology.hpp"
#include "core/mesh/primitives.hpp"
#include "core/mesh/topology.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using Ints = std::vector<int32_t>;
using Floats = std::vector<float>;
using Texts = std::vector<std::string>;

TEST(Topology, AgreesWithASearchOfAllElements) {
  const Component mesh = make_sphere(1, 5, 4);
  const Topology topology(mesh);
  const Ints first = values_of<int32_t>(mesh, builtin::point1),
             second = values_of<int32_t>(mesh, builtin::point2);
  const auto points = topology.corner_points();
  int32_t expected = 0;
  topology.for_each_side([&](int32_t face, int32_t corner, int32_t next) {
    EXPECT_EQ(corner, expected++);
    EXPECT_EQ(topology.corner_faces()[corner], face);
    EXPECT_EQ(topology.previous(face, next), corner);
    const int32_t edge = topology.corner_edges()[corner];
    EXPECT_EQ(std::minmax(first[edge], second[edge]), std::minmax(points[corner], points[next]));
  });
  EXPECT_EQ(expected, 2 * 5 * 3 + 2 * 5 * 4);
  for (int32_t point = 0; point < int32_t(mesh.points().size()); ++point) {
    Ints edges;
    for (int32_t edge = 0; edge < std::ssize(first); ++edge) {
      if (first[edge] == point || second[edge] == point) edges.push_back(edge);
    }
    EXPECT_TRUE(std::ranges::equal(topology.point_edges().of(point), edges));
  }
}

TEST(Topology, IsKeptAcrossThreadsAndMovesButNotAcrossEditsOfTheFaces) {
  const Component mesh = make_grid(1, 1, 20, 20);
  const auto ask = [&] { EXPECT_EQ(Topology(mesh).corner_edges()[0], 0); };
  for (std::thread& thread : std::array{std::thread(ask), std::thread(ask)}) thread.join();
  const Indices edges = Topology(mesh).corner_edges();
  Component copy = mesh;
  copy.points().find("position")->edit<Vector>().set(0, {5, 5, 5});
  EXPECT_EQ(Topology(copy).corner_edges().begin(), edges.begin());
  copy.edges().find("point2")->edit<int32_t>().set(0, 7);
  EXPECT_EQ(Topology(copy).corner_edges()[0], -1);
  EXPECT_EQ(Topology(mesh).corner_edges()[0], 0);
}

TEST(Propagate, CarriesEveryAttributeThroughAPokedFace) {
  Component quad = make_grid(2, 2);
  quad.points().set("heat", Array::of(Floats{0, 4, 8, 20}));
  quad.points().set("name", Array::of(Texts{"a", "b", "c", "d"}));
  quad.edges().set("crease", Array::of(Floats{1, 2, 3, 4}));
  quad[Domain::Face].set("part", Array::of(Ints{9}));

  // A point at weights of 1/8, 1/8, 1/2 and 1/4, one triangle on the first side, and one new edge.
  const Ints points{0, 1, 2, 3, 0, 1, 2, 3}, starts{0, 1, 2, 3, 4, 8}, edges{0, -1}, faces{0},
      corners{0, 1, 1};
  const Floats weights{1, 1, 1, 1, 0.125F, 0.125F, 0.5F, 0.25F};
  ElementMap map;
  map[Domain::Point] = Origins{.indices = points, .weights = weights, .starts = starts};
  map[Domain::Edge] = Origins{edges};
  map[Domain::Face] = Origins{faces};
  map[Domain::Corner] = Origins{corners};
  Component made(ComponentKind::Mesh);
  made.edges() = Attributes(2, {{"point1", Array::of(Ints{0, 1})}, {"point2", Array::of(Ints{1, 4})}});
  made[Domain::Face] = Attributes(1, {{".corners", Array::of(Ints{3})}});
  made[Domain::Corner] = Attributes(3, {{".point", Array::of(Ints{0, 1, 4})}});
  propagate(quad, map, &made);

  EXPECT_EQ(values_of<Vector>(quad, builtin::position)[4], (Vector{-0.25F, 0.5F, 0}));
  EXPECT_EQ(values_of<float>(*quad.points().find("heat")), (Floats{0, 4, 8, 20, 9.5F}));
  EXPECT_EQ(values_of<std::string>(quad, builtin::name)[4], "c");
  EXPECT_EQ(values_of<int32_t>(quad, builtin::id), (Ints{0, 1, 2, 3, 4}));
  EXPECT_EQ(next_free_id(quad), 5);
  EXPECT_EQ(values_of<float>(*quad.edges().find("crease")), (Floats{1, 0}));
  EXPECT_EQ(values_of<int32_t>(*quad[Domain::Face].find("part")), Ints{9});
  EXPECT_EQ(values_of<int32_t>(quad, builtin::corner_point), (Ints{0, 1, 4}));
  EXPECT_EQ(values_of<Vector>(*quad[Domain::Corner].find("uv"))[1], (Vector{1, 0, 0}));
}

}  // namespace
}  // namespace scree::test
