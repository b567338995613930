#include "core/physics/matter/air.hpp"

#include "core/mesh/precise.hpp"
#include "core/physics/matter/facets.hpp"

namespace scree::matter {
namespace {

/// Of a flat plate and of a cylinder alike.
constexpr float drag_coefficient = 1.2F;
/// A cloth that is too soft for its pressure would swell without end. Its area counts up to this many times
/// its own.
constexpr float most_swelling = 4;

Quad area_of(const Points& points, const Corners& of) {
  return cross(points.between(of[0], of[1]), points.between(of[0], of[2])) * 0.5F;
}

}  // namespace

Air::Air(const Fabric& fabric)
    : fabric_(fabric), outsides_(outer_faces(fabric.tetrahedra, fabric.points.size())) {
  sheets_.reserve(fabric.triangles.size());
  for (const Fabric::Triangle& triangle : fabric.triangles) sheets_.push_back(triangle.points);
  // A closed mesh swells however it is wound. An open one is pressed along its normals.
  struct Part {
    Precise origin, facing;
    double area = 0, volume = 0;
  };
  std::vector<Part> parts(fabric.sweep.parts.count);
  for (const Fabric::Triangle& triangle : fabric.triangles) {
    const float pressure = fabric.mean(&Fabric::Point::pressure, triangle.points);
    if (pressure == 0) continue;
    walls_.push_back({triangle.points, pressure, triangle.area()});
    pressing_force_ += std::abs(pressure) * triangle.area();
    Part& part = parts[fabric.sweep.parts.numbers[triangle.points[0]]];
    const auto rest = [&](size_t corner) { return Precise(fabric.points[triangle.points[corner]].rest); };
    const Precise normal = cross(rest(1) - rest(0), rest(2) - rest(0));
    if (part.area == 0) part.origin = rest(0);
    part.facing = part.facing + normal;
    part.area += length(normal);
    part.volume += dot(normal, rest(0) - part.origin);
  }
  for (Wall& wall : walls_) {
    const Part& part = parts[fabric.sweep.parts.numbers[wall.points[0]]];
    if (length(part.facing) < 1e-4 * part.area && part.volume < -1e-4 * part.area * std::sqrt(part.area))
      wall.pressure = -wall.pressure;
  }
}

void Air::press(Points& points, float duration) const {
  for (const Wall& wall : walls_) {
    const Quad impulse = limited(area_of(points, wall.points), most_swelling * wall.area) *
                         (wall.pressure * duration * duration / 3);
    for (const int32_t point : wall.points) points.shift[point] += impulse * points.mobility(point);
  }
}

void Air::blow(const Points& points, std::span<const Quad> velocities, std::span<const Quad> winds,
               float time, std::span<Quad> accelerations) const {
  // The fourth number is the drag for each m/s, which bounds what a point can gain in that time.
  Quads forces(points.count);
  const auto add = [&](int32_t point, float area, const auto& part_across) {
    const Quad wind = without_fourth(winds[point]) - velocities[point];
    const float drag = drag_coefficient / 2 * winds[point][3] * area * length(wind);
    forces[point] += (part_across(wind - accelerations[point] * time) + Quad{0, 0, 0, 1}) * drag;
  };
  const auto on_face = [&](const Corners& face, float share) {
    const Quad area = area_of(points, face), normal = normalize(area);
    for (const int32_t point : face)
      add(point, length(area) * share / 3, [&](Quad wind) { return normal * dot(wind, normal); });
  };
  for (const Corners& face : sheets_) on_face(face, 1);
  for (const Corners& face : outsides_) on_face(face, 0.5F);
  for (const auto [ends, size] : fabric_.threads) {
    const Quad along = normalize(points.between(ends.first, ends.second));
    for (const int32_t point : {ends.first, ends.second})
      add(point, size * fabric_.points[point].radius,
          [&](Quad wind) { return wind - along * dot(wind, along); });
  }
  for (size_t point = 0; point < points.count; ++point) {
    const float mobility = points.mobility(point);
    accelerations[point] +=
        without_fourth(forces[point]) * (mobility / (1 + forces[point][3] * mobility * time));
  }
}

}  // namespace scree::matter
