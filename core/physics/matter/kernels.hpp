// What is worked out for eight elements at once. The results do not depend on the width of the processor's
// vectors.
#pragma once

#include <span>

#include "core/physics/matter/quad.hpp"

namespace scree::matter {

inline constexpr size_t batch_size = 8;

/// Elements that are solved together share no point. A batch that is not full repeats its last.
template <size_t point_count, size_t value_count>
struct alignas(32) Batch {
  struct Element {
    std::array<int32_t, point_count> points;
    std::array<float, value_count> values;
  };
  void set(size_t lane, const Element& element) {
    for (size_t i = 0; i < point_count; ++i) points[i][lane] = element.points[i];
    for (size_t i = 0; i < value_count; ++i) values[i][lane] = element.values[i];
  }
  Element operator[](size_t lane) const {
    Element element{};
    for (size_t i = 0; i < point_count; ++i) element.points[i] = points[i][lane];
    for (size_t i = 0; i < value_count; ++i) element.values[i] = values[i][lane];
    return element;
  }

  std::array<std::array<int32_t, batch_size>, point_count> points;
  std::array<std::array<float, batch_size>, value_count> values;
};

/// A triangle of cloth. The inverse of its rest shape, which is upper triangular; its stiffness times its
/// area; and the share of that with which it resists pressing.
using Membranes = Batch<3, 5>;
/// A bend that is flat at rest. Its energy is half the square of the sum of its points times these weights.
using FlatBends = Batch<4, 4>;
/// An edge and its two wings. Its stiffness for each radian, and the cosine and the sine of its rest angle.
using Hinges = Batch<4, 3>;
/// A tetrahedron. The rows of the inverse of its rest shape; then μ, and λ + μ, each times its volume.
using Solids = Batch<4, 11>;

/// Elements that one thread solves, in order.
struct Task {
  std::vector<Membranes> membranes;
  std::vector<FlatBends> flat_bends;
  std::vector<Hinges> hinges;
  std::vector<Solids> solids;
};

/// Moves each element's points as its forces would over the substep, but never past its rest shape.
void solve(const Task& task, const Quad* base, Quad* shift, float duration);

/// A point and a triangle, or two edges; and the distance below which they are near.
using Pairs = Batch<4, 1>;
enum class PairKind : uint8_t { PointAndFace, Edges };

struct alignas(32) Closeness {
  /// At the start: between their nearest places, the direction from the second to the first, and those
  /// places. They are the weights of the triangle's last two points, or of each edge's second point.
  std::array<float, batch_size> distance, x, y, z, s, t;
  /// How far apart they are along that direction at the end, where it is least. On their straight way there,
  /// they are never nearer than the lesser of this and the distance.
  std::array<float, batch_size> gap;
};

/// Without the shifts, it finds only the distances between the bases.
void measure(PairKind kind, std::span<const Pairs> pairs, const Quad* base, const Quad* from, const Quad* to,
             Closeness* results);

/// Points, edges or triangles, with their last point repeated up to three.
struct alignas(32) Boxes {
  std::array<std::array<float, batch_size>, 3> low, high;
  std::array<std::array<int32_t, batch_size>, 3> points;
  Span bounds;
  uint32_t size, new_lanes;
};

/// A byte for each of the first, with a bit for each of the second whose box meets its own, which shares no
/// point with it, and which is new unless the first is. The first are points or edges.
uint64_t meetings(const Boxes& first, const Boxes& second);

}  // namespace scree::matter
