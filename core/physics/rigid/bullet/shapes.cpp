#include <algorithm>

#include "core/physics/rigid/bullet/pieces.hpp"

namespace scree::physics::bullet {
namespace {

struct BuiltMesh {
  explicit BuiltMesh(const Surface& surface) {
    btIndexedMesh part;
    part.m_numTriangles = static_cast<int>(surface.triangles.size() / 3);
    part.m_triangleIndexBase = reinterpret_cast<const unsigned char*>(surface.triangles.data());
    part.m_triangleIndexStride = 3 * sizeof(int32_t);
    part.m_numVertices = static_cast<int>(surface.points.size());
    part.m_vertexBase = reinterpret_cast<const unsigned char*>(surface.points.data());
    part.m_vertexStride = sizeof(Vector);
    part.m_vertexType = PHY_FLOAT;
    triangles.addIndexedMesh(part);
    // The compact tree numbers triangles in 21 bits, and pads the mesh by a meter before it rounds.
    shape = std::make_unique<btBvhTriangleMeshShape>(&triangles, false);
  }

  btTriangleIndexVertexArray triangles;
  std::unique_ptr<btBvhTriangleMeshShape> shape;
};

/// The last is the whole, and the others are its children.
using BuiltCollider = std::vector<std::unique_ptr<btCollisionShape>>;

std::unique_ptr<btCollisionShape> rounded(std::unique_ptr<btCollisionShape> shape, const btVector3& half,
                                          bool sharp) {
  shape->setMargin(sharp ? 0 : std::min<btScalar>(0.04, half[half.minAxis()] / 10));
  return shape;
}

/// Leaves in `pose` what is not built into the shape.
std::unique_ptr<btCollisionShape> piece_shape(const Collider::Piece& piece, float hull_margin, bool sharp,
                                              btTransform& pose) {
  const btVector3 half = to_bullet(piece.size) / 2;
  switch (piece.kind) {
    case Shape::Kind::Box: return rounded(std::make_unique<btBoxShape>(half), half, sharp);
    case Shape::Kind::Sphere: return std::make_unique<btSphereShape>(half.x());
    case Shape::Kind::Capsule:
      return std::make_unique<btCapsuleShapeZ>(half.x(), 2 * std::max<btScalar>(0, half.z() - half.x()));
    case Shape::Kind::Cylinder: return rounded(std::make_unique<btCylinderShapeZ>(half), half, sharp);
    case Shape::Kind::Plane: return std::make_unique<btStaticPlaneShape>(btVector3(0, 0, 1), 0);
    case Shape::Kind::Hull:
      return std::make_unique<Hull>(*piece.surface, to_bullet(piece.size),
                                    std::exchange(pose, btTransform::getIdentity()), sharp ? 0 : hull_margin);
    case Shape::Kind::Mesh: break;
  }
  const auto& mesh = piece.surface->sharp.get([&] { return std::make_unique<BuiltMesh>(*piece.surface); });
  return std::make_unique<btScaledBvhTriangleMeshShape>(mesh->shape.get(), to_bullet(piece.size));
}

BuiltCollider build(const Collider& collider, bool sharp) {
  BuiltCollider shapes;
  // Even one child gets a tree: between compounds without one, Bullet does not hand out the contacts.
  auto compound = std::make_unique<btCompoundShape>(true);
  // A margin makes a hull's faces bulge, and glued pieces must stand on one plane.
  const float hull_margin = std::min(collider.owners.size() > 1 ? 1e-4F : 0.001F, collider.inner_radius / 20);
  for (const Collider::Piece& piece : collider.pieces) {
    btTransform pose = to_bullet(piece.pose);
    shapes.push_back(piece_shape(piece, hull_margin, sharp, pose));
    if (collider.pieces.size() == 1 && pose == btTransform::getIdentity()) return shapes;
    compound->addChildShape(pose, shapes.back().get());
  }
  shapes.push_back(std::move(compound));
  return shapes;
}

}  // namespace

btCollisionShape* shape_of(const Collider& collider, Motion motion) {
  const bool sharp = motion != Motion::Dynamic;
  return (sharp ? collider.sharp : collider.rounded).get([&] { return build(collider, sharp); }).back().get();
}

}  // namespace scree::physics::bullet
