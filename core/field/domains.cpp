#include "core/field/domains.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/geometry/normals.hpp"

namespace scree::field {
namespace {

/// For each element of one domain, the elements of another that it touches.
struct Touching {
  std::span<const int32_t> of(size_t i) const { return {&elements[starts[i]], starts[i + 1] - starts[i]}; }

  Scratch<size_t> starts;
  Scratch<int32_t> elements;
};

/// `for_each(visit)` calls visit(element, touched) for every such pair.
template <class ForEach>
Touching collect(size_t size, const ForEach& for_each) {
  Touching touching{Scratch<size_t>(size + 2)};
  size_t* starts = touching.starts.data();
  std::fill_n(starts, size + 2, 0);
  for_each([&](int32_t element, int32_t) { ++starts[element + 2]; });
  std::partial_sum(starts, starts + size + 2, starts);
  check_canceled();
  touching.elements = Scratch<int32_t>(starts[size + 1]);
  for_each([&](int32_t element, int32_t touched) { touching.elements[starts[element + 1]++] = touched; });
  return touching;
}

Touching edges_at_points(const Component& component) {
  const std::array ends{read(component.edges(), builtin::point1), read(component.edges(), builtin::point2)};
  return collect(component.points().size(), [&](const auto& visit) {
    for (int32_t edge = 0; edge < static_cast<int32_t>(component.edges().size()); ++edge) {
      for (const Array& end : ends) {
        if (end.ints()[edge] >= 0) visit(end.ints()[edge], edge);
      }
    }
  });
}

/// The edge from each corner to the next, or -1.
Scratch<int32_t> corner_edges(const Component& mesh, const std::vector<int32_t>& starts,
                              std::span<const int32_t> points) {
  const Touching edges = edges_at_points(mesh);
  const Array first = read(mesh.edges(), builtin::point1), second = read(mesh.edges(), builtin::point2);
  Scratch<int32_t> result(points.size());
  parallel_for(starts.size() - 1, 1024, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      for (int32_t c = starts[face]; c < starts[face + 1]; ++c) {
        const int32_t a = points[c], b = points[c + 1 < starts[face + 1] ? c + 1 : starts[face]];
        const auto fewer = edges.of(a).size() < edges.of(b).size() ? edges.of(a) : edges.of(b);
        const auto found = std::find_if(fewer.begin(), fewer.end(), [&](int32_t edge) {
          return std::minmax(first.ints()[edge], second.ints()[edge]) == std::minmax(a, b);
        });
        result[c] = found != fewer.end() ? *found : -1;
      }
    }
  });
  return result;
}

Touching touching_by_corners(const Component& mesh, Domain from, Domain to) {
  const std::vector<int32_t> starts = face_starts(mesh);
  const Array points = read(mesh[Domain::Corner], builtin::corner_point);
  const bool has_edges = from == Domain::Edge || to == Domain::Edge;
  const bool has_corners = from == Domain::Corner || to == Domain::Corner;
  const Scratch<int32_t> edges = has_edges ? corner_edges(mesh, starts, points.ints()) : Scratch<int32_t>();
  return collect(mesh[to].size(), [&](const auto& visit) {
    const auto meet = [&](std::array<int32_t, 4> by_domain) {
      visit(by_domain[static_cast<size_t>(to)], by_domain[static_cast<size_t>(from)]);
    };
    for (int32_t face = 0; face + 1 < static_cast<int32_t>(starts.size()); ++face) {
      for (int32_t c = starts[face]; c < starts[face + 1]; ++c) {
        const int32_t edge = has_edges ? edges[c] : 0;
        if (edge < 0) continue;
        meet({points.ints()[c], edge, face, c});
        if (has_edges && has_corners) meet({0, edge, face, c + 1 < starts[face + 1] ? c + 1 : starts[face]});
      }
    }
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
  const Touching touching = std::max(from, to) == Domain::Edge ? edges_at_points(component)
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
