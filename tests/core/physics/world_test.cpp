// Random edits between steps, against what the world promises whatever is done to it.
#include "core/physics/world/world.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/execution.hpp"
#include "core/geometry/topology.hpp"
#include "core/physics/rigid/hull.hpp"
#include "core/shape/anchors.hpp"
#include "tests/core/physics/bodies.hpp"
#include "tests/support/engines.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using Kind = Shape::Kind;
constexpr StepOptions tick{.duration = 1 / 30.0F, .wants_contacts = true, .wants_broken = true};

void join_to(Geometry& world, const Geometry& more, bool in_front = false) {
  std::shared_ptr<WorldCell> cell = std::move(world.world);
  world = join(in_front ? std::vector{more, world} : std::vector{world, more});
  world.world = std::move(cell);
}

Geometry floor_world() {
  Geometry world = bodies_at({{}}, {Kind::Plane}, "static");
  create_world(world, {0, 0, -9.81F});
  return world;
}

testing::AssertionResult are_same(const Geometry& a, const Geometry& b, ComponentKind kind) {
  for (const Domain domain : {Domain::Point, Domain::Edge}) {
    for (const auto& [name, array] : (*a.find(kind))[domain]) {
      const Array* other = (*b.find(kind))[domain].find(name);
      if (array.type() != Type::Shape && (other == nullptr || !same_values(array, *other)))
        return testing::AssertionFailure() << name << " differs";
    }
  }
  return testing::AssertionSuccess();
}

/// Makes the same edits for the same seed. The floor is the body whose mass is 1.
class Editor {
 public:
  Editor(Geometry& world, unsigned seed) : world_(world), dice_(seed) {}

  void edit() {
    const size_t count = bodies().size();
    const int choice = count < 6 ? 0 : below(16);
    const size_t i = some_body();
    if (choice < 2) return add();
    if (choice == 2) return remove(Domain::Point, i);
    if (choice == 3) return shuffle();
    if (choice == 4) return tie(i, below(3) == 0 ? -1 : int32_t(some_body()));
    if (choice == 5 && physics().edges().size() > 0)
      return remove(Domain::Edge, below(int(physics().edges().size())));
    if (choice == 6) return copy(i);
    if (choice == 7) return set(builtin::velocity, i, around(2));
    if (choice == 8) return set(builtin::force, i, around(20));
    if (choice == 9) return set(builtin::mass, i, between(2, 4));
    if (choice == 10) return set(builtin::rolling_friction, i, between(0, 0.3F));
    if (choice == 11 && is_loose(i)) return set(builtin::position, i, spot());
    if (choice == 12 && is_loose(i)) return set(builtin::scale, i, Vector{1, 1, 1} + around(0.3F));
    if (choice == 13) return set(builtin::asleep, i, true);
  }

 private:
  Component& physics() { return world_.edit(physics_kind); }
  Attributes& bodies() { return physics().points(); }
  int below(int count) { return dice_.below(count); }
  float between(float low, float high) { return dice_.between(low, high); }
  Vector around(float reach) { return dice_.vector(reach); }
  Vector spot() { return around(1.5F) + Vector{0, 0, 2.5F}; }
  size_t some_body() {
    const size_t i = below(int(bodies().size()));
    return value_of<float>(bodies(), builtin::mass, i) != 1 ? i : (i + 1) % bodies().size();
  }
  bool is_loose(size_t i) {
    const Array first = read(physics().edges(), builtin::point1),
                second = read(physics().edges(), builtin::point2);
    return std::ranges::count(first.ints(), int32_t(i)) + std::ranges::count(second.ints(), int32_t(i)) == 0;
  }
  template <class T>
  void set(const Builtin& attribute, size_t i, T value) {
    materialize(bodies(), attribute).edit<T>().set(i, value);
  }

  void add() {
    std::vector<Vector> corners(12);
    for (Vector& corner : corners) corner = around(0.4F);
    const Shape::Part parts[] = {
        {Kind::Box, {0.6F, 0.5F, 0.4F}}, {Kind::Sphere, {0.5F, 0.5F, 0.5F}}, hull_part(corners)};
    Geometry more = bodies_at({spot(), spot()}, parts[below(3)]);
    more.edit(physics_kind).points().set("mass", Array::filled(2, 2.0F));
    join_to(world_, more, below(4) == 0);
  }

  /// The copy has the handle of its original.
  void copy(size_t i) {
    Component one(physics_kind);
    one.points() = gather(bodies(), std::array{int32_t(i)});
    materialize(one.points(), builtin::position).edit<Vector>().set(0, spot());
    join_to(world_, Geometry(std::move(one)), below(2) == 0);
  }

  void remove(Domain domain, size_t i) {
    Array flags = Array::filled(physics()[domain].size(), false);
    flags.edit<bool>().set(i, true);
    remove_elements(physics(), domain, flags);
  }

  void shuffle() {
    std::vector<int32_t> order(bodies().size());
    std::iota(order.begin(), order.end(), 0);
    for (size_t i = 1; i < order.size(); ++i) std::swap(order[i], order[below(int(i) + 1)]);
    keep_points(physics(), order);
  }

  /// A rod between two pivots, or from one to a place above it.
  void tie(size_t first, int32_t second) {
    if (int32_t(first) == second || !is_loose(first) || (second >= 0 && !is_loose(second))) return;
    const auto from = value_of<Vector>(bodies(), builtin::position, first);
    const Vector to =
        second < 0 ? from + Vector{0, 0, 2} : value_of<Vector>(bodies(), builtin::position, second);
    Attributes rod(1);
    rod.set("point1", Array::filled(1, int32_t(first)));
    rod.set("point2", Array::filled(1, second));
    rod.set("kind", Array::of(std::vector<std::string>{"distance"}));
    rod.set(builtin::anchor2.name, Array::filled(1, second < 0 ? to : Vector{}));
    for (const char* limit : {"min_limit", "max_limit"}) rod.set(limit, Array::filled(1, length(to - from)));
    rod.set("break_force", Array::filled(1, between(10, 200)));
    physics().edges() = concatenate(std::vector{physics().edges(), rod});
  }

  Geometry& world_;
  test::Dice dice_;
};

class EditedWorld : public test::EngineTest {
 protected:
  Execution execution{{.engine = GetParam()}};
  Execution::Scope scope{execution};
};
SCREE_ON_EACH_ENGINE(EditedWorld);

/// Every body went on from where its attributes had it, and every rod has its length.
void expect_agreement(const Component& before, const Component& after) {
  for (size_t i = 0; i < after.points().size(); ++i) {
    const auto now = value_of<Vector>(after.points(), builtin::position, i);
    ASSERT_LT(length(now - value_of<Vector>(before.points(), builtin::position, i)), 0.6F) << "body " << i;
    ASSERT_GT(now.z, -0.5F) << "body " << i;
  }
  const Attributes& rods = after.edges();
  for (size_t i = 0; i < rods.size(); ++i) {
    if (!value_of<bool>(rods, builtin::enabled, i)) continue;
    const auto end = [&](const Builtin& point) {
      const auto body = value_of<int32_t>(rods, point, i);
      return body < 0 ? value_of<Vector>(rods, builtin::anchor2, i)
                      : value_of<Vector>(after.points(), builtin::position, body);
    };
    ASSERT_NEAR(length(end(builtin::point1) - end(builtin::point2)),
                value_of<float>(rods, builtin::max_limit, i), 0.15F);
  }
}

/// The engine has each body where the attributes say: it finds the contacts that a new world does.
void expect_same_contacts_as_a_new_world(const Geometry& world) {
  const auto deep_pairs = [](Geometry& geometry, float least_depth) {
    const Geometry contacts = step_world(geometry, {.wants_contacts = true}).contacts;
    const Attributes& found = contacts.find(ComponentKind::Points)->points();
    std::vector<std::pair<int32_t, int32_t>> pairs;
    for (size_t i = 0; i < found.size(); ++i) {
      if (found.find("phase")->text(i) != "end" && found.find("depth")->view<float>()[i] >= least_depth)
        pairs.emplace_back(found.find("body1")->ints()[i], found.find("body2")->ints()[i]);
    }
    return pairs;
  };
  Geometry old = world, fresh = world;
  fork_world(old);
  create_world(fresh, {});
  EXPECT_TRUE(std::ranges::includes(deep_pairs(old, 0), deep_pairs(fresh, 0.001F)));
  EXPECT_TRUE(std::ranges::includes(deep_pairs(fresh, 0), deep_pairs(old, 0.001F)));
}

TEST_P(EditedWorld, AgreesWithItsAttributesAndItsCopiesContinueAlike) {
  size_t breaks = 0, sleepers = 0;
  for (unsigned seed = 0; seed < 4; ++seed) {
    Geometry world = floor_world();
    std::vector<Geometry> copies;
    for (unsigned turn = 0; turn < 150; ++turn) {
      SCOPED_TRACE(fmt::format("seed {}, turn {}", seed, turn));
      const auto edit = [&](Geometry& edited) {
        Editor editor(edited, 1000 * seed + turn);
        for (int i = 0; i < 2 && turn % 75 < 45; ++i) editor.edit();
      };
      edit(world);
      for (Geometry& copy : copies) edit(copy);
      if (turn % 13 == seed) {
        expect_same_contacts_as_a_new_world(world);
        copies.assign(is_exact() ? 2 : 0, world);
        if (is_exact()) {
          fork_world(copies[0]);
          ASSERT_EQ(restore_world(copies[1], save_world(world)), std::nullopt);
        }
      }

      StepOptions options = tick;
      if (turn % 11 == 0) options.duration = 0;
      const Component before = *world.find(physics_kind);
      const StepResult step = step_world(world, options);
      ASSERT_NO_FATAL_FAILURE(expect_agreement(before, *world.find(physics_kind)));
      for (Geometry& copy : copies) {
        ASSERT_TRUE(are_same(step.contacts, step_world(copy, options).contacts, ComponentKind::Points));
        ASSERT_TRUE(are_same(world, copy, physics_kind));
      }
      breaks += step.broken.size(ComponentKind::Points);
      sleepers += indices_where(read(world.find(physics_kind)->points(), builtin::asleep), true).size();
    }
  }
  EXPECT_GT(breaks, 0U);
  EXPECT_GT(sleepers, 0U);
}

TEST_P(EditedWorld, GivesTheSameBitsOnEveryRun) {
  std::vector<Geometry> runs;
  for (int run = 0; run < 2; ++run) {
    Geometry& world = runs.emplace_back(floor_world());
    for (unsigned turn = 0; turn < 100; ++turn) {
      Editor editor(world, turn);
      for (int i = 0; i < 4; ++i) editor.edit();
      step_world(world, tick);
    }
    EXPECT_TRUE(are_same(runs[0], world, physics_kind));
  }
}

TEST_P(EditedWorld, StepsWithoutCopyingOrRebuildingAndLeavesSleepersAlone) {
  Geometry world = floor_world();
  for (int i = 0; i < 600; ++i) {
    // Past each power of two, the engine makes room.
    join_to(world, bodies_at({{float(2 * i), 0, 0.5F}}, {Kind::Box, {1, 1, 1}}));
    step_world(world, {.duration = i % 50 == 0 ? 0.01F : 0});
  }
  const uint64_t copied = execution.counters.bytes_copied;
  EXPECT_TRUE(step_world(world, {.duration = 0.7F}).asleep);
  const uint64_t version = world.find(physics_kind)->version();
  step_world(world, tick);
  EXPECT_EQ(world.find(physics_kind)->version(), version);
  EXPECT_EQ(execution.counters.bytes_copied, copied);
  EXPECT_EQ(execution.counters.worlds_built, 1U);
  EXPECT_EQ(execution.counters.bodies_built, 601U);
  EXPECT_EQ(execution.counters.shapes_built, 2U);
  EXPECT_NEAR(value_of<Vector>(world.find(physics_kind)->points(), builtin::position, 600).z, 0.5, 0.002);
}

TEST_P(EditedWorld, LeavesABorrowerTheWorldAsItWas) {
  Geometry world = floor_world();
  join_to(world, bodies_at({{0, 0, 9}}, {Kind::Box, {1, 1, 1}}));
  step_world(world, tick);
  Geometry borrower = world;
  step_world(world, tick);
  fork_world(borrower);
  step_world(borrower, tick);
  EXPECT_NEAR(value_of<Vector>(borrower.find(physics_kind)->points(), builtin::velocity, 1).z, -9.81 * 2 / 30,
              1e-5);
  Geometry none;
  EXPECT_THROW(fork_world(none), Error);
  EXPECT_THROW(step_world(none, tick), Error);
}

TEST_P(EditedWorld, IsRestoredOnlyWhereThatIsExact) {
  Geometry world = floor_world();
  Editor(world, 1).edit();
  step_world(world, tick);
  const std::string bytes = save_world(world);
  Geometry attributes = world, others = floor_world();
  attributes.world.reset();
  const auto refusal = [&](Geometry& geometry, const std::string& given) {
    return restore_world(geometry, given).value_or("");
  };
  EXPECT_NE(refusal(attributes, "jolt 4.0.0, world layout 1\n").find("saved by jolt 4.0.0"),
            std::string::npos);
  for (size_t size = 0; size < bytes.size(); size += 37)
    EXPECT_NE(refusal(attributes, bytes.substr(0, size)), "");
  EXPECT_NE(refusal(others, bytes), "");
  EXPECT_EQ(attributes.world, nullptr);
  EXPECT_EQ(refusal(attributes, bytes).empty(), is_exact());
}

}  // namespace
}  // namespace scree
