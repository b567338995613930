// Sums over the neighbors of a chunk's particles, for a batch at once. The results do not depend on the width
// of the processor's vectors. Each takes the chunk's first particle and the one past its last.
#pragma once

#include "core/physics/flow/table.hpp"

namespace scree::matter {

// A liquid's kernel is Wendland's, (1 - q)⁴ (1 + 4q), where q is the distance over `reach`. Its slope along
// the way to a neighbor is that way times 20 (1 - q)³ / reach².

/// Of the kernel, without the particle itself, and of the squares of q (1 - q)³. Both begin at the chunk.
struct KernelSums {
  float *kernels = nullptr, *squares = nullptr;
};
void sum_kernels(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                 KernelSums sums);

struct Pressing {
  /// The sum at rest, and the share of its excess that a particle sheds.
  float full_sum, shedding;
  /// The most stretching that it resists, and the pressure for each unit of packing.
  float suction, stiffness;
};
/// Turns that many sums into pressures, and brings the packings and their excesses up to date.
void find_pressures(Pressing pressing, size_t count, float* packings, float* excesses, const float* squares,
                    float* sums);

/// Adds to each velocity, times its fourth number, the sum of (1 - q)³ times the way from the neighbor times
/// the sum of the fourth numbers of the two places.
void push_apart(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                Quad* velocities);

/// As push_apart, but times how far q is below 1/2. Those beyond that attract.
void hold_together(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                   Quad* velocities);

/// The sum of (1 - q)³ times the way from the neighbor, which points out of the liquid. `sums` begins at the
/// chunk.
void sum_outwards(const Table& table, size_t begin, size_t end, const Quad* places, float reach, Quad* sums);

/// Gives `changes`, which begins at the chunk, the sum of (1 - q)² times the lesser of the places' fourth
/// numbers times the speed at which a pair closes in along its line, all times the velocity's fourth number.
/// Pairs that are very near count as closing in. It also finds the `sums`, if they are given, at little cost.
void rub(const Table& table, size_t begin, size_t end, const Quad* places, const Quad* velocities,
         float reach, Quad* changes, KernelSums sums);

/// A symmetric matrix for each particle: its diagonal, and its entries for YZ, ZX and XY.
struct Stresses {
  Quad *diagonals, *sides;
};
/// How unevenly the neighbors lie in each direction, as a matrix without a trace, times the fourth number of
/// the place.
void find_shears(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                 Stresses stresses);
/// As push_apart, with those matrices for the fourth numbers.
void push_by_stresses(const Table& table, size_t begin, size_t end, const Quad* places, float reach,
                      Stresses stresses, Quad* velocities);

/// What each of a Row's pairs remembers, as in a Grip.
struct alignas(64) Holds {
  std::array<float, row_size> x, y, z;
};

/// Springs between grains. They are in units of a pair's mass and of the substep.
struct Springs {
  float duration;
  /// Along the normal and across it.
  float stiffness, damping, side_stiffness, side_damping;
  /// How much of its excess a pair sheds, and the gap over which cohesion fades.
  float shedding, bridge;
  /// For each grain: the root of the friction, and the impulse of cohesion times the substep. Null if all
  /// have `surface`.
  const Quad* surfaces;
  Quad surface;
  /// What a Row has in place of a neighbor.
  Neighbor none;
};
/// The fourth number of a velocity is the inverse of the mass that the grain lends to each pair. Adds to
/// `impulses`, whose fourth numbers count the contacts. Impulses are times the substep.
void press_grains(const Table& table, Holds* holds, size_t begin, size_t end, const Quad* places,
                  const Quad* velocities, const Springs& springs, Quad* impulses);

}  // namespace scree::matter
