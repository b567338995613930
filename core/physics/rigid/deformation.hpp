// Mesh shapes that change their form over a step. No engine has such a body, but a mesh moves nearly rigidly
// in patches. So for the length of the step, each patch is a kinematic body that stands for the real one.
#pragma once

#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {

/// A mesh in the world, at the start of a step and at its end.
struct MovingMesh {
  BodySlot owner;
  std::vector<Vector> from, to;
  std::vector<int32_t> triangles;
};

class Deformation {
 public:
  /// After the bodies have followed their attributes. `generation` must differ from step to step.
  void begin(const Bodies& bodies, uint32_t generation, Engine& engine);
  /// Before each try of a substep, of which `done` have been taken.
  void drive(int done, int substeps, float duration, std::vector<Drive>& drives, Engine& engine) const;
  /// Takes the patches out of what an engine has read.
  void leave_out(std::vector<BodyState>& states) const;
  void end(Engine& engine);

  std::span<const MovingMesh> meshes() const { return meshes_; }

 private:
  struct Patch {
    BodySlot slot;
    Vector center, shift, turn;
  };

  std::vector<MovingMesh> meshes_;
  /// Their slots follow those of the bodies.
  std::vector<Patch> patches_;
};

}  // namespace scree::physics
