// Bullet's own contacts gain one point a substep, and keep the old ones while they stay near. Those of a body
// that slides or rolls are then too few or out of date: it catches on the ground's seams, and a thin cylinder
// drives itself along. These are found whole on every substep.
#pragma once

#include <map>

#include "core/physics/rigid/bullet/pieces.hpp"
#include "core/physics/rigid/seams.hpp"

namespace scree::physics::bullet {

class FreshManifolds {
 public:
  explicit FreshManifolds(const PairFilter& filter) : filter_(filter) {}

  /// Whether it is for this pair, which is otherwise left to Bullet.
  static bool takes(const RigidBody& a, const RigidBody& b);

  void begin_substep() { ++substep_; }
  /// Forgets the pairs that were not collided, unless both bodies are at rest.
  void end_substep(FunctionRef<bool(BodySlot)> is_awake);

  /// Collides a dynamic body with all its neighbors that are not dynamic, or with one that is. The manifolds
  /// have the body first, and last until that pair is collided again.
  void collide(const RigidBody& body, std::span<RigidBody* const> others,
               std::vector<btPersistentManifold*>& manifolds);
  /// Whether the body touches any of these that is awake.
  bool meets_awake(const RigidBody& body, std::span<RigidBody* const> others);

 private:
  /// Of two pieces. Places are measured from the body's center of mass.
  struct Hit {
    const RigidBody* other;
    /// The two pieces' numbers, if either body has several owners. Such pieces keep their contacts apart.
    std::pair<int, int> pieces;
    /// On the other, and out of it.
    btVector3 point, normal;
    btScalar depth;
    bool is_plane;
    Face own_face, other_face;
  };
  struct Pair {
    uint64_t substep = 0;
    /// The body's center of mass when they were found.
    btVector3 center{0, 0, 0};
    std::vector<btPersistentManifold> manifolds;
  };

  void find_hits(const RigidBody& body, std::span<RigidBody* const> others);
  void add_hit(const RigidBody& body, const Piece& own, const RigidBody& other, const Piece& piece,
               btScalar gap);
  /// Adds the corners of where the two faces overlap, and gives the greatest depth among them.
  btScalar add_overlap(const Hit& hit, size_t patch, const btVector3& normal, btScalar most_depth,
                       btScalar gap);
  void store(const RigidBody& body, const Hit& first, std::vector<btPersistentManifold*>& manifolds);

  const PairFilter& filter_;
  uint64_t substep_ = 0;
  /// By the two slots and the two pieces.
  std::map<std::array<int, 4>, Pair> pairs_;
  // Kept for their memory.
  std::vector<Hit> hits_;
  size_t hit_count_ = 0;
  Seams seams_;
  Patches patches_;
  Face clipped_, spare_;
  std::vector<Vector> corners_;
};

}  // namespace scree::physics::bullet
