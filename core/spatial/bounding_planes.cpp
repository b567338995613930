#include "core/spatial/bounding_planes.hpp"

#include <algorithm>
#include <cfloat>
#include <map>

#include "core/base/cancel_poll.hpp"
#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/eigen.hpp"
#include "core/mesh/topology.hpp"

namespace scree {
namespace {

using Eigen::Vector3d;

struct Face {
  std::span<const Vector3d> corners;
  Vector3d center;
  Vector3d normal;
  double area;
};

/// Those with an area, the largest first: their normals suffer least from rounding.
std::vector<Face> faces_of(std::span<const Vector3d> corners, const Indices& starts) {
  require_memory(2 * starts.size() * sizeof(Face));
  std::vector<Face> faces;
  CancelPoll poll;
  for (size_t f = 0; f + 1 < starts.size(); ++f) {
    poll();
    const auto ring = corners.subspan(starts[f], starts[f + 1] - starts[f]);
    Vector3d sum = Vector3d::Zero(), area = Vector3d::Zero();
    double longest = 0;
    for (size_t i = 0; i < ring.size(); ++i) {
      const Vector3d& next = ring[(i + 1) % ring.size()];
      sum += ring[i];
      area += (ring[i] - ring[0]).cross(next - ring[0]);
      longest = std::max(longest, (next - ring[i]).squaredNorm());
    }
    if (area.norm() <= FLT_EPSILON * longest) continue;
    faces.push_back({ring, sum / double(ring.size()), area.normalized(), area.norm()});
  }
  std::stable_sort(faces.begin(), faces.end(),
                   polling(poll, [](const Face& a, const Face& b) { return a.area > b.area; }));
  return faces;
}

enum class Winding : uint8_t { Open, Consistent, Mixed };

/// Corners are matched by place, because many formats give each face its own points.
Winding winding_of(std::span<const Vector3d> corners, const Topology& topology,
                   const Eigen::AlignedBox3d& bounds) {
  const double steps_per_meter = 999'983 / bounds.sizes().maxCoeff();
  const auto place = [&](int32_t corner) {
    const Vector3d at = (corners[corner] - bounds.min()) * steps_per_meter;
    return std::llround(at.x()) << 40U | std::llround(at.y()) << 20U | std::llround(at.z());
  };
  struct Side {
    std::pair<int64_t, int64_t> ends;
    int direction;
  };
  require_memory(corners.size() * (sizeof(Vector3d) + sizeof(Side)));
  std::vector<Side> sides;
  sides.reserve(corners.size());
  CancelPoll poll;
  topology.for_each_side([&](int32_t /*face*/, int32_t corner, int32_t next) {
    const int64_t from = place(corner), to = place(next);
    if (from != to) sides.push_back({std::minmax(from, to), from < to ? 1 : -1});
  });
  std::sort(sides.begin(), sides.end(),
            polling(poll, [](const Side& a, const Side& b) { return a.ends < b.ends; }));
  Winding winding = Winding::Consistent;
  for (size_t i = 0; i < sides.size();) {
    int balance = 0;
    for (const auto ends = sides[i].ends; i < sides.size() && sides[i].ends == ends; ++i) {
      balance += sides[i].direction;
    }
    if (balance % 2 != 0) return Winding::Open;
    if (balance != 0) winding = Winding::Mixed;
  }
  return winding;
}

void face_outward(std::vector<Face>& faces, Winding winding) {
  Vector3d middle = Vector3d::Zero();
  double area = 0, volume = 0;
  for (const Face& face : faces) {
    middle += face.center * face.area;
    area += face.area;
  }
  const auto height = [&](const Face& face) { return face.normal.dot(face.center - middle / area); };
  for (const Face& face : faces) volume += height(face) * face.area;
  for (Face& face : faces) {
    if ((winding == Winding::Consistent ? volume : height(face)) < 0) face.normal = -face.normal;
  }
}

std::vector<BoundingPlane> distinct_planes(const std::vector<Face>& faces, double tolerance) {
  // Only faces with nearly the same normal are compared. Any oblique direction serves to sort them.
  const Vector3d oblique(0.48, 0.6, 0.64);
  constexpr double window = 1e-3;
  std::multimap<double, Face> kept;
  const auto find_near = [&](const Vector3d& normal, const auto& fits) -> const Face* {
    const auto end = kept.upper_bound(normal.dot(oblique) + window);
    const auto found = std::find_if(
        kept.lower_bound(normal.dot(oblique) - window), end,
        [&](const auto& entry) { return entry.second.normal.dot(normal) > 0.999 && fits(entry.second); });
    return found != end ? &found->second : nullptr;
  };
  std::vector<BoundingPlane> planes;
  for (Face face : faces) {
    check_canceled();
    const auto lies_in = [&](const Vector3d& normal, const Vector3d& point) {
      return std::all_of(face.corners.begin(), face.corners.end(), [&](const Vector3d& corner) {
        return std::abs(normal.dot(corner - point)) <= tolerance;
      });
    };
    if (find_near(face.normal, [&](const Face& other) { return lies_in(other.normal, other.center); }))
      continue;
    // Planes that face apart but for rounding are made to do so exactly, which halves the cost of sampling.
    const auto is_parallel = [&](const Face& other) { return lies_in(other.normal, face.center); };
    if (const Face* opposite = find_near(-face.normal, is_parallel)) face.normal = -opposite->normal;
    kept.emplace(face.normal.dot(oblique), face);
    planes.push_back({from_eigen(face.normal.cast<float>().eval()), float(face.normal.dot(face.center))});
  }
  return planes;
}

bool lie_within(std::span<const Vector3d> corners, const std::vector<BoundingPlane>& planes, double slack) {
  const auto volume = std::make_shared<SoftVolume>();
  volume->kind = SoftVolume::Kind::Planes;
  volume->planes = planes;
  volume->distance = float(slack);
  // A dense mesh is judged by some of its corners, to keep the test from being quadratic.
  const size_t stride = 1 + (corners.size() * planes.size() >> 28U);
  std::vector<Vector> places;
  for (size_t i = 0; i < corners.size(); i += stride) {
    places.push_back(from_eigen(corners[i].cast<float>().eval()));
  }
  const Array strengths = sample(volume, Array::of(places));
  return std::all_of(strengths.plane<float>(), strengths.plane<float>() + strengths.size(),
                     [](float strength) { return strength > 0; });
}

}  // namespace

MeshPlanes bounding_planes(const Component& mesh) {
  const Array positions = read(mesh.points(), builtin::position);
  const Array corner_points = read(mesh[Domain::Corner], builtin::corner_point);
  require_memory(corner_points.size() * sizeof(Vector3d));
  std::vector<Vector3d> corners;
  corners.reserve(corner_points.size());
  Eigen::AlignedBox3d bounds;
  CancelPoll poll;
  for (const int32_t point : corner_points.ints()) {
    poll();
    const Vector position = positions.view<Vector>()[point];
    if (!is_finite(position)) fail("the position of the mesh's point {} is not finite", point);
    bounds.extend(corners.emplace_back(position.x, position.y, position.z));
  }
  const Topology topology(mesh);
  std::vector<Face> faces = faces_of(corners, topology.face_starts());
  if (faces.empty()) return {};

  const Winding winding = winding_of(corners, topology, bounds);
  if (winding != Winding::Open) face_outward(faces, winding);
  const double rounding = 4 * FLT_EPSILON * std::max(bounds.min().norm(), bounds.max().norm());
  MeshPlanes result{distinct_planes(faces, rounding), winding != Winding::Open};
  result.convex = lie_within(corners, result.planes, 1e-3 * bounds.sizes().maxCoeff() + rounding);
  return result;
}

}  // namespace scree
