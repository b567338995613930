#include "core/physics/rigid/jolt/jolt.hpp"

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

#include <algorithm>

#include "core/base/error.hpp"

namespace scree::physics::jolt {
namespace {

using ShapeRef = JPH::RefConst<JPH::Shape>;

/// Jolt's tolerances are in meters, so a surface is built about its middle at a size that suits them.
struct BuiltSurface {
  /// Made when a body needs them. A mesh is always sharp.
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

/// Those that are not within `distance` of an earlier one.
JPH::Array<JPH::Vec3> thinned(const JPH::Array<JPH::Vec3>& points, float distance) {
  JPH::Array<JPH::Vec3> kept;
  for (const JPH::Vec3 point : points) {
    if (std::ranges::none_of(kept,
                             [&](JPH::Vec3Arg known) { return known.IsClose(point, distance * distance); }))
      kept.push_back(point);
  }
  return kept;
}

/// Jolt builds its hull in single precision, and gives up on many whose corners are close together or nearly
/// in a plane. Whether it does is a matter of luck, so each try has a little more tolerance and a few corners
/// less. The points span from 1 to 2.
ShapeRef hull_of(const JPH::Array<JPH::Vec3>& points, float thickness) {
  JPH::ConvexHullShapeSettings settings(points, rounding_for(thickness / 4));
  settings.mMaxErrorConvexRadius = thickness / 200;
  constexpr int tries = 40;
  float coarseness = 1e-4F;
  for (int attempt = 0; attempt < tries; ++attempt, coarseness *= 1.2F) {
    settings.mHullTolerance = attempt % 2 == 0 ? coarseness : 1e-4F;
    JPH::ShapeSettings::ShapeResult result;
    const ShapeRef hull = new JPH::ConvexHullShape(settings, result);
    if (result.IsValid() && hull->GetVolume() > 0) return hull;
    settings.mPoints = thinned(points, coarseness);
  }
  JPH::AABox bounds;
  for (const JPH::Vec3 point : points) bounds.Encapsulate(point);
  return new JPH::BoxShape(bounds.GetExtent(), 0);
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

BuiltSurface build(const Surface& surface, bool sharp) {
  BuiltSurface known;
  const bool is_mesh = !surface.triangles.empty();
  JPH::AABox bounds;
  for (const Vector point : surface.points) bounds.Encapsulate(to_jolt(point));
  known.middle = bounds.GetCenter();
  // A power of two loses no digits. A mesh must be large for its small triangles to be kept.
  known.scale = std::ldexp(1.0F, std::ilogb(bounds.GetSize().ReduceMax()) - (is_mesh ? 6 : 0));
  JPH::Array<JPH::Vec3> points;
  points.reserve(surface.points.size());
  for (const Vector point : surface.points) points.push_back((to_jolt(point) - known.middle) / known.scale);
  known.shape = is_mesh ? mesh_of(points, surface.triangles)
                        : hull_of(points, sharp ? 0 : bounds.GetSize().ReduceMin() / known.scale);
  return known;
}

struct Placed {
  ShapeRef shape;
  JPH::Vec3 position;
  JPH::Quat rotation;
};

Placed placed(const Collider::Piece& piece, bool sharp) {
  const JPH::Vec3 half = to_jolt(piece.size) / 2, position = to_jolt(piece.pose.position);
  const JPH::Quat rotation = to_jolt(piece.pose.rotation);
  const JPH::Quat upright =
      (rotation * JPH::Quat::sRotation(JPH::Vec3::sAxisX(), JPH::JPH_PI / 2)).Normalized();
  const float radius = half.GetX(), rounding = sharp ? 0 : rounding_for(half.ReduceMin());
  switch (piece.kind) {
    case Shape::Kind::Box: return {new JPH::BoxShape(half, rounding), position, rotation};
    case Shape::Kind::Capsule:
      if (half.GetZ() > radius)
        return {new JPH::CapsuleShape(half.GetZ() - radius, radius), position, upright};
      [[fallthrough]];
    case Shape::Kind::Sphere: return {new JPH::SphereShape(radius), position, JPH::Quat::sIdentity()};
    case Shape::Kind::Cylinder:
      return {new JPH::CylinderShape(half.GetZ(), radius, rounding), position, upright};
    case Shape::Kind::Plane:
      return {new JPH::PlaneShape(JPH::Plane(JPH::Vec3::sAxisZ(), 0), nullptr, plane_reach), position,
              rotation};
    case Shape::Kind::Hull:
    case Shape::Kind::Mesh: break;
  }
  const BuiltSurface& surface = (sharp ? piece.surface->sharp : piece.surface->rounded).get([&] {
    return build(*piece.surface, sharp);
  });
  const JPH::Shape* shape = surface.shape;
  const JPH::Vec3 scale = to_jolt(piece.size) * surface.scale;
  return {scale == JPH::Vec3::sOne() ? shape : new JPH::ScaledShape(shape, scale),
          position + rotation*(surface.middle * to_jolt(piece.size)), rotation};
}

ShapeRef whole_shape(const Collider& collider, bool sharp) {
  if (collider.pieces.size() == 1) {
    const Placed only = placed(collider.pieces[0], sharp);
    if (only.position == JPH::Vec3::sZero() && only.rotation == JPH::Quat::sIdentity()) return only.shape;
    return new JPH::RotatedTranslatedShape(only.position, only.rotation, only.shape);
  }
  JPH::StaticCompoundShapeSettings compound;
  for (size_t piece = 0; piece < collider.pieces.size(); ++piece) {
    const Placed part = placed(collider.pieces[piece], sharp);
    compound.AddShape(part.position, part.rotation, part.shape, uint32_t(collider.owner(0, piece)));
  }
  return created(compound);
}

}  // namespace

BodySlot owner_of(const JPH::Body& body, const JPH::SubShapeID& piece) {
  if (owner_of(body) != several) return owner_of(body);
  const JPH::Shape* shape = body.GetShape();
  if (shape->GetType() == JPH::EShapeType::Decorated)
    shape = static_cast<const JPH::DecoratedShape*>(shape)->GetInnerShape();
  const auto& compound = static_cast<const JPH::CompoundShape&>(*shape);
  JPH::SubShapeID within;
  return BodySlot(compound.GetCompoundUserData(compound.GetSubShapeIndexFromID(piece, within)));
}

const JPH::Shape* shape_of(const Collider& collider, Motion motion) {
  const bool sharp = motion != Motion::Dynamic;
  return (sharp ? collider.sharp : collider.rounded).get([&]() -> ShapeRef {
    const ShapeRef shape = whole_shape(collider, sharp);
    const JPH::Vec3 center = shape->GetCenterOfMass();
    return center != JPH::Vec3::sZero() ? new JPH::OffsetCenterOfMassShape(shape, -center) : shape;
  });
}

}  // namespace scree::physics::jolt
