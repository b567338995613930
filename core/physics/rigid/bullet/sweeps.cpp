// Bullet's own continuous collision sweeps only a sphere, skips compounds and takes away the bounce.
#include "core/physics/rigid/bullet/bounds.hpp"

namespace scree::physics::bullet {
namespace {

struct FirstDeepHit final : btCollisionWorld::ConvexResultCallback {
  FirstDeepHit(const btVector3& path, const RigidBody& obstacle, const PairFilter& filter,
               btScalar ignored_depth)
      : path(path), obstacle(obstacle), filter(filter), ignored_depth(ignored_depth) {}

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& result, bool) override {
    const btScalar depth = -path.dot(result.m_hitNormalLocal) * (1 - result.m_hitFraction);
    // A compound's child is given as a triangle's number.
    const BodySlot other = obstacle.owner() == several
                               ? obstacle.owner(result.m_localShapeInfo->m_triangleIndex)
                               : obstacle.owner();
    if (depth > ignored_depth && result.m_hitFraction < hit.fraction && filter.allows_owners(owner, other)) {
      // Despite their names, both are in world space.
      hit = {result.m_hitFraction, result.m_hitPointLocal, result.m_hitNormalLocal, owner, other};
      m_closestHitFraction = hit.fraction;
    }
    return m_closestHitFraction;
  }

  btVector3 path;
  const RigidBody& obstacle;
  const PairFilter& filter;
  btScalar ignored_depth;
  /// Of the piece that is being cast.
  BodySlot owner = nobody;
  SweepHit hit;
};

}  // namespace

SweepHit sweep(const RigidBody& body, const btTransform& from, const btVector3& path, RigidBody& obstacle,
               const PairFilter& filter, btScalar ignored_depth) {
  FirstDeepHit first(path, obstacle, filter, ignored_depth);
  const auto cast = [&](const btCollisionShape* shape, const btTransform& start, int piece) {
    if (!shape->isConvex()) return;
    if (body.owner() == several) {
      Bounds bounds;
      shape->getAabb(start, bounds.min, bounds.max);
      if (!bounds.swept(path).meets(stored_bounds(obstacle))) return;
    }
    first.owner = body.owner(piece);
    const btTransform end(start.getBasis(), start.getOrigin() + path);
    btCollisionWorld::objectQuerySingle(static_cast<const btConvexShape*>(shape), start, end, &obstacle,
                                        obstacle.getCollisionShape(), obstacle.getWorldTransform(), first, 0);
  };
  cast(body.getCollisionShape(), from, 0);
  if (body.getCollisionShape()->isCompound()) {
    const auto& compound = static_cast<const btCompoundShape&>(*body.getCollisionShape());
    for (int i = 0; i < compound.getNumChildShapes(); ++i)
      cast(compound.getChildShape(i), from * compound.getChildTransform(i), i);
  }
  return first.hit;
}

btScalar share_before_crossing(const RigidBody& body, const btVector3& path, RigidBody& obstacle) {
  const btCollisionShape& shape = *body.getCollisionShape();
  if (!shape.isConvex() || obstacle.getCollisionShape()->isConvex() || obstacle.owner() == several) return 1;
  btVector3 middle(0, 0, 0);
  if (shape.getShapeType() == CONVEX_HULL_SHAPE_PROXYTYPE) {
    const auto& hull = static_cast<const btConvexHullShape&>(shape);
    for (int i = 0; i < hull.getNumPoints(); ++i)
      middle += hull.getUnscaledPoints()[i] / btScalar(hull.getNumPoints());
  }
  // The ray goes further than the path, so that a middle which is stopped stays clear of the surface.
  constexpr btScalar reach = 1.5;
  const btVector3 from = body.getWorldTransform() * middle, to = from + path * reach;
  btCollisionWorld::ClosestRayResultCallback ray(from, to);
  const btMatrix3x3& unturned = btMatrix3x3::getIdentity();
  btCollisionWorld::rayTestSingle(btTransform(unturned, from), btTransform(unturned, to), &obstacle,
                                  obstacle.getCollisionShape(), obstacle.getWorldTransform(), ray);
  return ray.m_closestHitFraction;
}

}  // namespace scree::physics::bullet
