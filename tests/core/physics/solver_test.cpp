// A world with a second solver, and the questions that such a solver asks of the bodies.
#include <gtest/gtest.h>

#include "core/physics/rigid/rigid_solver.hpp"
#include "tests/core/physics/bodies.hpp"
#include "tests/support/engines.hpp"

namespace scree::physics {
namespace {

/// Keeps the time that has passed in the attribute `age` of the points, and refuses one substep in three
/// once.
class Clock final : public Solver {
 public:
  static inline std::function<void(const Step&)> on_write;

  void follow(Geometry&, const Step&) override {}
  bool is_at_rest() const override { return false; }
  bool attempt(const Step& step) override {
    before_ = std::exchange(age_, age_ + step.duration);
    return step.refusals > 0 || step.remaining % 3 != 0;
  }
  void rewind() override { age_ = before_; }
  void accept(const Geometry&, const Step&) override {}
  void write(Geometry& geometry, const Step& step, StepResult&) override {
    Component points(ComponentKind::Points, 1);
    points.points().set("age", Array::filled(1, age_));
    geometry.set(std::move(points));
    if (on_write) on_write(step);
  }
  std::unique_ptr<Solver> copy() const override { return std::make_unique<Clock>(*this); }
  void save(const Geometry&, std::string&) override {}

 private:
  float age_ = 0, before_ = 0;
};

float age_of(const Geometry& world) {
  return world.find(ComponentKind::Points)->points().find("age")->view<float>()[0];
}

class Solvers : public test::EngineTest {
 protected:
  ~Solvers() override { Clock::on_write = nullptr; }

  static void in_world(Geometry bodies, Vector gravity, FunctionRef<void(Geometry&)> work) {
    static const SolverKind kinds[] = {
        RigidSolver::kind(), {.make = []() -> std::unique_ptr<Solver> { return std::make_unique<Clock>(); }}};
    Execution({.engine = GetParam()}).run([&] {
      create_world(bodies, gravity, kinds);
      work(bodies);
    });
  }
  static void ask(const Shape::Part& part, const char* motion, FunctionRef<void(const Engine&)> questions) {
    Clock::on_write = [&](const Step& step) { questions(step.find<RigidSolver>()->engine()); };
    in_world(bodies_at({{0, 0, 0}, {10, 0, 0}}, part, motion), {},
             [](Geometry& world) { step_world(world, {}); });
  }
};
SCREE_ON_EACH_ENGINE(Solvers);

const Shape::Part ball{Shape::Kind::Sphere, {2, 2, 2}};

TEST_P(Solvers, OneSolversRefusalRewindsAllAndAForkTakesAll) {
  in_world(bodies_at({{}}, ball), {0, 0, -10}, [](Geometry& world) {
    step_world(world, {.duration = 1});
    EXPECT_NEAR(first_value<Vector>(world, builtin::velocity).z, -10, 1e-3);
    Geometry fork = world;
    fork_world(fork);
    step_world(fork, {.duration = 2});
    step_world(world, {.duration = 1});
    EXPECT_NEAR(age_of(fork), 3, 1e-3);
    EXPECT_NEAR(age_of(world), 2, 1e-3);
  });
}

TEST_P(Solvers, TheClockRunsOnWhileTheBodiesRest) {
  in_world(bodies_at({{}}, ball, "static"), {}, [](Geometry& world) {
    step_world(world, {.duration = 1});
    EXPECT_NEAR(age_of(world), 1, 1e-3);
  });
}

void expect_hit(const BodyHit& hit, BodySlot slot, Vector position, Vector normal, float distance) {
  EXPECT_EQ(hit.slot, slot);
  EXPECT_LT(length(hit.position - position), 0.01F);
  EXPECT_LT(length(hit.normal - normal), 0.02F);
  EXPECT_NEAR(hit.distance, distance, 2e-3F);
}

TEST_P(Solvers, RaysAndPointsFindTheNearestBodyThatCounts) {
  ask(ball, "dynamic", [](const Engine& engine) {
    const auto all = [](BodySlot) { return true; };
    const BodyRay rays[] = {{{-5, 0.6F, 0}, {1, 0, 0}, 100}, {{-5, 0, 0}, {1, 0, 0}, 3.9F}};
    BodyHit hits[3];
    engine.cast_rays(rays, all, hits);
    expect_hit(hits[0], 0, {-0.8F, 0.6F, 0}, {-0.8F, 0.6F, 0}, 4.2F);
    EXPECT_EQ(hits[1].slot, the_world);
    engine.cast_rays(rays, [](BodySlot slot) { return slot != 0; }, hits);
    expect_hit(hits[0], 1, {9.2F, 0.6F, 0}, {-0.8F, 0.6F, 0}, 14.2F);

    const Vector points[] = {{10, 0, 1.5F}, {0, -0.75F, 0}, {5, 0, 0}};
    engine.find_nearest(points, 1, all, hits);
    expect_hit(hits[0], 1, {10, 0, 1}, {0, 0, 1}, 0.5F);
    expect_hit(hits[1], 0, {0, -1, 0}, {0, -1, 0}, -0.25F);
    EXPECT_EQ(hits[2].slot, the_world);
  });
}

TEST_P(Solvers, BoxesPlanesAndBothSidesOfAMeshAnswer) {
  Shape::Part mesh{Shape::Kind::Mesh};
  mesh.points = Array::of(std::vector<Vector>{{-2, -2, 0}, {2, -2, 0}, {0, 2, 0}});
  mesh.triangles = Array::of(std::vector<int32_t>{0, 1, 2});
  const std::tuple<Shape::Part, float, float> cases[] = {
      {{Shape::Kind::Box, {2, 2, 2}}, 1, 1}, {{Shape::Kind::Plane}, 0, 1}, {mesh, 0, 1}, {mesh, 0, -1}};
  for (const auto& [part, top, side] : cases) {
    ask(part, "static", [top = top, side = side](const Engine& engine) {
      const auto first = [](BodySlot slot) { return slot == 0; };
      const Vector above[] = {{0.3F, 0.1F, side * (top + 0.5F)}};
      const BodyRay down[] = {{above[0], {0, 0, -side}, 10}};
      BodyHit hits[2];
      engine.cast_rays(down, first, {hits, 1});
      engine.find_nearest(above, 1, first, {hits + 1, 1});
      for (const BodyHit& hit : hits) expect_hit(hit, 0, {0.3F, 0.1F, top}, {0, 0, side}, 0.5F);
    });
  }
}

}  // namespace
}  // namespace scree::physics
