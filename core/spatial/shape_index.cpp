#include "core/spatial/shape_index.hpp"

#include "core/base/execution.hpp"

namespace scree {
namespace {

using Kind = Shape::Kind;

bool is_round(Kind kind) { return kind == Kind::Sphere || kind == Kind::Capsule || kind == Kind::Cylinder; }

AlignedBox bounds_of(const Shape::Part& part) {
  const LocalAxes axes({}, inverse(part.rotation));
  AlignedBox box;
  const auto add = [&](Precise point) { box.add(axes.direction(point) + Precise(part.translation)); };
  for (size_t i = 0; i < part.points.size(); ++i) add(part.points.view<Vector>()[i]);
  const AlignedBox own{Precise(part.size) * -0.5, Precise(part.size) * 0.5};
  for (int corner = 0; part.points.size() == 0 && corner < 8; ++corner) add(own.corner(corner));
  return box;
}

/// No point of the part is further than this from the place.
double farthest_from(Precise place, const Shape::Part& part) {
  const Precise local = LocalAxes(part.translation, part.rotation).point(place),
                half = Precise(part.size) * 0.5;
  if (part.kind == Kind::Box) return length(local) + length(half);
  if (is_round(part.kind))
    return length(local) + std::hypot(half.z, part.kind == Kind::Cylinder ? half.x : 0);
  double farthest = 0;
  for (size_t i = 0; i < part.points.size(); ++i)
    farthest = std::max(farthest, length(Precise(part.points.view<Vector>()[i]) - local));
  return farthest;
}

TriangleScene faces_of(const Shape::Part& mesh) {
  std::vector<TriangleScene::Indices> triangles;
  const std::span<const int32_t> corners = mesh.triangles.ints();
  for (size_t i = 0; i + 2 < corners.size(); i += 3)
    triangles.push_back({corners[i], corners[i + 1], corners[i + 2]});
  return {part_points(mesh), std::move(triangles)};
}

/// With a corner, and a normal that is as exact as they are.
std::pair<Precise, Precise> plane_of(const TriangleScene& faces, int32_t triangle) {
  const auto [a, b, c] = faces.corners(triangle);
  return {a, normalize(cross(Precise(b) - Precise(a), Precise(c) - Precise(a)))};
}

bool is_on_plane(const LocalAxes& axes, Precise local) {
  return std::abs(local.x) <= plane_reach * length(axes.rows[0]) &&
         std::abs(local.y) <= plane_reach * length(axes.rows[1]);
}

}  // namespace

ShapeIndex::ShapeIndex(const Shape& shape, bool uneven) {
  std::vector<AlignedBox> boxes;
  std::vector<SolidPart> planes;
  AlignedBox all;
  for (const Shape::Part& part : shape.parts) {
    check_canceled();
    const LocalAxes axes(part.translation, part.rotation);
    if (part.kind == Kind::Plane) {
      planes.push_back({part.kind, axes, ConvexSolid(part)});
      continue;
    }
    const AlignedBox box = bounds_of(part);
    all.add(box.low);
    all.add(box.high);
    if (part.kind == Kind::Mesh) {
      meshes_.push_back({axes, faces_of(part)});
      continue;
    }
    boxes.push_back(box);
    parts_.push_back({part.kind, axes, ConvexSolid(part)});
    if (uneven && is_round(part.kind)) parts_.back().faceted.emplace(part, true);
  }
  // A lone part has the body's box, which has been tried already.
  if (boxes.size() > 1 && all.farthest() < BoxTree::farthest) {
    parts_in_tree_ = boxes.size();
    tree_ = BoxTree(std::move(boxes));
  }
  parts_.insert(parts_.end(), planes.begin(), planes.end());
  if (!planes.empty()) return;
  bounds_ = all;
  for (const Shape::Part& part : shape.parts) radius_ = std::max(radius_, farthest_from(all.middle(), part));
}

ShapeIndex::ShapeIndex(const Component& mesh) : meshes_{{LocalAxes(), TriangleScene(mesh)}} {}

/// The rule and its tolerances are those by which the engines get their colliders.
const ConvexSolid& ShapeIndex::SolidPart::under(const LocalAxes& own) const {
  if (!faceted) return exact;
  const auto& [x, y, z] = own.rows;
  const auto are_square = [](Precise a, Precise b) {
    return std::abs(dot(a, b)) <= 1e-4 * length(a) * length(b);
  };
  const auto are_alike = [](Precise a, Precise b) {
    return std::abs(length(a) - length(b)) <= 1e-5 * std::max(length(a), length(b));
  };
  const bool stays_round = are_alike(x, y) && (kind == Kind::Cylinder || are_alike(x, z)) &&
                           are_square(x, y) && are_square(y, z) && are_square(z, x);
  return stays_round ? exact : *faceted;
}

template <class Visit>
void ShapeIndex::visit_solids(const LocalAxes& axes, const Ray& ray, const double& reach,
                              const Visit& visit) const {
  const auto visit_part = [&](size_t index) {
    const LocalAxes own = axes.then(parts_[index].axes);
    visit(index, parts_[index].under(own), own);
  };
  if (parts_in_tree_ > 0) tree_.along(axes.ray(ray), reach, visit_part);
  for (size_t index = parts_in_tree_; index < parts_.size(); ++index) visit_part(index);
}

std::optional<ShapeHit> ShapeIndex::cast(const LocalAxes& axes, const Ray& ray, double reach,
                                         double slack) const {
  std::optional<ShapeHit> best = cast_on_faces(axes, ray, reach);
  size_t best_part = SIZE_MAX;
  if (best) reach = best->distance;
  visit_solids(axes, ray, reach, [&](size_t index, const ConvexSolid& solid, const LocalAxes& own) {
    const Ray local = own.ray(ray);
    const std::optional<ConvexSolid::Chord> chord = solid.chord(local);
    if (!chord || chord->exit < 0 || chord->entry == -endless) return;
    const double distance = std::max(0.0, chord->entry);
    if (std::pair(distance, index) >= std::pair(reach, best_part)) return;
    const Precise normal = normalize(own.slope(chord->normal));
    if (chord->entry < 0 && chord->entry * dot(normal, ray.direction) > slack) return;
    if (parts_[index].kind == Kind::Plane && !is_on_plane(own, local.at(distance))) return;
    best = {distance, normal};
    best_part = index;
    reach = distance;
  });
  return best;
}

std::optional<ShapeHit> ShapeIndex::cast_on_faces(const LocalAxes& axes, const Ray& ray, double reach) const {
  std::optional<ShapeHit> best;
  for (const MeshPart& mesh : meshes_) {
    const LocalAxes own = axes.then(mesh.axes);
    const Ray local = own.ray(ray);
    // The search is in floats, so it goes a little further.
    const double far = reach * length(local.direction) * 1.001 + 1e-5 * largest_coordinate(local.origin);
    const std::optional<SurfaceHit> found = mesh.faces.cast(
        local.origin.rounded(), normalize(local.direction).rounded(), 0, float(std::min(far, 1e30)));
    if (!found) continue;
    const auto [corner, normal] = plane_of(mesh.faces, found->triangle);
    const double climb = dot(normal, local.direction);
    const double distance = std::max(0.0, dot(normal, corner - local.origin) / climb);
    if (climb == 0 || distance > reach || (best && distance == reach)) continue;
    double extent = 0;
    for (const Vector p : mesh.faces.corners(found->triangle))
      extent =
          std::max(extent, std::abs(p.x * normal.x) + std::abs(p.y * normal.y) + std::abs(p.z * normal.z));
    const Precise slope = own.slope(normal);
    best = {distance, normalize(slope) * (climb > 0 ? -1 : 1), climb > 0, 2e-6 * extent / length(slope)};
    reach = distance;
  }
  return best;
}

std::optional<double> ShapeIndex::way_out(const LocalAxes& axes, const Ray& ray) const {
  std::optional<double> farthest;
  visit_solids(axes, ray, 0, [&](size_t index, const ConvexSolid& solid, const LocalAxes& own) {
    const Ray local = own.ray(ray);
    if (parts_[index].kind == Kind::Plane && !is_on_plane(own, local.origin)) return;
    if (const std::optional<ConvexSolid::Chord> chord = solid.chord(local);
        chord && chord->entry <= 0 && chord->exit >= 0)
      farthest = std::max(farthest.value_or(0), chord->exit);
  });
  return farthest;
}

std::optional<Elevation> ShapeIndex::over_solids(const LocalAxes& axes, Precise point, double within) const {
  std::optional<Elevation> lowest;
  size_t lowest_part = 0;
  visit_solids(axes, {point}, 0, [&](size_t index, const ConvexSolid& solid, const LocalAxes& own) {
    const std::optional<Elevation> found = solid.elevation(own, point, within);
    if (!found || (parts_[index].kind == Kind::Plane && !is_on_plane(own, own.point(point)))) return;
    if (lowest && std::pair(found->height, index) > std::pair(lowest->height, lowest_part)) return;
    lowest = found;
    lowest_part = index;
  });
  return lowest;
}

std::optional<Elevation> ShapeIndex::over_faces(const LocalAxes& axes, Precise point, double within) const {
  std::optional<Elevation> nearest;
  for (const MeshPart& mesh : meshes_) {
    const LocalAxes own = axes.then(mesh.axes);
    const Precise local = own.point(point);
    const std::optional<SurfaceHit> found =
        mesh.faces.nearest(local.rounded(), float(within * own.most_units()));
    if (!found) continue;
    const auto [corner, normal] = plane_of(mesh.faces, found->triangle);
    const Precise slope = own.slope(normal);
    const double height = dot(normal, local - corner) / length(slope);
    if (!(std::abs(height) < within)) continue;
    nearest = {height, normalize(slope)};
    within = std::abs(height);
  }
  return nearest;
}

}  // namespace scree
