// The live physics world that a geometry can hold. The attributes are the truth: a step finds what changed in
// them, tells its solvers, simulates, and writes back.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/geometry/geometry.hpp"

namespace scree {

struct StepOptions {
  /// In seconds. With 0 nothing moves.
  float duration = 0;
  /// By default, enough to keep each at 1/120 s or less.
  std::optional<int> substeps;
  std::optional<int> solver_iterations;
  /// By default the world's.
  std::optional<Vector> gravity;
  bool wants_contacts = false, wants_broken = false;
};

struct StepResult {
  /// Empty unless they were wanted.
  Geometry contacts, broken;
  /// Whether no dynamic body is awake and all matter has come to rest.
  bool asleep = true;
};

/// Gives the geometry a new world on the current run's engine.
void create_world(Geometry& geometry, Vector gravity);

/// Advances the geometry's world. Any other holder of that world keeps a copy of it as it was. After an
/// error the geometry has no world.
StepResult step_world(Geometry& geometry, const StepOptions& options);

/// Replaces the geometry's world by a copy, which on an exact engine continues bit for bit like it.
void fork_world(Geometry& geometry);

/// Whether the current run's worlds go on bit for bit after a fork, or after they are saved and restored.
bool worlds_are_exact();

/// What the geometry's world knows beyond the attributes, tagged with its engine and version. The
/// attributes may have been edited since the last step. On an engine that is not exact, only the tag.
std::string save_world(const Geometry& geometry);

/// Gives the geometry, which must have the attributes that it was saved with, private ones included, a
/// world that continues bit for bit. Where that cannot be, it changes nothing and returns the reason, and
/// the caller replays from the start. It notices bytes that are cut short, but keeps no checksum.
std::optional<std::string> restore_world(Geometry& geometry, std::string_view bytes);

}  // namespace scree
