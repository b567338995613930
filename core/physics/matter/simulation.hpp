// Moves the cloth, rope and soft bodies that are awake. Between steps it holds nothing that the attributes do
// not, so one that is made anew goes on exactly as the old one would.
#pragma once

#include "core/physics/matter/air.hpp"
#include "core/physics/matter/attachments.hpp"
#include "core/physics/matter/collisions.hpp"
#include "core/physics/matter/pace.hpp"
#include "core/physics/matter/ropes.hpp"
#include "core/physics/matter/stays.hpp"
#include "core/physics/matter/tearing.hpp"

namespace scree::matter {

/// What gave way in a substep of the world, by the simulation's own numbers.
struct Damage {
  bool is_none() const { return torn.empty() && stitches.empty() && ties.empty(); }

  std::vector<IndexPair> torn, stitches;
  std::vector<int32_t> ties;
};

/// Cloth, rope and soft bodies as others see them.
struct Cloths {
  const Fabric& fabric;
  Points& points;
  std::span<const Facet> facets;
};

class Simulation {
 public:
  /// `part` has only the points of the matter that are in `rows`.
  Simulation(const Component& part, std::vector<int32_t> rows, size_t body_count);
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  /// Of all the matter's points.
  void load(const Attributes& all);
  /// A pinned point's `position` stays its goal.
  void store(Attributes& all) const;

  /// The bounds that its parts keep within over the world's substep, if nothing faster than this hits them.
  std::vector<Box> regions(const physics::Step& step, float speed) const;
  std::span<const Tie> ties() const { return ties_; }
  std::span<const int32_t> rows() const { return rows_; }

  /// What particles meet.
  Cloths cloths() { return {fabric_, points_, collisions_.facets()}; }

  /// How many it needs in the world's substep, under a load of that mass.
  int substeps(const physics::Step& step, float load) const {
    return pace_.substeps(step.duration, length(step.gravity), load, total_force_);
  }
  // A substep of the world is `begin`, then `deform` and `collide` for each of its own, and `end`.
  void begin(const physics::Step& step, const physics::Bodies& bodies, Obstacles& obstacles);
  void deform();
  void collide(Obstacles& obstacles) { collisions_.resolve(points_, obstacles, duration_); }
  Damage end(const physics::Step& step);

 private:
  void find_accelerations(const physics::Step& step);
  void predict(float duration);
  void finish(const physics::Step& step, float duration);
  void damp(float time);

  std::vector<int32_t> rows_;
  Fabric fabric_;
  std::vector<float> inertias_;
  std::vector<Tie> ties_;
  Elements elements_;
  Stays stays_;
  Ropes ropes_;
  Air air_;
  Strains strains_;
  Collisions collisions_;
  Pace pace_;
  bool is_damped_;

  Points points_;
  /// `forces_` and `winds_` are empty if there are none.
  Quads velocities_, accelerations_, forces_, winds_;
  /// Each pinned point, and where it is to be at the end of the step.
  std::vector<std::pair<int32_t, Vector>> goals_;
  float total_force_ = 0, duration_ = 0;
  std::optional<Attachments> attachments_;
};

}  // namespace scree::matter
