#include "core/physics/rigid/mass.hpp"

#include <Eigen/Dense>
#include <numbers>

#include "core/geometry/eigen.hpp"
#include "core/shape/anchors.hpp"

namespace scree::physics {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

/// The integrals of 1, x and x xᵀ over a volume.
struct Integrals {
  double volume = 0;
  Vector3d first = Vector3d::Zero();
  Matrix3d second = Matrix3d::Zero();
};

Vector3d precise(Vector v) { return to_eigen(v).cast<double>(); }
Vector rounded(const Vector3d& v) { return from_eigen(Eigen::Vector3f(v.cast<float>())); }

Integrals centered(double volume, const Vector3d& second) {
  return {volume, Vector3d::Zero(), second.asDiagonal()};
}

/// A shaft between two half spheres, or between flat ends.
Integrals round_integrals(double radius, double shaft, bool capped) {
  const double r2 = radius * radius, middle = std::numbers::pi * r2 * shaft;
  const double caps = capped ? 4 * std::numbers::pi * r2 * radius / 3 : 0;
  const double across = middle * r2 / 4 + caps * r2 / 5;
  const double along =
      middle * shaft * shaft / 12 + caps * (r2 / 5 + 3 * shaft * radius / 8 + shaft * shaft / 4);
  return centered(middle + caps, {across, across, along});
}

/// Sums the tetrahedra between the origin and each triangle.
Integrals hull_integrals(const Shape::Part& hull, const Vector3d& origin) {
  const View<Vector> points = hull.points.view<Vector>();
  const auto corners = hull.triangles.ints();
  Integrals sum;
  for (size_t i = 0; i + 2 < corners.size(); i += 3) {
    const Vector3d a = precise(points[corners[i]]) - origin, b = precise(points[corners[i + 1]]) - origin,
                   c = precise(points[corners[i + 2]]) - origin, all = a + b + c;
    const double volume = a.dot(b.cross(c)) / 6;
    sum.volume += volume;
    sum.first += volume / 4 * all;
    sum.second +=
        volume / 20 * (all * all.transpose() + a * a.transpose() + b * b.transpose() + c * c.transpose());
  }
  return sum;
}

/// A place on the part. About one far from it, the integrals would lose their digits.
Vector3d origin_of(const Shape::Part& part) {
  if (part.filling) return precise(part.filling->center);
  return part.kind == Shape::Kind::Hull && part.points.size() > 0 ? precise(part.points.view<Vector>()[0])
                                                                  : Vector3d::Zero();
}

Matrix3d turn_of(const Shape::Part& part) {
  return to_eigen(part.rotation).cast<double>().normalized().toRotationMatrix();
}

Integrals integrals_of(const Shape::Part& part) {
  if (part.filling) {
    const auto [volume, center, squares, products] = *part.filling;
    const Matrix3d spread{{squares.x, products.z, products.y},
                          {products.z, squares.y, products.x},
                          {products.y, products.x, squares.z}};
    return {volume, Vector3d::Zero(), spread * volume};
  }
  const Vector3d size = precise(part.size);
  switch (part.kind) {
    case Shape::Kind::Box: return centered(size.prod(), size.cwiseAbs2() * size.prod() / 12);
    case Shape::Kind::Sphere:
    case Shape::Kind::Capsule: return round_integrals(size.x() / 2, size.z() - size.x(), true);
    case Shape::Kind::Cylinder: return round_integrals(size.x() / 2, size.z(), false);
    case Shape::Kind::Hull: return hull_integrals(part, origin_of(part));
    case Shape::Kind::Plane:
    case Shape::Kind::Mesh: break;
  }
  return {};
}

Matrix3d inertia_tensor(const Solid& solid, float mass, Vector scale) {
  const Vector3d stretch = precise(scale);
  const Matrix3d spread = stretch.asDiagonal() * Matrix3d(solid.spread.data()) * stretch.asDiagonal();
  return mass * (spread.trace() * Matrix3d::Identity() - spread);
}

}  // namespace

Solid::Solid(const Shape& shape) {
  if (shape.parts.empty()) return;
  const auto place_of = [](const Shape::Part& part) -> Vector3d {
    return precise(part.translation) + turn_of(part) * origin_of(part);
  };
  const Vector3d origin = place_of(shape.parts[0]);
  Integrals sum;
  for (const Shape::Part& part : shape.parts) {
    const Integrals own = integrals_of(part);
    const Matrix3d turn = turn_of(part);
    const Vector3d offset = place_of(part) - origin, first = turn * own.first;
    sum.volume += own.volume;
    sum.first += first + own.volume * offset;
    sum.second += turn * own.second * turn.transpose() + first * offset.transpose() +
                  offset * first.transpose() + own.volume * offset * offset.transpose();
  }
  if (sum.volume <= 0) return;
  volume = sum.volume;
  const Vector3d offset = sum.first / volume, mean = origin + offset;
  const Matrix3d about_mean = sum.second / volume - offset * offset.transpose();
  // A symmetric hull should not be off center by its rounding errors.
  const double noise = 1e-9 * std::sqrt(about_mean.trace());
  for (int axis = 0; axis < 3; ++axis) center[axis] = std::abs(mean[axis]) < noise ? 0 : mean[axis];
  std::copy_n(about_mean.data(), spread.size(), spread.begin());
}

void MassValues::follow(const Solid& solid, float mass, Vector scale) {
  const bool own_inertia = inertia != shape_inertia && inertia != Vector{},
             own_center = center != shape_center;
  shape_inertia = rounded(inertia_tensor(solid, mass, scale).diagonal());
  shape_center = rounded(Vector3d(solid.center.data()).cwiseProduct(precise(scale)));
  if (!own_inertia) inertia = shape_inertia;
  if (!own_center) center = shape_center;
}

MassFrame mass_frame(const Solid& solid, float mass, Vector scale, const MassValues& values) {
  const MassFrame unturned{{values.center, Rotation{}}, values.inertia};
  if (values.inertia != values.shape_inertia) return unturned;
  // For a unit mass, so that the axes stay the same when only the mass changes.
  const Matrix3d tensor = inertia_tensor(solid, 1, scale);
  const double skew = std::abs(tensor(0, 1)) + std::abs(tensor(0, 2)) + std::abs(tensor(1, 2));
  if (!(skew > 1e-4 * tensor.diagonal().minCoeff())) return unturned;

  Eigen::SelfAdjointEigenSolver<Matrix3d> principal;
  Matrix3d axes = principal.computeDirect(tensor).eigenvectors();
  if (axes.determinant() < 0) axes.col(0) *= -1;
  return {{values.center, from_eigen(Eigen::Quaterniond(axes).normalized().cast<float>())},
          rounded(principal.eigenvalues() * mass)};
}

std::vector<Solid> solids_of(const Array& shapes) {
  const Shape nothing({});
  std::vector<Solid> solids;
  for (const ObjectPtr& shape : shapes.table())
    solids.emplace_back(shape ? static_cast<const Shape&>(*shape) : nothing);
  return solids;
}

void update_inertia(Attributes& bodies) {
  if (bodies.find(builtin::center_of_mass.name) == nullptr) bodies.remove(builtin::shape_center.name);
  const Array shapes = read(bodies, builtin::shape), masses = read(bodies, builtin::mass),
              scales = read(bodies, builtin::scale);
  const std::vector<Solid> solids = solids_of(shapes);
  const auto edit = [&](const Builtin& attribute) { return materialize(bodies, attribute).edit<Vector>(); };
  const EditView<Vector> inertia = edit(builtin::inertia), center = edit(builtin::center_of_mass),
                         shape_inertia = edit(builtin::shape_inertia),
                         shape_center = edit(builtin::shape_center);
  for (size_t i = 0; i < bodies.size(); ++i) {
    MassValues values{inertia[i], center[i], shape_inertia[i], shape_center[i]};
    values.follow(solids[shapes.plane()[i]], masses.view<float>()[i], scales.view<Vector>()[i]);
    inertia.set(i, values.inertia);
    center.set(i, values.center);
    shape_inertia.set(i, values.shape_inertia);
    shape_center.set(i, values.shape_center);
  }
}

}  // namespace scree::physics
