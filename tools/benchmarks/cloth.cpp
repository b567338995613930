// A sheet of 2 m falls on a ball and drapes over it, for one second.
#include <malloc.h>

#include "core/matter/matter.hpp"
#include "core/physics/world/world.hpp"
#include "tools/benchmarks/jolt/direct.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr int steps = 60;

constexpr const char* drape = R"(
scree: 1
frames: {{fps: 60}}
nodes:
  ball: {{type: rigid_bodies, shape: {{type: sphere_shape}}, position: [0, 0, 2], motion: static}}
  sheet:
    type: cloth
    mesh: {{type: transform_geometry, geometry: {{type: grid_mesh, size: 2, columns: {0}, rows: {0}}}, translation: [0, 0, 2.55]}}
    self_collision: {1}
  sim:
    type: simulation
    state: {{world: {{type: physics_world, bodies: [$ball, $sheet]}}}}
    next: {{world: {{type: time_step, geometry: $world}}}}
outputs: {{out: $sim.world}}
)";

/// The stretch is the mean over the edges and over the second half of the steps. An edge that is shorter than
/// at rest counts as 0.
struct Run {
  double seconds = 0, stretch = 0;
};

class Drape : public Workload {
 public:
  Drape(const Setup& setup, size_t points, bool meets_itself)
      : setup_(setup),
        graph_(fmt::format(fmt::runtime(drape), std::max<long>(std::lround(std::sqrt(points)) - 1, 4),
                           meets_itself)) {}

  double run_graph() override {
    instance_.reset();
    load(setup_, graph_);
    next_frame();
    rest_ = *instance_->output("out").geometry().find(matter_kind);
    own_ = play([&] { return next_frame(); },
                [&] {
                  return read(instance_->output("out").geometry().find(matter_kind)->points(),
                              builtin::position);
                });
    return own_.seconds;
  }
  double run_baseline() override { return 0; }
  void check() override { require(own_.stretch > 0 && own_.stretch < 0.05, "the stretch"); }

 protected:
  /// Of the attributes, and of all that a world allocates for them as the run has left them.
  size_t bytes() const {
    const auto allocated = [] { return mallinfo2().uordblks + mallinfo2().hblkhd; };
    Geometry world = instance_->output("out").geometry();
    size_t sum = 0;
    for (const Attributes& elements : world.find(matter_kind)->domains) {
      for (const auto& [name, array] : elements)
        sum += array.size() * plane_count(array.type()) * sizeof(Word);
    }
    // The engine's own share is left out.
    const Component sheet = *world.find(matter_kind);
    world.remove(matter_kind);
    create_world(world, {0, 0, -9.81F});
    step_world(world, {.duration = 1.0F / steps});
    sum -= allocated();
    world.set(sheet);
    step_world(world, {.duration = 1.0F / steps});
    return sum + allocated();
  }

  template <class Step, class Read>
  Run play(const Step& step, const Read& positions) const {
    const Array first = read(rest_.edges(), builtin::point1), second = read(rest_.edges(), builtin::point2),
                lengths = read(rest_.edges(), matter::rest_length);
    Run run;
    for (int done = 0; done < steps; ++done) {
      run.seconds += step();
      if (done < steps / 2) continue;
      const Array places = positions();
      for (size_t edge = 0; edge < lengths.size(); ++edge) {
        const float now =
            length(places.view<Vector>()[first.ints()[edge]] - places.view<Vector>()[second.ints()[edge]]);
        run.stretch +=
            std::max(now / lengths.view<float>()[edge] - 1, 0.0F) * 2 / double(steps * lengths.size());
      }
    }
    return run;
  }

  Setup setup_;
  std::string graph_;
  Component rest_{matter_kind};
  Run own_;
};

/// Jolt gets the most iterations, in steps of two, at which it still stretches more. With few it flies
/// apart.
template <bool meets_itself>
class AgainstJolt final : public Drape {
 public:
  explicit AgainstJolt(const Setup& setup) : Drape(setup, setup.size, meets_itself) {
    Drape::run_graph();
    for (int more = iterations_ + 2; more <= most_iterations && !(in_jolt(more).stretch < own_.stretch);
         more += 2)
      iterations_ = more;
  }
  double run_baseline() override { return (other_ = in_jolt(iterations_)).seconds; }
  void check() override {
    Drape::check();
    bytes();  // The first time, the process fills its pool.
    fmt::print(stderr, "A stretch of {:.3f}%, and Jolt's {:.3f}% with {} iterations. {} bytes a point.\n",
               100 * own_.stretch, 100 * other_.stretch, iterations_, bytes() / rest_.points().size());
    require(other_.stretch < 0.1, "Jolt's stretch");
  }

 private:
  Run in_jolt(int iterations) const {
    const Array places = read(rest_.points(), builtin::position),
                corners = read(rest_[Domain::Corner], builtin::corner_point);
    std::vector<Vector> points;
    for (size_t i = 0; i < places.size(); ++i) points.push_back(places.view<Vector>()[i]);
    DirectJolt jolt(8, setup_.threads);
    jolt.add_ball_and_cloth({0, 0, 2}, points, corners.ints(), 4, iterations);
    return play([&] { return timed([&] { jolt.step(); }); }, [&] { return Array::of(jolt.cloth()); });
  }

  static constexpr int most_iterations = 60;
  int iterations_ = 20;
  Run other_;
};

/// Both take 20 substeps in a step.
struct AgainstATenth final : Drape {
  explicit AgainstATenth(const Setup& setup)
      : Drape(setup, setup.size, false), other(setup, setup.size / 10, false) {}
  double run_baseline() override { return other.run_graph(); }
  Drape other;
};

const Registration registrations[] = {
    Registration::of<AgainstJolt<false>>(
        {.name = "drape", .baseline = "Jolt's soft body", .target = 1.0 / 3, .size = 10'000, .rounds = 2}),
    Registration::of<AgainstJolt<true>>({.name = "drape_meeting_itself",
                                         .baseline = "Jolt's, which does not",
                                         .target = 1,
                                         .size = 10'000,
                                         .rounds = 2}),
    Registration::of<AgainstATenth>({.name = "drape_large",
                                     .baseline = "a tenth of the points",
                                     .target = 12,
                                     .size = 100'000,
                                     .rounds = 2})};

}  // namespace
}  // namespace scree::bench
