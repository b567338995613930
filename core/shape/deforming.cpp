#include "core/shape/deforming.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace scree {
namespace {

using Corners = std::array<int32_t, 3>;

/// By the numbers that `renamed` gives their points, each in rising order.
std::vector<Corners> triangles_of(const Shape::Part& part, std::span<const int32_t> renamed) {
  std::vector<Corners> triangles(part.triangles.size() / 3);
  for (size_t i = 0; i < 3 * triangles.size(); ++i) {
    const int32_t point = part.triangles.ints()[i];
    triangles[i / 3][i % 3] = renamed.empty() ? point : renamed[point];
  }
  for (Corners& corners : triangles) std::ranges::sort(corners);
  return triangles;
}

/// A face may be cut along its other diagonal, or lose its area, so not all need be the same.
bool have_most_triangles_in_common(const Shape::Part& from, const Shape::Part& to) {
  std::vector<Corners> old = triangles_of(from, {}), now = triangles_of(to, former_points(from, to)), shared;
  if (old == now) return true;
  std::ranges::sort(old);
  std::ranges::sort(now);
  std::ranges::set_intersection(old, now, std::back_inserter(shared));
  return 2 * shared.size() >= std::min(old.size(), now.size());
}

}  // namespace

std::vector<int32_t> former_points(const Shape::Part& from, const Shape::Part& to) {
  std::vector<int32_t> former(to.points.size());
  for (size_t source = to.places.size(); source-- > 0;)
    former[to.places.ints()[source]] = from.places.ints()[source];
  return former;
}

std::optional<std::string> obstacle_to_deforming(const Shape& from, const Shape& to) {
  for (const Shape* shape : {&from, &to}) {
    if (std::ranges::any_of(shape->parts, [](const Shape::Part& part) {
          return part.kind != Shape::Kind::Mesh || part.places.size() == 0;
        }))
      return fmt::format("its {} shape is not a mesh_shape", shape == &from ? "old" : "new");
  }
  if (from.parts.size() != to.parts.size())
    return fmt::format("its shape has {} meshes, and the new one {}", from.parts.size(), to.parts.size());
  for (size_t i = 0; i < from.parts.size() && from.digest != to.digest; ++i) {
    const size_t before = from.parts[i].places.size(), after = to.parts[i].places.size();
    if (before != after) return fmt::format("its mesh has {} points, and the new one {}", before, after);
    if (!have_most_triangles_in_common(from.parts[i], to.parts[i]))
      return "the new mesh has other faces than the old";
  }
  return std::nullopt;
}

}  // namespace scree
