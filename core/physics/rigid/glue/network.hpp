// Finds how rigid pieces that are joined by springs give way under their loads.
//
// Plain iteration would need as many rounds as the square of a structure's length. So this is multigrid:
// pieces are merged into larger rigid ones, whose network has the same form, until it is small enough to
// solve directly. Each level is a step of conjugate gradients for the one above it (Notay's K-cycle).
#pragma once

#include <vector>

#include "core/physics/rigid/glue/springs.hpp"

namespace scree::physics {

class SpringNetwork {
 public:
  struct Link {
    /// The second is -1 for the ground.
    int32_t a, b;
    Spring spring;
  };

  /// The links must tie every piece to the ground, by some path.
  SpringNetwork(int32_t piece_count, std::span<const Link> links);

  /// Improves on the motions that it is given, until the forces are right to about a hundredth of their
  /// change.
  void solve(std::span<const Screw> loads, std::span<Screw> motions);

 private:
  using Screws = std::vector<Screw>;

  struct Level {
    /// Merges the links that join the same two pieces.
    Level(int32_t count, std::span<const Link> all);
    int32_t size() const { return int32_t(grounds.size()); }
    std::span<const Link> links_of(int32_t piece) const {
      return std::span(links).subspan(starts[piece], starts[piece + 1] - starts[piece]);
    }
    /// Joins each piece to a neighbor that it is stiffly tied to. Gives each one's new number.
    std::vector<int32_t> paired() const;
    Level merged(std::span<const int32_t> numbers) const;
    void multiply(std::span<const Screw> motions, Screws& loads) const;

    /// Each is listed once, with the lower of its pieces.
    std::vector<Link> links;
    std::vector<int32_t> starts;
    std::vector<Spring> grounds;
    /// Of each piece, if its neighbors stood still.
    std::vector<Yielding> alone;
    /// Each piece's number in the next level.
    std::vector<int32_t> parents;
    // Kept for their memory.
    Screws loads, motions, sums, second, first_loads, second_loads;
  };

  void factor_last();
  void solve_last(std::span<const Screw> loads, Screws& motions) const;
  /// One estimate.
  void cycle(size_t depth, std::span<const Screw> loads, Screws& motions);
  /// The best blend of two estimates, from that level's `loads` to its `motions`.
  void solve_roughly(size_t depth);

  std::vector<Level> levels_;
  /// The Cholesky factor of the last level, by rows.
  std::vector<double> factor_;
};

}  // namespace scree::physics
