// Rigid bodies and their constraints, as one of a world's solvers.
#pragma once

#include "core/physics/rigid/allowance.hpp"
#include "core/physics/rigid/constraints.hpp"
#include "core/physics/rigid/contacts.hpp"
#include "core/physics/rigid/coupling.hpp"
#include "core/physics/rigid/engines.hpp"
#include "core/physics/rigid/glue/glue.hpp"
#include "core/physics/world/solver.hpp"

namespace scree::physics {

class RigidSolver final : public Solver {
 public:
  /// Everything but the engine.
  struct State {
    void transfer(Archive& archive);

    Bodies bodies;
    Constraints constraints;
    Contacts contacts;
    float since_sleep_check = 0, since_parting_check = 0;
    uint32_t steps = 0;
  };

  static SolverKind kind();

  /// `engine_bytes` are from Engine::save, or empty for bodies that have not been stepped.
  RigidSolver(const EngineInfo& info, State state, std::string_view engine_bytes = {});
  RigidSolver(const RigidSolver&) = delete;
  RigidSolver& operator=(const RigidSolver&) = delete;

  void follow(Geometry& geometry, const Step& step) override;
  bool is_at_rest() const override { return state_.bodies.awake().empty(); }
  bool attempt(const Step& step) override;
  void rewind() override;
  void accept(const Geometry& geometry, const Step& step) override;
  void write(Geometry& geometry, const Step& step, StepResult& result) override;
  std::unique_ptr<Solver> copy() const override;
  void save(const Geometry& geometry, std::string& bytes) override;

  /// For other solvers, which ask where the bodies are.
  const Engine& engine() const { return engine_; }
  Coupling& coupling() { return coupling_; }

 private:
  static std::unique_ptr<Solver> restore(const Geometry& geometry, std::string_view bytes);

  const EngineInfo& info_;
  State state_;
  Allowance allowance_;
  Clusters engine_;
  Glue glue_;
  Deformation deformation_;
  Coupling coupling_{state_.bodies, engine_, deformation_};

  // Of the substep in hand.
  Substep substep_{};
  bool is_idle_ = false, checks_sleep_ = false;
  int breaking_rounds_ = 0, crumbling_rounds_ = 0;
  std::vector<Drive> drives_;
  std::vector<BodyState> awake_;
  std::vector<Touch> touches_;
};

}  // namespace scree::physics
