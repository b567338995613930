// A step of the dam break example, against the same step in plain C++ on the same neighbor lists.
#include <tbb/parallel_for.h>

#include <algorithm>
#include <numbers>

#include "core/base/files.hpp"
#include "core/geometry/builtin.hpp"
#include "core/spatial/neighbor_search.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

// The example's own values.
constexpr int substeps = 4, iterations = 3;
constexpr float spacing = 0.1F, h = 2 * spacing, viscosity = 0.15F, dt = 1.0F / (24 * substeps);
constexpr float h3 = h * h * h, volume = spacing * spacing * spacing, pi = std::numbers::pi_v<float>;

inline float weight(Vector offset) {
  const float left = std::max(h * h - dot(offset, offset), 0.0F);
  return left * left * left * (volume * 315 / (64 * pi * h3 * h3 * h3));
}

inline Vector gradient(Vector offset) {
  const float distance = length(offset), left = std::max(h - distance, 0.0F);
  return offset * (distance > 0 ? left * left * (volume * 45 / (pi * h3 * h3)) / distance : 0);
}

template <class Body>
void for_each(size_t size, const Body& body) {
  tbb::parallel_for(tbb::blocked_range<size_t>(0, size, 512), [&](const auto& range) {
    for (size_t i = range.begin(); i < range.end(); ++i) body(i);
  });
}

class HandFluid {
 public:
  struct Drop {
    Vector position, velocity;
    float density;
    int32_t id;
  };

  void step() {
    const size_t size = drops.size();
    Array guesses(Type::Vector, size);
    const EditView<Vector> guess = guesses.edit<Vector>();
    for_each(size, [&](size_t i) {
      guess.set(
          i, in_tank(drops[i].position + (drops[i].velocity + Vector{0, 0, -9.81F} * dt) * dt, drops[i].id));
    });
    const SearchResult near = find_neighbors({{guesses}}, nullptr, {.radius = h});
    const Neighbors& lists = *near.neighbors;
    sorted_.resize(size);
    solving_.resize(size);
    solved_.resize(size);
    for_each(size, [&](size_t i) {
      sorted_[i] = drops[near.order.ints()[i]];
      solving_[i].position = guess[near.order.ints()[i]];
    });
    for (int pass = 0; pass < iterations; ++pass) relax(lists);
    for_each(size, [&](size_t i) {
      sorted_[i].velocity = (solving_[i].position - sorted_[i].position) / dt;
      sorted_[i].position = solving_[i].position;
    });
    for_each(size, [&](size_t i) {
      const Drop drop = sorted_[i];
      Vector shared;
      float fullness = walls_at(drop.position).first;
      for (const int32_t j : lists.row(i)) {
        const float share = weight(sorted_[j].position - drop.position);
        shared = shared + (sorted_[j].velocity - drop.velocity) * share;
        fullness += share;
      }
      drops[i] = {drop.position, drop.velocity + shared * viscosity, fullness * 1000, drop.id};
    });
  }

  Vector tank;
  std::vector<Drop> drops;

 private:
  struct Solving {
    Vector position;
    float pressure;
  };

  Vector in_tank(Vector p, int32_t id) const {
    const float margin = spacing * (0.5F - 0.002F * float(id % 16));
    return {std::clamp(p.x, margin, tank.x - margin), std::clamp(p.y, margin, tank.y - margin),
            std::clamp(p.z, margin, tank.z - margin)};
  }

  /// The walls' share of the density at a place, and its gradient.
  std::pair<float, Vector> walls_at(Vector p) const {
    const auto depth = [](Vector gap) {
      return Vector{std::max(1.5F - gap.x / spacing, 0.0F), std::max(1.5F - gap.y / spacing, 0.0F),
                    std::max(1.5F - gap.z / spacing, 0.0F)};
    };
    const Vector low = depth(p), high = depth(tank - p);
    return {0.18F * (dot(low, low) + dot(high, high)), (high - low) * (0.45F / spacing)};
  }

  void relax(const Neighbors& lists) {
    for_each(solving_.size(), [&](size_t i) {
      const Vector position = solving_[i].position;
      auto [fullness, own] = walls_at(position);
      float stiffness = 0;
      for (const int32_t j : lists.row(i)) {
        const Vector offset = solving_[j].position - position, slope = gradient(offset);
        fullness += weight(offset);
        own = own + slope;
        stiffness += dot(slope, slope);
      }
      solved_[i] = {position, std::max(fullness - 1, 0.0F) / (dot(own, own) + stiffness + 0.5F / (h * h))};
    });
    for_each(solving_.size(), [&](size_t i) {
      const auto [position, pressure] = solved_[i];
      Vector push = walls_at(position).second * (2 * pressure);
      for (const int32_t j : lists.row(i)) {
        push = push + gradient(solved_[j].position - position) * (pressure + solved_[j].pressure);
      }
      solving_[i].position = in_tank(position - push, sorted_[i].id);
    });
  }

  std::vector<Drop> sorted_;
  std::vector<Solving> solving_, solved_;
};

/// A fluid is chaotic, so both sides start each frame from the graph's state.
class Fluid final : public Workload {
 public:
  explicit Fluid(const Setup& setup) {
    const std::string path = "graphs/examples/dam_break.yaml";
    load(setup, std::string(read_file(path).view()), path)
        .set_input("particles", static_cast<int32_t>(setup.size));
    instance_->evaluate(12);
    by_hand_.tank = instance_->output("tank").as<Vector>();
  }

  double run_graph() override {
    by_hand_.drops = drops();
    return next_frame() / substeps;
  }

  double run_baseline() override {
    const auto frame = [&] {
      for (int step = 0; step < substeps; ++step) by_hand_.step();
    };
    return timed(frame) / substeps;
  }

  void check() override {
    std::vector<HandFluid::Drop> found = drops();
    for (auto* side : {&found, &by_hand_.drops}) std::ranges::sort(*side, {}, &HandFluid::Drop::id);
    for (size_t i = 0; i < found.size(); ++i) {
      const float gap = length(found[i].position - by_hand_.drops[i].position);
      if (!(gap < 0.05F * spacing)) require(false, fmt::format("particle {} is {} away", i, gap));
    }
  }

 private:
  std::vector<HandFluid::Drop> drops() {
    const Attributes& water = instance_->output("water").geometry().find(ComponentKind::Points)->points();
    const Array positions = read(water, builtin::position), velocities = read(water, builtin::velocity);
    const Array ids = read(water, builtin::id);
    std::vector<HandFluid::Drop> drops;
    for (size_t i = 0; i < water.size(); ++i) {
      drops.push_back({positions.view<Vector>()[i], velocities.view<Vector>()[i], 0, ids.ints()[i]});
    }
    return drops;
  }

  HandFluid by_hand_;
};

const Registration registration = Registration::of<Fluid>(
    {.name = "fluid", .baseline = "the same by hand", .target = 1.5, .size = 50'000, .rounds = 11});

}  // namespace
}  // namespace scree::bench
