#include "core/physics/jolt/jolt.hpp"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/CylinderShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>
#include <Jolt/Physics/Collision/Shape/OffsetCenterOfMassShape.h>
#include <Jolt/Physics/Collision/Shape/PlaneShape.h>
#include <Jolt/Physics/Collision/Shape/RotatedTranslatedShape.h>
#include <Jolt/Physics/Collision/Shape/ScaledShape.h>
#include <Jolt/Physics/Collision/Shape/SphereShape.h>
#include <Jolt/Physics/Collision/Shape/StaticCompoundShape.h>

#include "core/base/error.hpp"

namespace scree::physics::jolt {
namespace {

using ShapeRef = JPH::RefConst<JPH::Shape>;

/// Jolt's tolerances are in meters, so a surface is built about its middle at a size that suits them.
struct BuiltSurface {
  ShapeRef shape;
  JPH::Vec3 middle;
  /// What turns it back to its own size.
  float scale;
};

ShapeRef created(const JPH::ShapeSettings& settings) {
  const JPH::ShapeSettings::ShapeResult result = settings.Create();
  if (result.HasError()) throw Error(std::string("a shape cannot be built: ") + result.GetError().c_str());
  return result.Get();
}

float rounding_for(float half_thickness) { return std::min(0.05F, half_thickness / 10); }

ShapeRef hull_of(const JPH::Array<JPH::Vec3>& points, float thickness) {
  JPH::ConvexHullShapeSettings settings(points, rounding_for(thickness / 4));
  settings.mHullTolerance = 1e-4F;
  settings.mMaxErrorConvexRadius = thickness / 200;
  return created(settings);
}

/// Jolt's triangles have one side, so each is given twice. The backs have points of their own, or every
/// edge would count as sharp.
ShapeRef mesh_of(const JPH::Array<JPH::Vec3>& points, std::span<const int32_t> corners) {
  const auto back = static_cast<JPH::uint32>(points.size());
  JPH::VertexList vertices(2 * size_t(back));
  for (JPH::uint32 i = 0; i < 2 * back; ++i) points[i % back].StoreFloat3(&vertices[i]);
  JPH::IndexedTriangleList triangles;
  triangles.reserve(2 * corners.size() / 3);
  for (size_t i = 0; i < corners.size(); i += 3) {
    const JPH::uint32 a = corners[i], b = corners[i + 1], c = corners[i + 2];
    triangles.emplace_back(a, b, c, 0);
    triangles.emplace_back(back + a, back + c, back + b, 0);
  }
  return created(JPH::MeshShapeSettings(std::move(vertices), std::move(triangles)));
}

const BuiltSurface& built(const Surface& surface) {
  if (!surface.built) {
    const bool is_mesh = !surface.triangles.empty();
    JPH::AABox bounds;
    for (const Vector point : surface.points) bounds.Encapsulate(to_jolt(point));
    // A power of two loses no digits. A mesh must be large for its small triangles to be kept.
    const float scale = std::ldexp(1.0F, std::ilogb(bounds.GetSize().ReduceMax()) - (is_mesh ? 6 : 0));
    JPH::Array<JPH::Vec3> points;
    points.reserve(surface.points.size());
    for (const Vector point : surface.points) points.push_back((to_jolt(point) - bounds.GetCenter()) / scale);
    surface.built = std::make_shared<BuiltSurface>(BuiltSurface{
        is_mesh ? mesh_of(points, surface.triangles) : hull_of(points, bounds.GetSize().ReduceMin() / scale),
        bounds.GetCenter(), scale});
  }
  return *static_cast<const BuiltSurface*>(surface.built.get());
}

struct Placed {
  ShapeRef shape;
  JPH::Vec3 position;
  JPH::Quat rotation;
};

Placed placed(const Collider::Piece& piece) {
  const JPH::Vec3 half = to_jolt(piece.size) / 2, position = to_jolt(piece.pose.position);
  const JPH::Quat rotation = to_jolt(piece.pose.rotation);
  const JPH::Quat upright =
      (rotation * JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2)).Normalized();
  const float radius = half.GetX();
  switch (piece.kind) {
    case Shape::Kind::Box:
      return {new JPH::BoxShape(half, rounding_for(half.ReduceMin())), position, rotation};
    case Shape::Kind::Capsule:
      if (half.GetZ() > radius)
        return {new JPH::CapsuleShape(half.GetZ() - radius, radius), position, upright};
      [[fallthrough]];
    case Shape::Kind::Sphere: return {new JPH::SphereShape(radius), position, JPH::Quat::sIdentity()};
    case Shape::Kind::Cylinder:
      return {new JPH::CylinderShape(half.GetZ(), radius, rounding_for(half.ReduceMin())), position, upright};
    case Shape::Kind::Plane:
      return {new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisZ(), 0), nullptr, plane_reach), position,
              rotation};
    case Shape::Kind::Hull:
    case Shape::Kind::Mesh: break;
  }
  const BuiltSurface& surface = built(*piece.surface);
  const JPH::Vec3 scale = to_jolt(piece.size) * surface.scale;
  return {scale == JPH::Vec3::sOne() ? surface.shape.GetPtr() : new JPH::ScaledShape(surface.shape, scale),
          position + rotation*(surface.middle * to_jolt(piece.size)), rotation};
}

ShapeRef whole_shape(const Collider& collider) {
  if (collider.pieces.size() == 1) {
    const Placed only = placed(collider.pieces[0]);
    if (only.position == JPH::Vec3::sZero() && only.rotation == JPH::Quat::sIdentity()) return only.shape;
    return new JPH::RotatedTranslatedShape(only.position, only.rotation, only.shape);
  }
  JPH::StaticCompoundShapeSettings compound;
  for (const Collider::Piece& piece : collider.pieces) {
    const Placed part = placed(piece);
    compound.AddShape(part.position, part.rotation, part.shape);
  }
  return created(compound);
}

}  // namespace

const JPH::Shape* shape_of(const Collider& collider) {
  if (!collider.built) {
    ShapeRef shape = whole_shape(collider);
    const JPH::Vec3 center = shape->GetCenterOfMass();
    if (center != JPH::Vec3::sZero()) shape = new JPH::OffsetCenterOfMassShape(shape, -center);
    collider.built = std::make_shared<ShapeRef>(std::move(shape));
  }
  return *static_cast<const ShapeRef*>(collider.built.get());
}

}  // namespace scree::physics::jolt
