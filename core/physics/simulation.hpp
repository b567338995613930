// What a WorldCell holds.
#pragma once

#include "core/physics/allowance.hpp"
#include "core/physics/constraints.hpp"
#include "core/physics/contacts.hpp"
#include "core/physics/engines.hpp"
#include "core/physics/world.hpp"

namespace scree {
namespace physics {

class Simulation {
 public:
  /// Everything but the engine.
  struct State {
    void transfer(Archive& archive);

    Bodies bodies;
    Constraints constraints;
    Contacts contacts;
    /// The world's own, and that of the last step.
    Vector gravity, last_gravity;
    float since_sleep_check = 0;
  };

  /// `engine_bytes` are from Engine::save, or empty for a world that has not been stepped.
  Simulation(const EngineInfo& info, State state, std::string_view engine_bytes = {});
  Simulation(const Simulation&) = delete;
  Simulation& operator=(const Simulation&) = delete;

  StepResult step(Component& physics, const StepOptions& options);
  std::unique_ptr<Simulation> copy() const;

  const EngineInfo& info() const { return info_; }
  State& state() { return state_; }
  const Engine& engine() const { return *engine_; }

 private:
  void advance(const Attributes& attributes, Substep substep, int remaining, bool wants_contacts);

  const EngineInfo& info_;
  State state_;
  Allowance allowance_;
  std::unique_ptr<Engine> engine_;
  // Kept for their memory.
  std::vector<Drive> drives_;
  std::vector<BodyState> awake_;
  std::vector<Touch> touches_;
};

}  // namespace physics

struct WorldCell {
  std::unique_ptr<physics::Simulation> simulation;
};

}  // namespace scree
