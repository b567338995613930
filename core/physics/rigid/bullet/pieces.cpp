#include "core/physics/rigid/bullet/pieces.hpp"

#include <BulletCollision/CollisionShapes/btTriangleShape.h>
#include <LinearMath/btConvexHullComputer.h>

#include <algorithm>
#include <numbers>

namespace scree::physics::bullet {
namespace {

struct HullFace {
  btVector3 normal;
  std::vector<int> corners;
};
using HullFaces = std::vector<HullFace>;

/// Bullet rounds the points to a grid, which splits flat faces. So its faces only give the planes.
HullFaces faces_of(const Surface& surface) {
  std::vector<btVector3> points;
  btScalar size = 0;
  for (const Vector point : surface.points) {
    points.push_back(to_bullet(point) - to_bullet(surface.points[0]));
    size = std::max(size, points.back().length());
  }
  btConvexHullComputer hull;
  hull.compute(&points[0].x(), sizeof(btVector3), int(points.size()), 0, 0);
  HullFaces faces;
  for (int f = 0; f < hull.faces.size(); ++f) {
    const auto corner = [&](int vertex) { return points[hull.original_vertex_index[vertex]]; };
    const btConvexHullComputer::Edge* first = &hull.edges[hull.faces[f]];
    const btVector3 start = corner(first->getSourceVertex());
    btVector3 normal(0, 0, 0);
    for (const auto* edge = first->getNextEdgeOfFace(); edge != first; edge = edge->getNextEdgeOfFace())
      normal += (corner(edge->getSourceVertex()) - start).cross(corner(edge->getTargetVertex()) - start);
    if (!(normal.length2() > 0)) continue;
    normal /= normal.length();
    if (std::ranges::any_of(faces,
                            [&](const HullFace& known) { return known.normal.dot(normal) > 1 - 1e-9; }))
      continue;

    HullFace face{normal};
    btVector3 middle(0, 0, 0), across, along;
    for (int i = 0; size_t(i) < points.size(); ++i) {
      if (normal.dot(points[i] - start) < -1e-4 * size) continue;
      face.corners.push_back(i);
      middle += points[i];
    }
    middle /= btScalar(face.corners.size());
    btPlaneSpace1(normal, across, along);
    std::ranges::stable_sort(face.corners, {}, [&](int i) {
      const btScalar x = across.dot(points[i] - middle), y = along.dot(points[i] - middle);
      // Grows with the angle.
      return std::copysign(1 - x / (std::abs(x) + std::abs(y) + 1e-30), y);
    });
    faces.push_back(std::move(face));
  }
  return faces;
}

void box_face(const btVector3& half, const btVector3& direction, Face& face) {
  const int axis = direction.closestAxis(), u = (axis + 1) % 3, v = (axis + 2) % 3;
  btVector3 corner = half;
  corner[axis] = std::copysign(half[axis], direction[axis]);
  for (const int flipped : {u, v, u, v}) {
    face.push_back(corner);
    corner[flipped] = -corner[flipped];
  }
}

void cylinder_face(const btVector3& half, const btVector3& direction, Face& face) {
  const btVector3 sideways(direction.x(), direction.y(), 0), up(0, 0, half.z());
  // On a level cap, the direction of the tilt is noise.
  btVector3 spoke = (sideways.length2() > 1e-8 ? sideways.normalized() : btVector3(1, 0, 0)) * half.x();
  if (sideways.length2() > 0.5) {
    face = {spoke - up, spoke + up};
    return;
  }
  for (int corner = 0; corner < 8; ++corner) {
    face.push_back(direction.z() < 0 ? spoke - up : spoke + up);
    spoke = btVector3(spoke.x() - spoke.y(), spoke.x() + spoke.y(), 0) / std::numbers::sqrt2;
  }
}

void visit_shape(const Piece& piece, const btVector3& min, const btVector3& max,
                 FunctionRef<void(const Piece&)> visit) {
  if (piece.shape->isConvex() || piece.shape->isInfinite()) return visit(piece);
  btVector3 own_min, own_max;
  btTransformAabb(min, max, 0, piece.pose.inverse(), own_min, own_max);
  if (piece.shape->isCompound()) {
    struct Children final : btDbvt::ICollide {
      void Process(const btDbvtNode* leaf) override { found.push_back(leaf->dataAsInt); }
      std::vector<int> found;
    } children;
    const auto& compound = static_cast<const btCompoundShape&>(*piece.shape);
    const btDbvt& tree = *compound.getDynamicAabbTree();
    tree.collideTV(tree.m_root, btDbvtVolume::FromMM(own_min, own_max), children);
    std::ranges::sort(children.found);
    for (const int child : children.found) {
      visit_shape({compound.getChildShape(child), piece.pose * compound.getChildTransform(child), child}, min,
                  max, visit);
    }
    return;
  }
  struct Triangles final : btTriangleCallback {
    Triangles(const Piece& mesh, FunctionRef<void(const Piece&)> visit) : mesh(mesh), visit(visit) {}
    void processTriangle(btVector3* corners, int, int) override {
      // About its own middle, which is where the search for the nearest points starts.
      const btVector3 middle = (corners[0] + corners[1] + corners[2]) / 3;
      btTriangleShape triangle(corners[0] - middle, corners[1] - middle, corners[2] - middle);
      triangle.setMargin(0);
      visit({&triangle, btTransform(mesh.pose.getBasis(), mesh.pose * middle), mesh.part});
    }
    const Piece& mesh;
    FunctionRef<void(const Piece&)> visit;
  } triangles(piece, visit);
  static_cast<const btConcaveShape*>(piece.shape)->processAllTriangles(&triangles, own_min, own_max);
}

}  // namespace

/// The margin lies outside the points, so they are drawn in by as much.
Hull::Hull(const Surface& surface, const btVector3& scale, const btTransform& pose, btScalar margin)
    : surface_(surface), normal_map_(pose.getBasis().scaled(btVector3(1, 1, 1) / scale)) {
  btVector3 middle(0, 0, 0);
  for (const Vector point : surface.points) middle += to_bullet(point) * scale;
  middle /= btScalar(surface.points.size());
  for (const Vector point : surface.points) {
    const btVector3 arm = to_bullet(point) * scale - middle;
    addPoint(pose * (middle + arm * (arm.length() > margin ? 1 - margin / arm.length() : 0)), false);
  }
  btConvexHullShape::setMargin(margin);
  recalcLocalAabb();
}

void Hull::find_face(const btVector3& direction, Face& face) const {
  const HullFace* best = nullptr;
  btScalar most = -SIMD_INFINITY;
  for (const HullFace& candidate : surface_.sharp.get([&] { return faces_of(surface_); })) {
    const btVector3 normal = normal_map_ * candidate.normal;
    const btScalar along = normal.dot(direction);
    if (along <= 0 || along * along <= most * normal.length2()) continue;
    most = along * along / normal.length2();
    best = &candidate;
  }
  if (best == nullptr) return;
  for (const int corner : best->corners)
    face.push_back(getUnscaledPoints()[corner] + direction * getMargin());
}

void visit_pieces(const RigidBody& body, const btVector3& min, const btVector3& max,
                  FunctionRef<void(const Piece&)> visit) {
  visit_shape({body.getCollisionShape(), body.getWorldTransform(), 0}, min, max, visit);
}

void find_face(const Piece& piece, const btVector3& direction, const btVector3& origin, Face& face) {
  face.clear();
  const btVector3 own = direction * piece.pose.getBasis();
  switch (piece.shape->getShapeType()) {
    case BOX_SHAPE_PROXYTYPE:
      box_face(static_cast<const btBoxShape*>(piece.shape)->getHalfExtentsWithMargin(), own, face);
      break;
    case CYLINDER_SHAPE_PROXYTYPE:
      cylinder_face(static_cast<const btCylinderShape*>(piece.shape)->getHalfExtentsWithMargin(), own, face);
      break;
    case CAPSULE_SHAPE_PROXYTYPE: {
      const auto& capsule = static_cast<const btCapsuleShape&>(*piece.shape);
      const btVector3 up(0, 0, capsule.getHalfHeight());
      if (std::abs(own.z()) < 0.5 && up.z() > 0)
        face = {own * capsule.getRadius() - up, own * capsule.getRadius() + up};
      break;
    }
    case TRIANGLE_SHAPE_PROXYTYPE: {
      const auto& corners = static_cast<const btTriangleShape*>(piece.shape)->m_vertices1;
      face.assign(std::begin(corners), std::end(corners));
      break;
    }
    case CONVEX_HULL_SHAPE_PROXYTYPE: static_cast<const Hull*>(piece.shape)->find_face(own, face); break;
    default: break;
  }
  for (btVector3& corner : face) corner = piece.pose * corner - origin;
}

}  // namespace scree::physics::bullet
