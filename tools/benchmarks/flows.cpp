// Water against dam_break.yaml, sand against LIGGGHTS, and a million of each. The times are of a simulated
// second.
#include <malloc.h>

#include <filesystem>
#include <fstream>
#include <numbers>

#include "core/base/files.hpp"
#include "core/matter/matter.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

/// A tank from the origin to `size`, with some particles.
std::string in_tank(Vector size, const std::string& particles, int fps) {
  return fmt::format(R"(
scree: 1
frames: {{fps: {}}}
nodes:
  floor: {{type: rigid_bodies, shape: {{type: plane_shape}}, motion: static, friction: 2}}
  walls:
    type: rigid_bodies
    points: {{type: points, positions: [[0, 0, 0], [0, 0, 0], [{}, 0, 0], [0, {}, 0]]}}
    rotation: euler(0, 0, 90 * index) * euler(0, 90, 0)
    shape: {{type: plane_shape}}
    motion: static
  sim:
    type: simulation
    state: {{world: {{type: physics_world, bodies: [$floor, $walls, {}]}}}}
    next: {{world: {{type: time_step, geometry: $world}}}}
outputs: {{out: $sim.world}}
)",
                     fps, size.x, size.y, particles);
}

/// A column of that many, each in a cube of its own and from `least` to `most` of the way through it.
std::string column_of(size_t count, size_t side, float spacing, float least, float most, float offset = 0) {
  return fmt::format(
      "{{type: set_attributes, geometry: {{type: points, count: {0}}}, values: {{position: "
      "'(vec(index % {1}, index // {1} % {1}, index // ({1} * {1})) + random_vector({3}, {4}, 1)) * {2} + "
      "vec({5}, {5}, 0)'}}}}",
      count, side, spacing, least, most, offset);
}

const Attributes& particles_of(Instance& instance) {
  return instance.output("out").geometry().find(matter_kind)->points();
}

/// The compression is the mean over the frames and the particles of how much denser than at rest each solver
/// finds them.
class Water final : public Workload {
 public:
  explicit Water(const Setup& setup) : setup_(setup) {}

  double run_graph() override {
    const auto side = size_t(std::ceil(std::cbrt(double(setup_.size) / 1.2)));
    load(setup_, in_tank(Vector{2.5F, 1, 0} * (0.1F * float(side)),
                         "{type: liquid, spacing: 0.1, points: " +
                             column_of(setup_.size, side, 0.1F, 0.5F, 0.52F) + "}",
                         24));
    return play(own_, 1, [&] { return *particles_of(*instance_).find(matter::packing.name); });
  }
  double run_baseline() override {
    const std::string path = "graphs/examples/dam_break.yaml";
    load(setup_, std::string(read_file(path).view()), path).set_input("particles", int32_t(setup_.size));
    return play(other_, 1000, [&] {
      return *instance_->output("water").geometry().find(ComponentKind::Points)->points().find("density");
    });
  }
  void check() override {
    fmt::print(stderr, "A compression of {:.2f}%, and dam_break.yaml's {:.2f}%.\n", 100 * own_, 100 * other_);
    require(own_ <= other_, "the compression");
  }

 private:
  template <class Read>
  double play(double& compression, float rest, const Read& densities) {
    constexpr int frames = 144;
    next_frame();
    double seconds = compression = 0;
    for (int frame = 0; frame < frames; ++frame) {
      seconds += next_frame();
      const Array all = densities();
      for (size_t i = 0; i < all.size(); ++i)
        compression += std::max(all.view<float>()[i] / rest - 1, 0.0F) / double(frames * all.size());
    }
    return seconds * 24 / frames;
  }

  Setup setup_;
  double own_ = 0, other_ = 0;
};

/// A loose column of grains falls into a heap. LIGGGHTS gets the same friction and damping, no rolling, a
/// step of a fifth of a collision, and the stiffness at which the mean overlap at the end is just larger than
/// Scree's.
class Sand final : public Workload {
 public:
  explicit Sand(const Setup& setup) : setup_(setup) {
    run_graph();
    // Overlaps go nearly with the inverse of the stiffness.
    for (int round = 0;
         round < 4 && !(other_.overlap >= own_.overlap && other_.overlap < 1.15 * own_.overlap); ++round) {
      if (round > 0) stiffness_ *= other_.overlap / (1.07 * own_.overlap);
      run_baseline();
    }
  }

  double run_graph() override {
    const auto side = size_t(std::cbrt(double(setup_.size) / 1.5));
    load(setup_, in_tank({width, width, 0},
                         fmt::format("{{type: grains, radius: {}, friction: 0.6, points: {}}}", radius,
                                     column_of(setup_.size, side, 2.5F * radius, 0.41F, 0.59F,
                                               width / 2 - 1.25F * radius * float(side))),
                         24));
    next_frame();
    start_ = read(particles_of(*instance_), builtin::position);
    double seconds = 0;
    for (int frame = 0; frame < 24 * duration; ++frame) seconds += next_frame();
    own_ = heap_of(read(particles_of(*instance_), builtin::position));
    return seconds / duration;
  }

  double run_baseline() override {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("scree-sand-{}", getpid());
    std::filesystem::create_directories(folder);
    {
      std::ofstream data(folder / "grains.data");
      data << fmt::format(
          "Grains\n\n{0} atoms\n2 atom types\n0 {1} xlo xhi\n0 {1} ylo yhi\n0 2 zlo zhi\n\nAtoms\n\n",
          start_.size(), width);
      for (size_t i = 0; i < start_.size(); ++i) {
        const Vector place = start_.view<Vector>()[i];
        data << fmt::format("{} 1 {} 2500 {} {} {}\n", i + 1, 2 * radius, place.x, place.y, place.z);
      }
    }
    const double pulsatance = std::sqrt(stiffness_ / (2500 * 2 * std::numbers::pi / 3 * std::pow(radius, 3)));
    const auto steps = int(duration * pulsatance / (0.2 * std::numbers::pi));
    const double seconds = std::stod(
        run_python(fmt::format("import sys; sys.dont_write_bytecode = True; sys.path.insert(0, r'{}'); "
                               "import heap_in_liggghts as heap; print(heap.run(r'{}', {}, {}, {}, {}, {}))",
                               SCREE_BENCH_FOLDER, folder.string(), setup_.threads, stiffness_,
                               0.3 * pulsatance, double(duration) / steps, steps)));
    std::vector<Vector> places;
    std::ifstream dump(folder / "places.txt");
    for (Vector place; dump >> place.x >> place.y >> place.z;) places.push_back(place);
    std::filesystem::remove_all(folder);
    require(places.size() == start_.size(), "the number of grains");
    other_ = heap_of(Array::of(places));
    return seconds / duration;
  }

  void check() override {
    fmt::print(stderr,
               "An overlap of {:.3f}% and a mean height of {:.3f} m. LIGGGHTS has {:.3f}% and {:.3f} m, at "
               "{:.3g} N/m.\n",
               100 * own_.overlap, own_.height, 100 * other_.overlap, other_.height, stiffness_);
    require(other_.overlap >= own_.overlap && std::abs(other_.height / own_.height - 1) < 0.15, "the heaps");
  }

 private:
  static constexpr float radius = 0.01F, width = 6;
  static constexpr int duration = 2;

  struct Heap {
    /// The first is of the diameter, among the grains that touch.
    double overlap = 0, height = 0;
  };
  static Heap heap_of(const Array& places) {
    const auto near =
        find_neighbors({{places}}, nullptr, {.radius = 2 * radius, .include_self = false, .sort = false})
            .neighbors;
    Heap heap;
    for (size_t i = 0; i < places.size(); ++i) {
      heap.height += places.view<Vector>()[i].z / double(places.size());
      for (const int32_t other : near->row(i))
        heap.overlap += (1 - length(places.view<Vector>()[i] - places.view<Vector>()[other]) / (2 * radius)) /
                        double(near->starts[places.size()]);
    }
    return heap;
  }

  Setup setup_;
  Array start_;
  Heap own_, other_;
  double stiffness_ = 4e3;
};

/// Both sides are 25 particles deep, so they take the same substeps.
template <bool is_wet>
class Million final : public Workload {
 public:
  explicit Million(const Setup& setup) : setup_(setup) {
    const auto kilobytes = [](std::string_view name) {
      std::ifstream status("/proc/self/status");
      std::string word;
      while (status >> word && word != name) continue;
      return status >> word ? std::stod(word) : 0;
    };
    // The first run of all loads the engine. Then the peak is reset.
    play(1000);
    instance_.reset();
    malloc_trim(0);
    std::ofstream("/proc/self/clear_refs") << "5";
    const double before = kilobytes("VmRSS:");
    play(setup.size);
    bytes_ = (kilobytes("VmHWM:") - before) * 1024 / double(setup.size);
    pooled_ = double(peak_bytes()) / double(setup.size);
  }

  double run_graph() override { return play(setup_.size); }
  double run_baseline() override { return play(setup_.size / 10); }
  void check() override {
    fmt::print(stderr, "The process grew by {:.0f} bytes a particle, and the pool held {:.0f}.\n", bytes_,
               pooled_);
  }

 private:
  double play(size_t count) {
    constexpr int frames = 6;
    const auto side = size_t(std::ceil(std::sqrt(double(count) / 25)));
    const std::string points = column_of(count, side, 0.02F, is_wet ? 0.5F : 0.3F, is_wet ? 0.52F : 0.7F);
    instance_.reset();
    load(setup_, in_tank(Vector{1, 1, 0} * (0.02F * float(side)),
                         (is_wet ? "{type: liquid, spacing: 0.02, points: "
                                 : "{type: grains, radius: 0.01, points: ") +
                             points + "}",
                         60));
    next_frame();
    double seconds = 0;
    for (int frame = 0; frame < frames; ++frame) seconds += next_frame();
    return seconds * 60 / frames;
  }

  Setup setup_;
  double bytes_ = 0, pooled_ = 0;
};

const Registration registrations[] = {
    Registration::of<Water>(
        {.name = "flow_water", .baseline = "dam_break.yaml", .target = 1.0 / 3, .size = 50'000, .rounds = 3}),
    Registration::of<Sand>(
        {.name = "flow_sand", .baseline = "LIGGGHTS", .target = 0.1, .size = 50'000, .rounds = 1}),
    Registration::of<Million<true>>({.name = "flow_much_water",
                                     .baseline = "a tenth of the particles",
                                     .target = 12,
                                     .size = 1'000'000,
                                     .rounds = 2}),
    Registration::of<Million<false>>({.name = "flow_much_sand",
                                      .baseline = "a tenth of the particles",
                                      .target = 12,
                                      .size = 1'000'000,
                                      .rounds = 2})};

}  // namespace
}  // namespace scree::bench
