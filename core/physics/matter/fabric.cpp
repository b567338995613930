#include "core/physics/matter/fabric.hpp"

#include <numbers>

#include "core/mesh/measure.hpp"
#include "core/mesh/precise.hpp"

namespace scree::matter {
namespace {

constexpr const Builtin* attributes[] = {&rest_position,
                                         &builtin::mass,
                                         &builtin::radius,
                                         &builtin::friction,
                                         &damping,
                                         &stretch_stiffness,
                                         &bend_stiffness,
                                         &tear_strain,
                                         &pressure,
                                         &stiffness,
                                         &poisson,
                                         &cohesion,
                                         &viscosity,
                                         &surface_tension,
                                         &builtin::collision_group,
                                         &builtin::collision_mask,
                                         &body,
                                         &ignored,
                                         &stuff,
                                         &pinned,
                                         &self_collision,
                                         &anchor,
                                         &hold,
                                         &builtin::point1,
                                         &builtin::point2,
                                         &rest_length,
                                         &rest_angle,
                                         &sewn,
                                         &builtin::enabled,
                                         &builtin::break_force,
                                         &builtin::corner_count,
                                         &tetrahedron,
                                         &builtin::corner_point};

/// Beyond this nothing behaves any differently, and products would overflow.
constexpr float most_stiffness = 1e14F;
/// A shorter edge is a stitch.
constexpr float least_length = 1e-7F;

std::vector<Fabric::Point> points_of(const Attributes& from) {
  std::vector<Fabric::Point> points(from.size());
  const auto take = [&]<class T>(const Builtin& attribute, T Fabric::Point::* member) {
    const Array values = column(from, attribute);
    for (size_t i = 0; i < points.size(); ++i) {
      if constexpr (std::is_same_v<T, Vector>) {
        points[i].*member = values.view<Vector>()[i];
      } else if constexpr (std::is_same_v<T, float>) {
        points[i].*member = &attribute == &tear_strain ? values.view<float>()[i]
                                                       : std::min(values.view<float>()[i], most_stiffness);
      } else {
        points[i].*member = T(values.ints()[i]);
      }
    }
  };
  using P = Fabric::Point;
  take(rest_position, &P::rest);
  take(builtin::mass, &P::mass);
  take(builtin::radius, &P::radius);
  take(builtin::friction, &P::friction);
  take(damping, &P::damping);
  take(stretch_stiffness, &P::stretch_stiffness);
  take(bend_stiffness, &P::bend_stiffness);
  take(tear_strain, &P::tear_strain);
  take(pressure, &P::pressure);
  take(stiffness, &P::stiffness);
  take(poisson, &P::poisson);
  take(builtin::collision_group, &P::group);
  take(builtin::collision_mask, &P::mask);
  take(body, &P::body);
  take(ignored, &P::ignored);
  take(stuff, &P::stuff);
  take(pinned, &P::is_pinned);
  take(self_collision, &P::meets_itself);
  return points;
}

}  // namespace

std::span<const Builtin* const> fabric_attributes() { return attributes; }

void check_values(const Component& matter) {
  const auto check = [&](const Builtin& attribute, float least, float most) {
    if (matter[attribute.domain].find(attribute.name) == nullptr) return;
    const Array values = column(matter[attribute.domain], attribute);
    for (int p = 0; p < plane_count(attribute.type); ++p) {
      const float* first = values.plane<float>(p);
      const float* bad =
          std::find_if(first, first + values.size(), [&](float x) { return !(x >= least && x <= most); });
      if (bad == first + values.size()) continue;
      fail("the {} of {} is {:g}, and must be {}", attribute.name,
           attribute.domain == Domain::Point ? point_label(matter.points(), bad - first)
                                             : fmt::format("edge {} of the matter", bad - first),
           *bad,
           std::isinf(most) ? fmt::format("{:g} or more", least)
                            : fmt::format("from {:g} to {:g}", least, most));
    }
  };
  check(rest_position, -1e9F, 1e9F);
  check(builtin::mass, 1e-15F, 1e12F);
  check(builtin::radius, 1e-7F, 1e6F);
  for (const Builtin* attribute :
       {&builtin::friction, &damping, &stretch_stiffness, &bend_stiffness, &tear_strain, &stiffness,
        &cohesion, &viscosity, &surface_tension, &hold, &builtin::break_force})
    check(*attribute, 0, INFINITY);
  check(pressure, -1e12F, 1e12F);
  check(poisson, 0, 0.5F);
  check(anchor, -1e9F, 1e9F);
  check(rest_length, 0, 1e9F);
  check(rest_angle, -180, 180);
}

std::vector<IndexPair> links_in(const Component& matter) {
  const MeshView view(matter);
  const Array enabled = column(matter.edges(), builtin::enabled), stitches = column(matter.edges(), sewn);
  std::vector<IndexPair> links;
  for (int32_t edge = 0; edge < view.edge_count(); ++edge) {
    if (enabled.ints()[edge] != 0 || stitches.ints()[edge] == 0)
      links.push_back({view.first_ends[edge], view.second_ends[edge]});
  }
  view.topology.for_each_side([&](int32_t, int32_t corner, int32_t next) {
    links.push_back({view.corner_points[corner], view.corner_points[next]});
  });
  return links;
}

Things things_in(const Component& matter) {
  const size_t count = matter.points().size();
  const Array stuffs = column(matter.points(), stuff), bodies = column(matter.points(), body);
  std::vector<IndexPair> links = links_in(matter);
  // First each point's number among those that do not flow.
  std::vector<int32_t> numbers(count, -1);
  for (const auto [a, b] : links) numbers[a] = numbers[b] = 0;
  int32_t held = 0;
  for (size_t i = 0; i < count; ++i) {
    if (numbers[i] == 0 || !is_particle(Stuff(stuffs.ints()[i])) || bodies.ints()[i] >= 0)
      numbers[i] = held++;
  }
  for (IndexPair& ends : links) ends = {numbers[ends.first], numbers[ends.second]};
  const Grouping parts = sweep_of(neighbors_of(held, links), held).parts;
  for (int32_t& number : numbers) number = number < 0 ? parts.count : parts.numbers[number];
  return {{std::move(numbers), parts.count + (size_t(held) < count ? 1 : 0)}, parts.count};
}

std::vector<std::array<int32_t, 2>> hinge_corners(const MeshView& matter) {
  std::vector<std::array<int32_t, 2>> corners;
  const Indices faces = matter.topology.corner_faces();
  for (int32_t edge = 0; const EdgeUse& use : edge_uses(matter)) {
    std::array<int32_t, 2> own = use.corners;
    const bool is_hinge = use.count == 2 && matter.points_of(faces[own[0]]).size() == 3 &&
                          matter.points_of(faces[own[1]]).size() == 3;
    if (is_hinge && matter.corner_points[own[0]] != matter.first_ends[edge]) std::swap(own[0], own[1]);
    corners.push_back(is_hinge ? own : std::array{-1, -1});
    ++edge;
  }
  return corners;
}

double hinge_angle(Vector from, Vector to, Vector first_wing, Vector second_wing) {
  const Precise along = normalize(Precise(to) - from), first = cross(along, Precise(first_wing) - from),
                second = cross(Precise(second_wing) - from, along);
  return std::atan2(dot(cross(first, second), along), dot(first, second));
}

std::array<float, 2> Fabric::Triangle::apex() const {
  const double base = lengths[0], far = lengths[1], near = lengths[2];
  const double x = (base * base + near * near - far * far) / (2 * base);
  return {float(x), float(std::sqrt(std::max(near * near - x * x, 0.0)))};
}

std::vector<Vector> Fabric::rest_places() const {
  std::vector<Vector> places;
  for (const Point& point : points) places.push_back(point.rest);
  return places;
}

Fabric::Fabric(const Component& matter) : points(points_of(matter.points())) {
  const MeshView view(matter);
  const Array lengths = column(matter.edges(), rest_length), angles = column(matter.edges(), rest_angle),
              is_stitch = column(matter.edges(), sewn), enabled = column(matter.edges(), builtin::enabled),
              break_forces = column(matter.edges(), builtin::break_force),
              numbers = column(matter[Domain::Face], tetrahedron);
  const Indices corner_edges = view.topology.corner_edges(), corner_faces = view.topology.corner_faces();
  const auto length_at = [&](int32_t corner) {
    return corner_edges[corner] < 0 ? 0 : lengths.view<float>()[corner_edges[corner]];
  };
  std::vector<bool> has_area(view.face_count()), is_side(view.edge_count());
  List<IndexPair> inner;
  for_each_index(view.face_count(), [&](int32_t face) {
    const std::span<const int32_t> own = view.points_of(face);
    if (numbers.ints()[face] > 0 && own.size() == 4) {
      const auto edge = [&](int tip) { return Precise(points[own[tip]].rest) - points[own[0]].rest; };
      const double volume = dot(edge(1), cross(edge(2), edge(3)));
      if (!(std::abs(volume) > 1e-5 * length(edge(1)) * length(edge(2)) * length(edge(3)) + 1e-21)) return;
      tetrahedra.push_back({own[0], own[1], own[volume > 0 ? 2 : 3], own[volume > 0 ? 3 : 2]});
      for (int a = 0; a < 4; ++a) {
        for (int b = 0; b < a; ++b) inner.push_back(IndexPair::unordered(own[a], own[b]));
      }
    } else if (own.size() == 3) {
      const int32_t first = view.face_starts[face];
      const Triangle triangle{{own[0], own[1], own[2]},
                              {length_at(first), length_at(first + 1), length_at(first + 2)}};
      const auto [shortest, longest] = std::ranges::minmax(triangle.lengths);
      // Rounding gives three points in a row about this much.
      if (!(shortest >= least_length && triangle.area() > 5e-4F * longest * longest)) return;
      triangles.push_back(triangle);
      has_area[face] = true;
      for (int32_t corner = first; corner < first + 3; ++corner) is_side[corner_edges[corner]] = true;
    }
  });
  const std::vector<std::array<int32_t, 2>> corners = hinge_corners(view);
  for_each_index(view.edge_count(), [&](int32_t number) {
    const Edge edge{{view.first_ends[number], view.second_ends[number]}, lengths.view<float>()[number]};
    if (edge.ends.first == edge.ends.second) return;
    if (!is_side[number] && (is_stitch.ints()[number] != 0 || edge.length < least_length)) {
      if (enabled.ints()[number] != 0) stitches.push_back({edge.ends, break_forces.view<float>()[number]});
      points[edge.ends.first].is_sewn = points[edge.ends.second].is_sewn = true;
      return;
    }
    links.push_back(edge.ends);
    (is_side[number] ? sides : threads).push_back(edge);
    if (corners[number][0] < 0 || !has_area[corner_faces[corners[number][0]]] ||
        !has_area[corner_faces[corners[number][1]]])
      return;
    Hinge hinge{.edge = edge, .angle = angles.view<float>()[number] * std::numbers::pi_v<float> / 180};
    for (int side = 0; side < 2; ++side) {
      const int32_t corner = corners[number][side], face = corner_faces[corner],
                    wing = view.topology.previous(face, corner);
      hinge.wings[side] = view.corner_points[wing];
      hinge.reaches[side] = {length_at(wing), length_at(view.topology.next(face, corner))};
      if (view.corner_points[corner] != edge.ends.first)
        std::swap(hinge.reaches[side][0], hinge.reaches[side][1]);
    }
    if (hinge.wings[0] != hinge.wings[1]) hinges.push_back(hinge);
  });
  const List<int32_t> firsts = first_equal(inner, points.size());
  for (int32_t i = 0; i < inner.count(); ++i) {
    if (firsts[i] == i) links.push_back(inner[i]);
  }
  sweep = sweep_of(neighbors_of(points.size(), links), points.size());
}

}  // namespace scree::matter
