// The seam between a world and what it simulates. The world owns the clock. A solver owns the elements of one
// component, whose attributes are the truth.
//
// A step calls `follow` on each solver, then takes its substeps, then calls `write` on each. In a substep
// every solver gets `prepare`, and then every solver `attempt`. If any refuses, all get `rewind`, and all
// attempt it again. Then all get `accept`. The solvers are called one after the other, in the order of their
// table, and each may use all threads.
#pragma once

#include <memory>
#include <vector>

#include "core/physics/world/archive.hpp"
#include "core/physics/world/world.hpp"

namespace scree::physics {

class Solver;

struct Step {
  const StepOptions& options;
  /// With none, nothing moves.
  int substeps;
  /// Of each substep.
  float duration;
  Vector gravity;
  bool gravity_changed;
  /// All of the world's, so that one can push another.
  std::span<const std::unique_ptr<Solver>> solvers;

  /// While substeps are taken: this one and those after it, and how often it was refused.
  int remaining = 0, refusals = 0;

  /// Null if the world has none.
  template <class T>
  T* find() const {
    for (const std::unique_ptr<Solver>& solver : solvers) {
      if (auto* found = dynamic_cast<T*>(solver.get())) return found;
    }
    return nullptr;
  }
};

class Solver {
 public:
  virtual ~Solver() = default;

  /// Finds what has changed in the attributes since the last step.
  virtual void follow(Geometry& geometry, const Step& step) = 0;
  /// Whether a substep would move nothing. Once all solvers say so, the step ends after one more.
  virtual bool is_at_rest() const = 0;
  /// Once in each substep, while all solvers are still at its start. Here one may load another's elements.
  virtual void prepare(const Step& /*step*/) {}
  /// Returns false if the substep must be taken again. It may do so only a bounded number of times.
  virtual bool attempt(const Step& step) = 0;
  /// Goes back to before the attempt.
  virtual void rewind() = 0;
  virtual void accept(const Geometry& geometry, const Step& step) = 0;
  /// Stores what has happened. `result.asleep` is true unless an earlier solver has cleared it.
  virtual void write(Geometry& geometry, const Step& step, StepResult& result) = 0;

  /// It may be called on several threads in turn, but never on two at once.
  virtual std::unique_ptr<Solver> copy() const = 0;
  /// Appends what it knows beyond the geometry's attributes.
  virtual void save(const Geometry& geometry, std::string& bytes) = 0;
};

struct SolverKind {
  /// Its name, and whatever else must be the same for saved bytes to fit, in the current run.
  std::string (*tag)();
  /// Why a saved one cannot go on bit for bit in the current run, or nothing if it can.
  std::optional<std::string> (*inexactness)();
  std::unique_ptr<Solver> (*make)();
  /// Throws Error if the bytes are damaged.
  std::unique_ptr<Solver> (*restore)(const Geometry& geometry, std::string_view bytes);
};

/// Those of every world. core/physics/solvers.cpp lists them.
std::span<const SolverKind> solver_kinds();

/// A world with other solvers than those.
void create_world(Geometry& geometry, Vector gravity, std::span<const SolverKind> kinds);

}  // namespace scree::physics
