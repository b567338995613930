#include "core/io/readers/ply_faces.hpp"

namespace scree::io {

const PlyProperty* corner_list_of(const PlyElement& element) {
  std::vector<const PlyProperty*> candidates;
  for (const PlyProperty& property : element.properties) {
    if (!property.list) continue;
    const std::string name = lower_case(property.name);
    if (name == "vertex_indices" || name == "vertex_index") return &property;
    if (is_whole(property.scalar)) candidates.push_back(&property);
  }
  return candidates.size() == 1 ? candidates[0] : nullptr;
}

void PlyFaces::add_polygon(size_t row, std::span<const int32_t> points) {
  if (points.size() < 3) {
    if (too_small++ == 0) first_too_small = row;
    return;
  }
  corner_counts.push_back(int32_t(points.size()));
  corner_points.insert(corner_points.end(), points.begin(), points.end());
  rows.push_back(int32_t(row));
}

void PlyFaces::add_strips(size_t row, std::span<const int32_t> points) {
  size_t length = 0;
  for (size_t i = 0; i < points.size(); ++i) {
    length = points[i] < 0 ? 0 : length + 1;
    if (length < 3) continue;
    int32_t a = points[i - 2], b = points[i - 1];
    if (length % 2 == 0) std::swap(a, b);
    if (a != b && a != points[i] && b != points[i]) add_polygon(row, std::array{a, b, points[i]});
  }
}

}  // namespace scree::io
