#include "core/field/run/domains.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"
#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/normals.hpp"
#include "core/mesh/topology.hpp"

namespace scree::field {
namespace {

Adjacency touching_by_corners(const Component& mesh, Domain from, Domain to) {
  const Topology topology(mesh);
  const bool has_edges = from == Domain::Edge || to == Domain::Edge;
  const bool both_ends = has_edges && (from == Domain::Corner || to == Domain::Corner);
  const Indices edges = has_edges ? topology.corner_edges() : Indices({}, 0);
  const auto points = topology.corner_points();
  return Adjacency::collect(mesh[to].size(), (both_ends ? 2 : 1) * points.size(), [&](const auto& visit) {
    const auto meet = [&](std::array<int32_t, all_domains.size()> by_domain) {
      visit(by_domain[static_cast<size_t>(to)], by_domain[static_cast<size_t>(from)]);
    };
    topology.for_each_side([&](int32_t face, int32_t corner, int32_t next) {
      const int32_t edge = has_edges ? edges[corner] : 0;
      if (edge < 0) return;
      meet({points[corner], edge, face, corner});
      if (both_ends) meet({0, edge, face, next});
    });
  });
}

/// A rotation and its negative are the same, so each is taken on the side of the first.
Rotation mean_rotation(View<Rotation> rotations, std::span<const int32_t> elements) {
  const Rotation first = rotations[elements[0]];
  Rotation sum{0, 0, 0, 0};
  for (const int32_t element : elements) {
    const Rotation q = rotations[element];
    const float side = q.x * first.x + q.y * first.y + q.z * first.z + q.w * first.w < 0 ? -1 : 1;
    sum = {sum.x + side * q.x, sum.y + side * q.y, sum.z + side * q.z, sum.w + side * q.w};
  }
  return normalize(sum);
}

Words mean(const Array& values, std::span<const int32_t> elements, bool needs_all) {
  const Type type = values.type();
  if (elements.empty()) return zero_of(type);
  if (elements.size() == 1 || !is_plain(type)) return values.words(elements[0]);
  if (type == Type::Rotation) return to_words(mean_rotation(values.view<Rotation>(), elements));
  Words result{};
  for (int p = 0; p < plane_count(type); ++p) {
    double sum = 0;
    for (const int32_t element : elements) {
      sum += has_float_planes(type) ? double{values.plane<float>(p)[element]} : values.ints()[element];
    }
    const double average = sum / static_cast<double>(elements.size());
    result[p] = type == Type::Bool  ? static_cast<Word>(needs_all ? average == 1 : average > 0)
                : type == Type::Int ? static_cast<Word>(std::llround(average))
                                    : std::bit_cast<Word>(static_cast<float>(average));
  }
  return result;
}

template <class ValueAt>
Array fill(const Array& like, size_t size, const ValueAt& value_at) {
  Array result(like.type(), size);
  result.share_table(like);
  Word* out = result.edit_plane();
  parallel_for(size, light_grain / 4, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Words words = value_at(i);
      for (int p = 0; p < plane_count(like.type()); ++p) out[p * result.stride() + i] = words[p];
    }
  });
  return result;
}

}  // namespace

Array interpolate(const Component& component, const Array& values, Domain from, Domain to) {
  if (from == to) return values;
  // Edges and corners name their points, so these two need no search.
  if (from == Domain::Point && to == Domain::Corner) {
    return gather(values, read(component[to], builtin::corner_point).ints());
  }
  if (from == Domain::Point && to == Domain::Edge) {
    const Array first = read(component[to], builtin::point1), second = read(component[to], builtin::point2);
    return fill(values, first.size(), [&](size_t i) {
      const std::array ends{first.ints()[i], second.ints()[i]};
      return mean(values, {ends.data() + (ends[0] < 0 ? 1 : 0), ends.data() + (ends[1] < 0 ? 1 : 2)}, true);
    });
  }
  if (from == Domain::Curve) return gather(values, point_curves(component).ints());
  if (to == Domain::Curve) {
    const CurvesView curves(component);
    const Array points = Array::counting(values.size());
    return fill(values, curves.count(), [&](size_t i) {
      return mean(values, points.ints().subspan(curves[i].first, curves[i].size), true);
    });
  }
  const Adjacency touching = from == Domain::Edge && to == Domain::Point
                                 ? Topology(component).point_edges()
                                 : touching_by_corners(component, from, to);
  const bool needs_all = to == Domain::Face || (to == Domain::Edge && from != Domain::Face);
  return fill(values, component[to].size(),
              [&](size_t i) { return mean(values, touching.of(i), needs_all); });
}

Array surface_normals(const Component& mesh, Domain domain) {
  if (domain == Domain::Point) return smooth_normals(mesh);
  Array normals = interpolate(mesh, face_area_vectors(mesh), Domain::Face, domain);
  const EditView<Vector> view = normals.edit<Vector>();
  parallel_for(normals.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) view.set(i, normalize(view[i]));
  });
  return normals;
}

}  // namespace scree::field
