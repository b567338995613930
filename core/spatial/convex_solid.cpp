#include "core/spatial/convex_solid.hpp"

#include "core/mesh/mesh.hpp"

namespace scree {
namespace {

using Chord = ConvexSolid::Chord;

/// Through a ball about the origin. Measured from the nearest approach, which keeps the digits of a far ray.
std::optional<Chord> through_ball(const Ray& ray, double radius) {
  const double pace = dot(ray.direction, ray.direction);
  const double middle = pace > 0 ? -dot(ray.origin, ray.direction) / pace : 0;
  const Precise nearest = ray.at(middle);
  const double room = radius * radius - dot(nearest, nearest);
  if (!(room >= 0)) return std::nullopt;
  if (pace == 0) return Chord();
  const double half = std::sqrt(room / pace);
  return Chord{middle - half, middle + half, nearest - ray.direction * half};
}

/// Leaves what is behind a plane, and says whether anything is.
bool clip(Chord& chord, const Ray& ray, Precise normal, double offset) {
  const double climb = dot(normal, ray.direction), depth = offset - dot(normal, ray.origin);
  if (climb == 0) return depth >= 0;
  const double distance = depth / climb;
  if (climb > 0) {
    chord.exit = std::min(chord.exit, distance);
  } else if (distance > chord.entry) {
    chord.entry = distance;
    chord.normal = normal;
  }
  return chord.entry <= chord.exit;
}

}  // namespace

LocalAxes::LocalAxes(Vector translation, Rotation rotation, Vector scale) : origin(translation) {
  const Precise v(rotation.x, rotation.y, rotation.z);
  const double w = rotation.w, size = dot(v, v) + w * w, factor = size == 0 ? 0 : 2 / size;
  for (int axis = 0; axis < 3; ++axis) {
    const Precise unit(double(axis == 0), double(axis == 1), double(axis == 2));
    rows[axis] = (unit + cross(v, cross(v, unit) + unit * w) * factor) * (1.0 / scale[axis]);
  }
}

LocalAxes LocalAxes::then(const LocalAxes& inner) const {
  LocalAxes both = *this;
  both.rows = {slope(inner.rows[0]), slope(inner.rows[1]), slope(inner.rows[2])};
  both.shift = inner.direction(shift + inner.origin) + inner.shift;
  return both;
}

ConvexSolid::ConvexSolid(const Shape::Part& part, bool faceted) {
  using Kind = Shape::Kind;
  const Precise half = Precise(part.size) * 0.5;
  if (part.kind == Kind::Hull) {
    add_faces(part_points(part), part.triangles.ints());
  } else if (faceted) {
    std::vector<int32_t> corners;
    for (const Triangle& triangle : triangulate(shape_mesh(Shape({{part.kind, part.size}}))))
      corners.insert(corners.end(), triangle.points.begin(), triangle.points.end());
    add_faces(part_points(part), corners);
  } else if (part.kind == Kind::Plane) {
    faces_ = {{{0, 0, 1}, 0}};
  } else if (part.kind == Kind::Box) {
    faces_ = {{{0, 0, 1}, half.z},  {{0, 0, -1}, half.z}, {{1, 0, 0}, half.x},
              {{-1, 0, 0}, half.x}, {{0, 1, 0}, half.y},  {{0, -1, 0}, half.y}};
  } else {
    radius_ = half.x;
    half_shaft_ = part.kind == Kind::Cylinder ? endless : std::max(half.z - half.x, 0.0);
    if (part.kind == Kind::Cylinder) faces_ = {{{0, 0, 1}, half.z}, {{0, 0, -1}, half.z}};
  }
}

void ConvexSolid::add_faces(std::span<const Vector> points, std::span<const int32_t> corners) {
  for (size_t i = 0; i + 2 < corners.size(); i += 3) {
    const Precise a = points[corners[i]], b = points[corners[i + 1]], c = points[corners[i + 2]];
    Face face{normalize(cross(b - a, c - a)), -endless};
    const auto is_parallel = [&](const Face& known) { return dot(known.normal, face.normal) > 1 - 1e-14; };
    if (dot(face.normal, face.normal) == 0 || std::ranges::any_of(faces_, is_parallel)) continue;
    // A sliver may point anywhere, so its plane is moved out to where it cuts nothing off.
    for (const Vector point : points) face.offset = std::max(face.offset, dot(face.normal, Precise(point)));
    faces_.push_back(face);
  }
}

std::optional<Chord> ConvexSolid::round_chord(const Ray& ray) const {
  if (half_shaft_ == 0) return through_ball(ray, radius_);
  const auto flat = [](Precise v) { return Precise(v.x, v.y, 0); };
  std::optional<Chord> all = through_ball({flat(ray.origin), flat(ray.direction)}, radius_);
  if (!all || half_shaft_ == endless) return all;
  if (!clip(*all, ray, {0, 0, 1}, half_shaft_) || !clip(*all, ray, {0, 0, -1}, half_shaft_)) all.reset();
  for (const double end : {-half_shaft_, half_shaft_}) {
    const std::optional<Chord> cap = through_ball({ray.origin - Precise(0, 0, end), ray.direction}, radius_);
    if (!cap) continue;
    const double exit = all ? std::max(all->exit, cap->exit) : cap->exit;
    if (!all || cap->entry <= all->entry) all = cap;
    all->exit = exit;
  }
  return all;
}

std::optional<Chord> ConvexSolid::chord(const Ray& ray) const {
  std::optional<Chord> chord = radius_ > 0 ? round_chord(ray) : Chord();
  for (size_t i = 0; chord && i < faces_.size(); ++i) {
    if (!clip(*chord, ray, faces_[i].normal, faces_[i].offset)) return std::nullopt;
  }
  return chord;
}

std::optional<Elevation> ConvexSolid::elevation(const LocalAxes& axes, Precise point, double within) const {
  const Precise local = axes.point(point);
  const double limit = within * axes.most_units();
  const Precise outwards = local - Precise(0, 0, std::clamp(local.z, -half_shaft_, half_shaft_));
  const double from_round = radius_ > 0 ? length(outwards) - radius_ : -endless;
  const auto above = [&](const Face& face) { return dot(face.normal, local) - face.offset; };
  if (from_round >= limit ||
      std::ranges::any_of(faces_, [&](const Face& face) { return above(face) >= limit; }))
    return std::nullopt;

  Elevation highest{-endless, {}};
  const auto consider = [&](double height, Precise normal) {
    const Precise slope = axes.slope(normal);
    if (const double units = length(slope); height / units > highest.height)
      highest = {height / units, slope * (1 / units)};
  };
  if (radius_ > 0) consider(from_round, length(outwards) > 0 ? normalize(outwards) : Precise(1, 0, 0));
  for (const Face& face : faces_) consider(above(face), face.normal);
  return highest.height < within ? std::optional(highest) : std::nullopt;
}

}  // namespace scree
