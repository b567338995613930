#include "core/mesh/merge.hpp"

#include <bit>
#include <numeric>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/mesh/loops.hpp"
#include "core/mesh/measure.hpp"
#include "core/mesh/new_faces.hpp"
#include "core/mesh/precise.hpp"

namespace scree {
namespace {

/// A hash grid of the points that stay. Those are the distance apart, so small cells hold few of them
/// however many points lie at one place.
class Survivors {
 public:
  /// The cell is at least four times the distance, so a search meets at most two along each axis.
  Survivors(size_t count, double distance, double cell)
      : distance_(distance), scale_(1 / cell), heads_(std::bit_ceil(count + run), -1) {
    entries_.reserve(count);
  }

  /// The first survivor in reach, or else the point itself, which becomes one.
  int32_t place(int32_t point, Vector position) {
    const Precise p = position;
    const double reach = distance_ * 1.001;
    const Cell low = cell_of(p - Precise(reach, reach, reach)),
               high = cell_of(p + Precise(reach, reach, reach));
    int32_t first = point;
    const auto search = [&](size_t slot) {
      for (int32_t at = heads_[slot]; at >= 0; at = entries_[at].next, ++steps) {
        const Precise gap = p - Precise(entries_[at].position);
        if (dot(gap, gap) <= distance_ * distance_) first = std::min(first, entries_[at].point);
      }
    };
    const size_t low_slot = slot_of(low);
    search(low_slot);
    for (unsigned ways = low == high ? 0 : 7; ways > 0; --ways) {
      Cell cell = low;
      bool is_new = true;
      for (unsigned axis = 0; axis < 3; ++axis) {
        if ((ways >> axis & 1U) == 0) continue;
        cell[axis] = high[axis];
        is_new = is_new && low[axis] != high[axis];
      }
      if (is_new) search(slot_of(cell));
    }
    if (first != point) return first;
    int32_t& head = heads_[low == high ? low_slot : slot_of(cell_of(p))];
    entries_.push_back({position, point, std::exchange(head, entries_.count())});
    return point;
  }

  void prefetch(Vector position) const { __builtin_prefetch(&heads_[slot_of(cell_of(position))]); }

  size_t steps = 0;

 private:
  using Cell = std::array<uint64_t, 3>;
  struct Entry {
    Vector position;
    int32_t point, next;
  };
  /// This many cells in a row along X lie side by side in memory.
  static constexpr uint64_t run = 16;

  Cell cell_of(Precise p) const {
    const auto along = [&](double x) {
      // The shift keeps round numbers off the cells' walls. Adding 1.5 * 2^52 rounds to a whole number.
      // Where cells are narrower than floats can tell, each float has its own.
      const double scaled = x * scale_ + 0.1180339887;
      return std::bit_cast<uint64_t>(std::abs(scaled) < 0x1p50 ? scaled + 0x1.8p52 : double(float(x)));
    };
    return {along(p.x), along(p.y), along(p.z)};
  }
  size_t slot_of(const Cell& cell) const {
    const uint64_t row = mix_bits(cell[1] ^ std::rotl(cell[2], 31) * 0x9E3779B97F4A7C15ULL);
    return (mix_bits(row + cell[0] / run) + cell[0] % run) & (heads_.size() - 1);
  }

  double distance_, scale_;
  List<int32_t> heads_;
  List<Entry> entries_;
};

/// The width of a cell that holds a point or so, if they are spread evenly over a surface.
double typical_spacing(View<Vector> positions, size_t count) {
  double reach = 0;
  for (size_t i = 0; i < count; i += 1 + count / 256) {
    const double gap = length(Precise(positions[i]) - Precise(positions[0]));
    if (std::isfinite(gap)) reach = std::max(reach, gap);
  }
  return reach / std::sqrt(double(count) + 1);
}

NewFaces merged_faces(const PlainMesh& mesh, std::span<const int32_t> new_index) {
  NewFaces faces;
  faces.reserve(mesh.face_count(), mesh.corner_count());
  List<int32_t> ring;
  for_each_index(mesh.face_count(), [&](int32_t face) {
    const auto old = mesh.points_of(face);
    const int32_t start = mesh.face_starts[face];
    ring.resize(old.size());
    std::ranges::transform(old, ring.begin(), [&](int32_t point) { return new_index[point]; });
    // A face that touched itself before does so on purpose, to go round a hole.
    if (!has_repeats(ring) || (old.size() >= 8 && has_repeats(old))) {
      for (int32_t i = 0; i < ring.count(); ++i) faces.add_corner(ring[i], start + i);
      return faces.end_face(face);
    }
    for_each_simple_loop(ring, [&](std::span<const int32_t> places) {
      for (const int32_t i : places) faces.add_corner(ring[i], start + i);
      faces.end_face(face);
    });
  });
  return faces;
}

/// The faces without those that repeat an earlier one, or nothing if there are none such.
std::optional<NewFaces> without_doubles(const NewFaces& faces, size_t point_count) {
  const List<int32_t> starts(faces.corner_counts.size() + 1);
  starts[0] = 0;
  std::partial_sum(faces.corner_counts.begin(), faces.corner_counts.end(), starts.begin() + 1);
  const auto ring_of = [&](size_t face) {
    return std::span(faces.corner_points).subspan(starts[face], faces.corner_counts[face]);
  };
  const List<IndexPair> keys(faces.corner_counts.size());
  parallel_for(keys.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t face = begin; face < end; ++face) {
      const auto ring = ring_of(face);
      uint64_t sum = 0;
      for (int32_t previous = ring.back(); const int32_t point : ring)
        sum += hash_combine(std::exchange(previous, point), point);
      keys[face] = {std::ranges::min(ring), static_cast<int32_t>(sum)};
    }
  });
  const List<int32_t> firsts = first_equal(keys, point_count);
  const auto is_double = [&](int32_t face) {
    if (firsts[face] == face) return false;
    const auto a = ring_of(face), b = ring_of(firsts[face]);
    const size_t shift = std::ranges::find(b, a[0]) - b.begin();
    for (size_t i = 0; i < a.size(); ++i) {
      if (a[i] != b[(i + shift) % b.size()]) return false;
    }
    return a.size() == b.size();
  };
  int32_t first_double = 0;
  while (first_double < firsts.count() && !is_double(first_double)) ++first_double;
  if (first_double == firsts.count()) return std::nullopt;
  NewFaces single;
  for_each_index(firsts.size(), [&](int32_t face) {
    if (is_double(face)) return;
    for (int32_t c = starts[face]; c < starts[face + 1]; ++c)
      single.add_corner(faces.corner_points[c], faces.corner_sources[c]);
    single.end_face(faces.face_sources[face]);
  });
  return single;
}

}  // namespace

List<int32_t> merge_targets(View<Vector> positions, const Array& selected, float distance) {
  const size_t count = selected.size();
  List<int32_t> targets(count);
  const auto search = [&](double cell, size_t most_steps) {
    Survivors survivors(count, distance, cell);
    for (int32_t point = 0; point < targets.count(); ++point) {
      if (point % 16384 == 0) check_canceled();
      if (size_t(point) + 12 < count) survivors.prefetch(positions[point + 12]);
      const bool takes_part = selected.ints()[point] != 0 && is_finite(positions[point]);
      targets[point] = takes_part ? survivors.place(point, positions[point]) : point;
      if (survivors.steps > most_steps) return false;
    }
    return true;
  };
  // Wide cells are quicker, as few searches reach into a second one, unless the points crowd into some of
  // them.
  const double narrow = std::max(4.0 * distance, 1e-45), wide = typical_spacing(positions, count);
  if (wide <= narrow || !search(wide, 16 * count)) search(narrow, SIZE_MAX);
  return targets;
}

MeshEdit merge_points(const PlainMesh& mesh, std::span<const int32_t> targets) {
  MeshEdit edit;
  Sources& points = edit[Domain::Point].emplace(Sources{.distinct = true});
  points.indices.reserve(targets.size());
  const List<int32_t> new_index(targets.size());
  for_each_index(targets.size(), [&](int32_t point) {
    new_index[point] = targets[point] == point ? points.indices.count() : new_index[targets[point]];
    if (targets[point] == point) points.indices.push_back(point);
  });
  const size_t point_count = points.indices.size();
  if (mesh.edge_count() > 0) {
    EdgeList edges(mesh.edge_count());
    for_each_index(mesh.edge_count(), [&](int32_t edge) {
      edges.add(new_index[mesh.first_ends[edge]], new_index[mesh.second_ends[edge]], edge);
    });
    edges.finish(point_count, edit);
  }
  if (mesh.face_count() == 0) return edit;

  NewFaces faces = merged_faces(mesh, new_index);
  const auto closed = [&](const NewFaces& some) {
    return is_closed(point_count, some.corner_counts, some.corner_points);
  };
  if (std::optional<NewFaces> single = without_doubles(faces, point_count)) {
    if (closed(*single) || !closed(faces)) faces = std::move(*single);
  }
  std::move(faces).put_in(edit);
  return edit;
}

}  // namespace scree
