// The convex pieces of a body's shape, and the faces by which they touch.
#pragma once

#include "core/base/function_ref.hpp"
#include "core/physics/rigid/bullet/bullet.hpp"

namespace scree::physics::bullet {

/// The corners of a face in their order, the ends of an edge, or nothing.
using Face = std::vector<btVector3>;

/// A convex shape, a triangle or a plane, where it is in the world.
struct Piece {
  const btCollisionShape* shape;
  btTransform pose;
  /// Its place among the body's parts.
  int part;
};

/// Those of the body that may reach into the box, in an order that depends on nothing else.
void visit_pieces(const RigidBody& body, const btVector3& min, const btVector3& max,
                  FunctionRef<void(const Piece&)> visit);

/// The face or edge that looks most nearly in this direction, measured from `origin`. Not for a plane.
void find_face(const Piece& piece, const btVector3& direction, const btVector3& origin, Face& face);

/// A hull that knows its faces.
class Hull final : public btConvexHullShape {
 public:
  Hull(const Surface& surface, const btVector3& scale, const btTransform& pose, btScalar margin);
  void find_face(const btVector3& direction, Face& face) const;

 private:
  const Surface& surface_;
  /// Takes the normals of the surface to those of this shape.
  btMatrix3x3 normal_map_;
};

}  // namespace scree::physics::bullet
