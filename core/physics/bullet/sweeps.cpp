// Bullet's own continuous collision sweeps only a sphere, skips compounds and takes away the bounce.
#include "core/physics/bullet/bullet.hpp"

namespace scree::physics::bullet {
namespace {

struct FirstDeepHit final : btCollisionWorld::ConvexResultCallback {
  FirstDeepHit(const btVector3& path, btScalar ignored_depth) : path(path), ignored_depth(ignored_depth) {}

  btScalar addSingleResult(btCollisionWorld::LocalConvexResult& result, bool) override {
    const btScalar depth = -path.dot(result.m_hitNormalLocal) * (1 - result.m_hitFraction);
    if (depth > ignored_depth && result.m_hitFraction < hit.fraction) {
      // Despite their names, both are in world space.
      hit = {result.m_hitFraction, result.m_hitPointLocal, result.m_hitNormalLocal};
      m_closestHitFraction = hit.fraction;
    }
    return m_closestHitFraction;
  }

  btVector3 path;
  btScalar ignored_depth;
  SweepHit hit;
};

}  // namespace

SweepHit sweep(const RigidBody& body, const btTransform& from, const btVector3& path, RigidBody& obstacle,
               btScalar ignored_depth) {
  FirstDeepHit first(path, ignored_depth);
  const auto cast = [&](const btCollisionShape* shape, const btTransform& start) {
    if (!shape->isConvex()) return;
    const btTransform end(start.getBasis(), start.getOrigin() + path);
    btCollisionWorld::objectQuerySingle(static_cast<const btConvexShape*>(shape), start, end, &obstacle,
                                        obstacle.getCollisionShape(), obstacle.getWorldTransform(), first, 0);
  };
  cast(body.getCollisionShape(), from);
  if (body.getCollisionShape()->isCompound()) {
    const auto& compound = static_cast<const btCompoundShape&>(*body.getCollisionShape());
    for (int i = 0; i < compound.getNumChildShapes(); ++i)
      cast(compound.getChildShape(i), from * compound.getChildTransform(i));
  }
  return first.hit;
}

}  // namespace scree::physics::bullet
