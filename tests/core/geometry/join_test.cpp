#include <random>
#include <set>
#include <thread>

#include "core/base/execution.hpp"
#include "core/geometry/footprint.hpp"
#include "core/geometry/join_list.hpp"
#include "core/geometry/material.hpp"
#include "core/geometry/topology.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using Ints = std::vector<int32_t>;
using Texts = std::vector<std::string>;

Geometry grown(Geometry whole, Geometry added, JoinIds ids = JoinIds::Unique) {
  std::vector<Geometry> parts;
  parts.push_back(std::move(whole));
  parts.push_back(std::move(added));
  return join(std::move(parts), ids);
}

Geometry named_point(const std::string& name) {
  Component point(ComponentKind::Points, 1);
  point.points().set("name", Array::of(Texts{name}));
  return Geometry(std::move(point));
}

/// A box or a few linked points, with some of the attributes that a join must fill in, widen or renumber.
Geometry random_part(std::mt19937& random, const ObjectPtr& material) {
  const auto chance = [&](unsigned percent) { return random() % 100 < percent; };
  Component part =
      chance(50) ? make_box({1, float(random() % 5), 1}) : Component(ComponentKind::Points, random() % 4);
  Attributes& points = part.points();
  if (part.kind == ComponentKind::Mesh && chance(5)) points.set("normal", smooth_normals(part));
  if (part.kind == ComponentKind::Mesh && chance(30))
    part[Domain::Face].set(builtin::material.name, Array::filled(Type::Material, 6, material));
  if (part.kind == ComponentKind::Points && points.size() > 1) {
    part.edges() = Attributes(1);
    part.edges().set("point1", Array::of(Ints{1}));
    part.edges().set("point2", Array::of(Ints{chance(50) ? 0 : -1}));
  }
  if (chance(50)) points.set("name", Array::of(Texts(points.size(), std::to_string(random() % 20))));
  if (chance(10)) points.set("motion", Array::of(Texts(points.size(), "static")));
  if (chance(20)) points.set("id", Array::counting(points.size(), int32_t(random() % 1000)));
  if (chance(30))
    points.set("heat", chance(90) ? Array::counting(points.size()) : Array::filled(points.size(), 0.5F));
  return Geometry(std::move(part));
}

testing::AssertionResult same(const Geometry& a, const Geometry& b) {
  for (const ComponentKind kind : all_components) {
    if ((a.find(kind) == nullptr) != (b.find(kind) == nullptr))
      return testing::AssertionFailure() << name_of(kind);
    if (a.find(kind) == nullptr) continue;
    if (next_free_id(*a.find(kind)) != next_free_id(*b.find(kind)))
      return testing::AssertionFailure() << "next id";
    for (const Domain domain : all_domains) {
      const auto equal = [](const Attributes::Entry& x, const Attributes::Entry& y) {
        return x.name == y.name && same_values(x.array, y.array) &&
               x.array.table().size() == y.array.table().size();
      };
      if (!std::ranges::equal((*a.find(kind))[domain], (*b.find(kind))[domain], equal))
        return testing::AssertionFailure() << name_of(kind) << ' ' << name_of(domain);
    }
  }
  return testing::AssertionSuccess();
}

TEST(Join, InPlaceGivesWhatCopyingGivesAndLeavesEarlierStatesAlone) {
  const ObjectPtr material = std::make_shared<Material>();
  for (unsigned seed = 0; seed < 20; ++seed) {
    std::mt19937 random(seed), again(seed);
    const JoinIds ids = seed % 2 == 0 ? JoinIds::Unique : JoinIds::Keep;
    Geometry in_place, copied;
    std::vector<std::pair<Geometry, Geometry>> kept;
    for (int step = 0; step < 80; ++step) {
      in_place = grown(std::move(in_place), random_part(random, material), ids);
      copied = join(std::array{copied, random_part(again, material)}, ids);
      if (step % 17 == 0) kept.emplace_back(in_place, copied);
    }
    EXPECT_TRUE(same(in_place, copied)) << seed;
    for (const auto& [ours, theirs] : kept) EXPECT_TRUE(same(ours, theirs)) << seed;
  }
}

TEST(Join, AGrowingGeometryMovesEverMoreRarely) {
  Geometry whole = named_point("first");
  whole.edit(ComponentKind::Points).points().set("id", Array::of(Ints{100}));
  int moves = 0;
  for (int i = 0; i < 5000; ++i) {
    const Array* names = whole.find(ComponentKind::Points)->points().find("name");
    const std::pair<const void*, const void*> before(names->plane(), &names->table());
    whole = grown(std::move(whole), named_point(std::to_string(i % 4000)));
    names = whole.find(ComponentKind::Points)->points().find("name");
    moves += before.first != names->plane() || before.second != &names->table() ? 1 : 0;
  }
  EXPECT_LT(moves, 20);
  const Component& points = *whole.find(ComponentKind::Points);
  EXPECT_EQ(values_of<std::string>(points, builtin::name).back(), "999");
  EXPECT_EQ(points.points().find("name")->table().size(), 4002U);
  EXPECT_EQ(values_of<int32_t>(points, builtin::id).back(), 5100);
}

TEST(Join, SeesIdsAndNamesThatWereEditedBetweenTwoJoins) {
  Geometry whole = grown(grown(named_point("a"), named_point("b"), JoinIds::Keep), named_point("c"));
  Attributes& points = whole.edit(ComponentKind::Points).points();
  points.find("id")->edit<int32_t>().set(1, 40);
  Word* rows = points.find("name")->edit_plane();
  rows[0] = rows[1];
  const Component joined = *grown(std::move(whole), named_point("d")).find(ComponentKind::Points);
  EXPECT_EQ(values_of<int32_t>(joined, builtin::id), (Ints{0, 40, 1, 41}));
  EXPECT_EQ(values_of<std::string>(joined, builtin::name), (Texts{"b", "b", "c", "d"}));
  EXPECT_EQ(joined.points().find("name")->table().size(), 4U);
}

TEST(Join, TakesManyBoxesThatWereMadeOnSeveralThreads) {
  std::vector<Geometry> boxes(3000);
  const auto make = [&](size_t first) {
    for (size_t i = first; i < boxes.size(); i += 3) boxes[i] = Geometry(make_box({1, 1, float(i)}));
  };
  for (std::thread& thread : std::array{std::thread(make, 0), std::thread(make, 1), std::thread(make, 2)})
    thread.join();
  const Component mesh = *join(std::move(boxes)).find(ComponentKind::Mesh);
  EXPECT_NEAR(volume_of(mesh), 2999 * 3000 / 2.0, 1);
  EXPECT_EQ(values_of<int32_t>(mesh, builtin::point2).back(), 8 * 3000 - 1);
}

TEST(JoinList, GivesWhatOneJoinGives) {
  const ObjectPtr material = std::make_shared<Material>();
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    std::vector<Geometry> parts;
    JoinList all, some;
    for (unsigned run = 0; run <= seed % 10; ++run) {
      const Geometry part =
          random() % 9 == 0 ? Geometry(make_grid(1, 1, 20, 20)) : random_part(random, material);
      for (size_t copies = 1 + random() % (run == 3 ? 300 : 4); copies > 0; --copies) {
        some.add(parts.emplace_back(part));
        if (random() % 150 == 0) all.add(std::exchange(some, {}));
      }
    }
    all.add(std::move(some));
    EXPECT_TRUE(same(std::move(all).finish(), join(parts))) << seed;
  }
}

uint64_t order_of(const Component& points) { return Geometry(points).find(points.kind)->order; }

TEST(Order, IsTheSameForTheSamePointsHoweverTheyCameAbout) {
  Component grid = *Geometry(make_grid(1, 1, 30, 30)).find(ComponentKind::Mesh);
  const uint64_t first = grid.order;
  EXPECT_EQ(order_of(make_grid(1, 1, 30, 30)), first);
  EXPECT_NE(order_of(make_grid(1, 2, 30, 30)), first);

  std::set<uint64_t> orders{first};
  for (int32_t i = 0; i + 1 < 961; i += 7) {
    Array swap = Array::counting(961);
    std::swap(swap.edit_plane()[i], swap.edit_plane()[i + 1]);
    reorder_points(grid, swap, false);
    EXPECT_TRUE(orders.insert(grid.order).second) << i;
    reorder_points(grid, swap, true);
    EXPECT_EQ(grid.order, first);
  }
}

TEST(Footprint, CountsWhatIsSharedOnce) {
  const auto prototype = std::make_shared<const Prototype>("grid", make_grid(1, 1, 100, 100));
  const size_t grid = bytes_of(Geometry(prototype->mesh));
  constexpr size_t words = 3 * 101 * 101 + 2 * (2 * 100 * 101) + 100 * 100 * (1 + 4 + 12);
  EXPECT_GE(grid, 4 * words);
  EXPECT_LT(grid, 4 * words * 11 / 10);

  Geometry scene(prototype->mesh);
  Component points(ComponentKind::Points, 10);
  points.points().set(builtin::instance.name, Array::filled(Type::Geometry, 10, prototype));
  points.points().set("name", Array::of(Texts(10, std::string(50000, 'x'))));
  scene.set(points);
  EXPECT_NEAR(double(bytes_of(scene)), double(grid + 50000), 2000);

  Geometry edited = scene;
  edited.edit(ComponentKind::Mesh).points().find("position")->edit_plane();
  std::set<const void*> seen;
  size_t both = 0;
  const auto count = [&](const void* identity, size_t bytes) {
    both += seen.insert(identity).second ? bytes : 0;
  };
  for (const Geometry* geometry : {&scene, &edited}) Footprint(count).add(*geometry);
  EXPECT_NEAR(double(both - bytes_of(scene)), 12 * 101 * 101, 10000);
}

}  // namespace
}  // namespace scree::test
