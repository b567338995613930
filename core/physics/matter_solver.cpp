#include "core/physics/matter_solver.hpp"

#include "core/base/hash.hpp"
#include "core/geometry/topology.hpp"
#include "core/physics/flow/flow.hpp"
#include "core/physics/matter/joining.hpp"
#include "core/physics/matter/rest.hpp"
#include "core/physics/matter/simulation.hpp"
#include "core/physics/rigid/rigid_solver.hpp"

namespace scree::matter {
namespace {

using physics::Archive, physics::Step;

constexpr size_t bytes_per_point = 700;

/// A hash of all that a Fabric is made from. It reads only the arrays that it has not seen.
class FabricDigest {
 public:
  uint64_t of(const Component& matter) {
    seen_.resize(fabric_attributes().size());
    uint64_t digest = matter.points().size();
    for (size_t i = 0; const Builtin* attribute : fabric_attributes()) {
      auto& [version, hash] = seen_[i++];
      const Array* array = matter[attribute->domain].find(attribute->name);
      if (array != nullptr && std::exchange(version, array->version()) != array->version())
        hash = hash_words(uint64_t(array->type()), *array);
      digest = hash_combine(digest, array != nullptr && array->size() > 0 ? hash : 0);
    }
    return digest;
  }

 private:
  std::vector<std::pair<uint64_t, uint64_t>> seen_;
};

class MatterSolver final : public physics::Solver {
 public:
  /// All that it knows beyond the attributes.
  struct State {
    /// Of the fabric after the last step.
    uint64_t digest = 0;
    /// By slot.
    std::vector<Acquaintance> known;
    Recollections swarms;
  };

  explicit MatterSolver(State state) : state_(std::move(state)) {}

  void follow(Geometry& geometry, const Step& step) override {
    coupling_ = &step.find<physics::RigidSolver>()->coupling();
    const physics::Bodies& bodies = coupling_->bodies();
    std::erase_if(state_.known, [&](const Acquaintance& one) {
      return size_t(one.slot) >= bodies.rows().slot_count() || bodies.rows().row(one.slot) < 0 ||
             bodies[one.slot].generation != one.generation;
    });
    scenery_.follow();
    // The component stays where it is until the step ends.
    matter_ = geometry.size(matter_kind) > 0 ? &geometry.edit(matter_kind) : nullptr;
    const uint64_t before = state_.digest;
    follow_fabric();
    is_moving_ = false;
    flow_.reset();
    if (matter_ != nullptr) {
      const bool wakes_all = state_.digest != before || step.gravity_changed || coupling_->was_rearranged();
      rest_.emplace(matter_->points(), things_, step, wakes_all);
      if (step.substeps > 0) {
        wake(rest_->awake_rows(matter_->points(), things_, scenery_, *coupling_), step);
      } else {
        if (wakes_all || rest_->was_moved()) matter_->points().remove(still_time.name);
        place(matter_->points());
      }
    }
    // What lay on matter that has changed may have lost its hold.
    if (state_.digest == before && !(rest_ && rest_->was_moved())) return;
    for (const Acquaintance& one : state_.known) coupling_->wake(one.slot);
    coupling_->flush();
  }

  bool is_at_rest() const override { return !is_moving_; }

  void prepare(const Step& step) override {
    if (is_moving_) advance(step);
    // A sleeper goes on bearing the matter that sleeps beside it.
    std::erase_if(state_.known, [&](const Acquaintance& one) {
      const bool is_near = obstacles_ && obstacles_->find(one.slot) != nullptr,
                 has_left = !is_near && coupling_->bodies().is_awake(one.slot);
      if (has_left) coupling_->bear(one.slot, {}, {});
      return is_near || has_left;
    });
    coupling_->flush();
  }

  bool attempt(const Step& /*step*/) override { return true; }
  void rewind() override {}

  void accept(const Geometry& /*geometry*/, const Step& /*step*/) override {
    if (!obstacles_) return;
    if (flow_) flow_->catch_up(*obstacles_, *coupling_);
    std::vector<Acquaintance> known = obstacles_->acquaintances(*coupling_);
    known.insert(known.end(), state_.known.begin(), state_.known.end());
    std::ranges::stable_sort(known, {}, &Acquaintance::slot);
    known.erase(std::ranges::unique(known, {}, &Acquaintance::slot).begin(), known.end());
    state_.known = std::move(known);
    obstacles_.reset();
  }

  void write(Geometry& /*geometry*/, const Step& /*step*/, StepResult& result) override {
    if (!rest_) return;
    Attributes& points = matter_->points();
    if (is_moving_) {
      if (has_fabric_) simulation_->store(points);
      if (flow_) state_.swarms = flow_->store(points);
      flow_.reset();
      rest_->finish(points, things_);
    }
    result.asleep = result.asleep && has_been_still(points);
    for (const Builtin* load : {&builtin::force, &wind, &air_density}) points.remove(load->name);
    rest_.reset();
  }

  std::unique_ptr<Solver> copy() const override { return std::make_unique<MatterSolver>(state_); }

  void save(const Geometry& /*geometry*/, std::string& bytes) override {
    Archive archive(bytes);
    archive(state_.digest, state_.known);
    matter::save(state_.swarms, archive);
  }

 private:
  void follow_fabric() {
    state_.digest = matter_ != nullptr ? digest_.of(*matter_) : 0;
    if (std::exchange(planned_, state_.digest) == state_.digest) return;
    simulation_.reset();
    reserve_ = Buffer();
    if (matter_ == nullptr) return;
    check_values(*matter_);
    things_ = things_in(*matter_);
  }

  void wake(std::vector<int32_t> rows, const Step& step) {
    is_moving_ = !rows.empty();
    std::vector<int32_t> held;
    const auto is_held = [&](int32_t row) { return !things_.flows(row); };
    std::ranges::copy_if(rows, std::back_inserter(held), is_held);
    std::erase_if(rows, is_held);
    if (!rows.empty())
      flow_.emplace(matter_->points(), rows, std::move(state_.swarms), step,
                    rest_->was_moved() || coupling_->was_rearranged());
    simulate(std::move(held));
  }

  void simulate(std::vector<int32_t> rows) {
    has_fabric_ = !rows.empty();
    if (!has_fabric_) return;
    if (!simulation_ || !std::ranges::equal(rows, simulation_->rows())) {
      simulation_.reset();
      // It is not pooled, so this stands for it against the run's limit. Memory that is never touched costs
      // nothing.
      reserve_ = Buffer();
      reserve_ = Buffer(rows.size() * bytes_per_point);
      Component part = *matter_;
      if (rows.size() < part.points().size()) keep_points(part, rows);
      simulation_ =
          std::make_unique<Simulation>(part, std::move(rows), coupling_->bodies().rows().slots().size());
    }
    simulation_->load(matter_->points());
  }

  Obstacles& find_obstacles(const Step& step) {
    std::vector<BodySlot> held;
    for (const Tie& tie : has_fabric_ ? simulation_->ties() : std::span<const Tie>())
      held.push_back(coupling_->bodies().rows().slots()[tie.body]);
    std::ranges::sort(held);
    const auto find = [&](float speed) -> Obstacles& {
      std::vector<Box> regions = has_fabric_ ? simulation_->regions(step, speed) : std::vector<Box>();
      if (flow_) flow_->add_regions(step, speed, regions);
      return obstacles_.emplace(scenery_, *coupling_, step, regions, held, state_.known);
    };
    const float speed = find(0).top_speed();
    return speed > 1 ? find(speed) : *obstacles_;
  }

  /// All matter takes the same substeps, so that it can push each other.
  void advance(const Step& step) {
    Obstacles& obstacles = find_obstacles(step);
    Simulation* fabric = has_fabric_ ? simulation_.get() : nullptr;
    int substeps = flow_ ? flow_->plan(step, obstacles, has_fabric_) : 1;
    if (fabric != nullptr)
      substeps =
          std::max(substeps, fabric->substeps(step, obstacles.movable_mass() + (flow_ ? flow_->mass() : 0)));
    obstacles.begin(substeps);
    try {
      if (fabric != nullptr) fabric->begin(step, coupling_->bodies(), obstacles);
      if (flow_)
        flow_->begin(step, obstacles, fabric != nullptr ? std::optional(fabric->cloths()) : std::nullopt);
      while (obstacles.done < substeps) {
        obstacles.predict();
        if (fabric != nullptr) fabric->deform();
        if (flow_) flow_->advance(obstacles);
        if (fabric != nullptr) fabric->collide(obstacles);
        obstacles.advance();
      }
      const Damage damage = fabric != nullptr ? fabric->end(step) : Damage();
      obstacles.end(*coupling_);
      if (!damage.is_none()) suffer(damage);
    } catch (const Trouble& trouble) {
      throw Error(fmt::format("{} {}", point_label(matter_->points(), simulation_->rows()[trouble.point]),
                              trouble.message),
                  trouble.hint);
    }
  }

  /// Edits the matter as a graph would, and goes on from there.
  void suffer(const Damage& damage) {
    Attributes& points = matter_->points();
    simulation_->store(points);
    std::vector<int32_t> rows(simulation_->rows().begin(), simulation_->rows().end());
    const auto in_matter = [&](std::vector<IndexPair> edges) {
      for (IndexPair& ends : edges) ends = {rows[ends.first], rows[ends.second]};
      return edges;
    };
    for (const int32_t point : damage.ties) stored(points, body).edit<int32_t>().set(rows[point], -1);
    if (!damage.ties.empty()) stop_ignoring(points);
    unpick(*matter_, in_matter(damage.stitches));
    const size_t count = points.size();
    const bool has_torn = !damage.torn.empty() && tear(*matter_, in_matter(damage.torn));
    if (!has_torn && damage.ties.empty() && damage.stitches.empty()) return;
    for (size_t added = count; added < matter_->points().size(); ++added) rows.push_back(int32_t(added));
    follow_fabric();
    simulate(std::move(rows));
  }

  State state_;
  FabricDigest digest_;
  Scenery scenery_;
  /// The digest that the things and the simulation are for.
  uint64_t planned_ = 0;
  Things things_;
  std::unique_ptr<Simulation> simulation_;
  Buffer reserve_;

  // Of the step in hand.
  Coupling* coupling_ = nullptr;
  Component* matter_ = nullptr;
  std::optional<Rest> rest_;
  std::optional<Obstacles> obstacles_;
  std::optional<Flow> flow_;
  /// Whether any matter is awake, and whether the simulation is for some of that.
  bool is_moving_ = false, has_fabric_ = false;
};

}  // namespace

physics::SolverKind solver_kind() {
  return {.tag = [] { return std::string("matter"); },
          .inexactness = []() -> std::optional<std::string> { return std::nullopt; },
          .make = []() -> std::unique_ptr<physics::Solver> {
            return std::make_unique<MatterSolver>(MatterSolver::State());
          },
          .restore = [](const Geometry& /*geometry*/,
                        std::string_view bytes) -> std::unique_ptr<physics::Solver> {
            MatterSolver::State state;
            Archive archive(bytes);
            archive(state.digest, state.known);
            state.swarms = restore_recollections(archive);
            return std::make_unique<MatterSolver>(std::move(state));
          }};
}

}  // namespace scree::matter
