#include "core/mesh/topology.hpp"

#include <numeric>

#include "core/base/execution.hpp"
#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {
namespace {

/// The addresses by which Buffer::derived knows the tables.
constexpr struct {
  char face_starts, corner_faces, corner_edges, point_edges;
} tables{};

Array read_if_any(const Component& component, const Builtin& attribute) {
  const Attributes& elements = component[attribute.domain];
  return elements.size() > 0 ? read(elements, attribute) : Array();
}

Indices derive(const Array& source, const char& table, uint64_t key, size_t size,
               FunctionRef<void(int32_t* out)> fill) {
  const auto make = [&] {
    const Scratch<int32_t> indices(size);
    fill(indices.data());
    return indices.buffer();
  };
  return {source.buffer().derived(&table, key, make), size};
}

}  // namespace

Topology::Topology(const Component& component)
    : point_count_(component.points().size()),
      counts_(read_if_any(component, builtin::corner_count)),
      corner_points_(read_if_any(component, builtin::corner_point)),
      first_ends_(read_if_any(component, builtin::point1)),
      second_ends_(read_if_any(component, builtin::point2)),
      starts_(derive(counts_, tables.face_starts, 0, counts_.size() + 1, [&](int32_t* out) {
        out[0] = 0;
        std::partial_sum(counts_.ints().begin(), counts_.ints().end(), out + 1);
      })) {}

void Topology::poll() { check_canceled(); }

Indices Topology::corner_faces() const {
  return derive(counts_, tables.corner_faces, 0, starts_[face_count()], [&](int32_t* out) {
    for (int32_t face = 0; face < face_count(); ++face)
      std::fill(out + starts_[face], out + starts_[face + 1], face);
  });
}

Adjacency Topology::point_edges() const {
  const auto for_each_end = [&](const auto& visit) {
    check_canceled();
    for (int32_t edge = 0; edge < static_cast<int32_t>(first_ends_.size()); ++edge) {
      for (const int32_t point : {first_ends_.ints()[edge], second_ends_.ints()[edge]}) {
        if (point >= 0) visit(point, edge);
      }
    }
  };
  const auto make = [&] {
    return Adjacency::collect(point_count_, 2 * first_ends_.size(), for_each_end).buffer_;
  };
  const uint64_t key = hash_combine(second_ends_.version(), point_count_);
  return {first_ends_.buffer().derived(&tables.point_edges, key, make), point_count_};
}

Indices Topology::corner_edges() const {
  const uint64_t key =
      hash_combine(hash_combine(counts_.version(), first_ends_.version()), second_ends_.version());
  return derive(corner_points_, tables.corner_edges, key, corner_points_.size(), [&](int32_t* out) {
    const Adjacency edges = point_edges();
    parallel_for(face_count(), 1024, [&](size_t begin, size_t end) {
      for (size_t face = begin; face < end; ++face) {
        for (int32_t c = starts_[face]; c < starts_[face + 1]; ++c) {
          const int32_t a = corner_points()[c], b = corner_points()[next(face, c)];
          const auto fewer = edges.of(a).size() < edges.of(b).size() ? edges.of(a) : edges.of(b);
          const auto found = std::ranges::find_if(fewer, [&](int32_t edge) {
            return std::minmax(first_ends_.ints()[edge], second_ends_.ints()[edge]) == std::minmax(a, b);
          });
          out[c] = found != fewer.end() ? *found : -1;
        }
      }
    });
  });
}

}  // namespace scree
