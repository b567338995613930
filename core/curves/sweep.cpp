#include "core/curves/sweep.hpp"

#include <numbers>

#include "core/base/parallel.hpp"
#include "core/curves/frames.hpp"
#include "core/curves/regions.hpp"
#include "core/mesh/edges.hpp"

namespace scree {
namespace {

/// The most that a ring is stretched across a corner, which is at a turn of 151 degrees.
constexpr double miter_limit = 4;

/// The profile as one ring of the surface.
struct Section {
  struct Side {
    int32_t from, to, curve;
    float from_u, to_u;
  };

  explicit Section(const Component& profile) : view(profile), regions(view, Regions::Use::Caps) {
    const CurveLengths lengths(view);
    std::vector<int32_t> places(view.point_count());
    for_each_index(view.count(), [&](int32_t index) {
      Curve curve = view[index];
      const int way = regions.ways[index];
      for (; way != 0 && view.position(curve.last()) == view.position(curve.first); --curve.size)
        curve.closed = true;
      if (!(lengths.of(index) > 0)) return;
      for (int32_t point = curve.first; point < curve.end(); ++point) {
        places[point] = points.count();
        points.push_back(point);
      }
      for (int32_t point = curve.first; point < curve.first + curve.segment_count(); ++point) {
        const int32_t next = curve.next(point);
        const auto u = float(lengths.along(point) / lengths.of(index)),
                   next_u = next > point ? float(lengths.along(next) / lengths.of(index)) : 1;
        sides.push_back(way < 0 ? Side{places[next], places[point], index, 1 - next_u, 1 - u}
                                : Side{places[point], places[next], index, u, next_u});
      }
    });
    for (const int32_t point : regions.corner_points) cap_points.push_back(places[point]);
    find_cap_edges();
  }

  /// Those between the faces of a region with holes.
  void find_cap_edges() {
    List<IndexPair> pairs;
    for (const Side& side : sides) pairs.push_back(IndexPair::unordered(side.from, side.to));
    for (const int32_t* face = cap_points.data(); const int32_t count : regions.corner_counts) {
      for (int32_t i = 0; i < count; ++i)
        pairs.push_back(IndexPair::unordered(face[i], face[(i + 1) % count]));
      face += count;
    }
    const List<int32_t> firsts = first_equal(pairs, points.size());
    for (int32_t i = sides.count(); i < pairs.count(); ++i) {
      if (firsts[i] == i) cap_edges.push_back(pairs[i]);
    }
  }

  CurvesView view;
  Regions regions;
  /// The profile's points that are in the ring. All else counts places in the ring.
  List<int32_t> points, cap_points;
  List<Side> sides;
  List<IndexPair> cap_edges;
};

class Sweeper {
 public:
  Sweeper(const Component& paths, const Sweep& sweep)
      : paths_(paths), sweep_(sweep), view_(paths), lengths_(view_), section_(sweep.profile) {
    view_.require_finite();
    for_each_index(section_.sides.empty() ? 0 : view_.count(), [&](int32_t index) {
      if (lengths_.of(index) == 0) return;
      const Curve curve = view_[index];
      if (sweep.caps && !curve.closed && !section_.cap_points.empty()) capped_.push_back(rings_.count());
      for (int32_t point = curve.first; point < curve.end(); ++point)
        rings_.push_back({point, index, point < curve.last() || curve.closed ? band_count_++ : -1});
    });
  }

  Swept run() {
    allocate();
    const List<CurveFrame> frames = frames_of(view_, lengths_);
    parallel_for(rings_.size(), 1 + light_grain / (1 + section_.points.size()),
                 [&](size_t begin, size_t end) {
                   for (auto ring = static_cast<int32_t>(begin); ring < static_cast<int32_t>(end); ++ring) {
                     add_ring(ring, frames[rings_[ring].point]);
                     if (rings_[ring].band >= 0) add_band(ring);
                   }
                 });
    add_caps();
    add_attributes();
    return {std::move(mesh_), 2 * capped_.size() * section_.regions.corner_counts.size()};
  }

 private:
  struct Ring {
    int32_t point, curve;
    /// The number of the faces that lead to the next ring, or -1.
    int32_t band;
  };

  void allocate() {
    const double ring_size = section_.points.count(), sides = section_.sides.count(),
                 caps = 2.0 * capped_.count();
    const double points = rings_.count() * ring_size,
                 edges = rings_.count() * sides + band_count_ * ring_size + caps * section_.cap_edges.count(),
                 faces = band_count_ * sides + caps * section_.regions.corner_counts.count(),
                 corners = 4.0 * band_count_ * sides + caps * section_.cap_points.count();
    try {
      check_element_count(std::max({points, edges, corners}));
      require_memory(static_cast<size_t>(20 * points + 8 * edges + 12 * faces + 16 * corners));
    } catch (const Error& limit) {
      throw Error(fmt::format("{:.4g} faces do not fit: {}", faces, limit.what()),
                  "give the profile or the curves fewer points");
    }
    const auto make = [&](Domain domain, double size, std::string_view name, Type type) {
      if (mesh_[domain].size() == 0) mesh_[domain] = Attributes(static_cast<size_t>(size));
      mesh_[domain].set(name, Array(type, static_cast<size_t>(size)));
      return mesh_[domain].find(name);
    };
    const auto ints = [&](const Builtin& attribute, double size) {
      return make(attribute.domain, size, attribute.name, Type::Int)->edit_plane<int32_t>();
    };
    positions_ = make(Domain::Point, points, builtin::position.name, Type::Vector)->edit<Vector>();
    first_ends_ = ints(builtin::point1, edges);
    second_ends_ = ints(builtin::point2, edges);
    corner_counts_ = ints(builtin::corner_count, faces);
    corner_points_ = ints(builtin::corner_point, corners);
    uvs_ = make(Domain::Corner, corners, uv_attribute, Type::Vector)->edit<Vector>();
  }

  void add_edge(size_t edge, int32_t from, int32_t to) const {
    first_ends_[edge] = from;
    second_ends_[edge] = to;
  }

  void add_ring(int32_t ring, const CurveFrame& frame) const {
    const int32_t point = rings_[ring].point, first = ring * section_.points.count();
    const double scale = sweep_.scales.view<float>()[point], twist = sweep_.twists.view<float>()[point];
    if (!std::isfinite(scale) || !std::isfinite(twist))
      fail("the profile's size and twist must be finite, but are {} and {} on point {}", scale, twist, point);
    const double angle = twist * std::numbers::pi / 180, cosine = angle != 0 ? std::cos(angle) : 1,
                 sine = angle != 0 ? std::sin(angle) : 0;
    const Precise across = normalize(frame.bend - frame.tangent * dot(frame.bend, frame.tangent));
    const double stretch =
        1 / std::sqrt(std::max(1 - dot(frame.bend, frame.bend) / 4, 1 / (miter_limit * miter_limit))) - 1;
    const auto mitered = [&](Precise axis) {
      return (axis + across * (stretch * dot(axis, across))) * scale;
    };
    const Precise origin = view_.position(point), x = mitered(frame.side() * cosine + frame.up * sine),
                  y = mitered(frame.up * cosine - frame.side() * sine), z = frame.tangent * scale;
    for (int32_t i = 0; i < section_.points.count(); ++i) {
      const Vector p = section_.view.position(section_.points[i]);
      positions_.set(first + i, (origin + x * p.x + y * p.y + z * p.z).rounded());
    }
    for (size_t edge = ring * section_.sides.size(); const Section::Side& side : section_.sides)
      add_edge(edge++, first + side.from, first + side.to);
  }

  void add_band(int32_t ring) const {
    const auto [point, index, band] = rings_[ring];
    const int32_t next = view_[index].next(point), size = section_.points.count(), here = ring * size,
                  there = (ring + next - point) * size;
    const auto v = float(lengths_.along(point) / lengths_.of(index)),
               next_v = next > point ? float(lengths_.along(next) / lengths_.of(index)) : 1;
    const size_t first_edge = rings_.size() * section_.sides.size() + size_t(band) * size;
    for (int32_t i = 0; i < size; ++i) add_edge(first_edge + i, here + i, there + i);
    for (size_t face = band * section_.sides.size(); const Section::Side& side : section_.sides) {
      corner_counts_[face] = 4;
      size_t corner = 4 * face++;
      const auto add = [&](int32_t at, float u, float along) {
        corner_points_[corner] = at;
        uvs_.set(corner++, {u, along, 0});
      };
      add(here + side.from, side.from_u, v);
      add(here + side.to, side.to_u, v);
      add(there + side.to, side.to_u, next_v);
      add(there + side.from, side.from_u, next_v);
    }
  }

  void add_caps() const {
    const Array uvs = region_uvs(section_.view, section_.regions);
    size_t face = band_count_ * section_.sides.size(), corner = 4 * face,
           edge = rings_.size() * section_.sides.size() + band_count_ * section_.points.size();
    for_each_index(2 * capped_.size(), [&](int32_t cap) {
      const bool is_start = cap % 2 == 0;
      const int32_t start = capped_[cap / 2],
                    first = (is_start ? start : start + view_[rings_[start].curve].size - 1) *
                            section_.points.count();
      for (int32_t at = 0; const int32_t count : section_.regions.corner_counts) {
        corner_counts_[face++] = count;
        for (int32_t i = 0; i < count; ++i, ++corner) {
          const int32_t source = at + (is_start ? count - 1 - i : i);
          const Vector uv = uvs.view<Vector>()[source];
          corner_points_[corner] = first + section_.cap_points[source];
          uvs_.set(corner, {is_start ? 1 - uv.x : uv.x, uv.y, 0});
        }
        at += count;
      }
      for (const auto [from, to] : section_.cap_edges) add_edge(edge++, first + from, first + to);
    });
  }

  /// The paths' attributes win over the profile's.
  void add_attributes() {
    const auto carry = [&](const Attributes& source, Domain domain, const auto& list_origins) {
      if (std::ranges::none_of(
              source, [&](const auto& entry) { return belongs_on_surface(entry.name, mesh_[domain]); }))
        return;
      const List<int32_t> origins(mesh_[domain].size());
      list_origins(origins.data());
      add_to_surface(source, origins, mesh_[domain]);
    };
    const Regions& regions = section_.regions;
    carry(paths_.points(), Domain::Point, [&](int32_t* out) {
      for (const Ring& ring : rings_) out = std::fill_n(out, section_.points.size(), ring.point);
    });
    carry(sweep_.profile.points(), Domain::Point, [&](int32_t* out) {
      for (size_t i = 0; i < rings_.size(); ++i) out = std::ranges::copy(section_.points, out).out;
    });
    carry(paths_[Domain::Curve], Domain::Face, [&](int32_t* out) {
      for (const Ring& ring : rings_)
        out = std::fill_n(out, ring.band >= 0 ? section_.sides.size() : 0, ring.curve);
      for (const int32_t ring : capped_)
        out = std::fill_n(out, 2 * regions.outlines.size(), rings_[ring].curve);
    });
    carry(sweep_.profile[Domain::Curve], Domain::Face, [&](int32_t* out) {
      for (int32_t band = 0; band < band_count_; ++band)
        out = std::ranges::transform(section_.sides, out, &Section::Side::curve).out;
      for (size_t cap = 0; cap < 2 * capped_.size(); ++cap)
        out = std::ranges::copy(regions.outlines, out).out;
    });
  }

  const Component& paths_;
  const Sweep& sweep_;
  CurvesView view_;
  CurveLengths lengths_;
  Section section_;
  List<Ring> rings_;
  /// The first ring of each curve that gets caps.
  List<int32_t> capped_;
  int32_t band_count_ = 0;

  Component mesh_{ComponentKind::Mesh};
  EditView<Vector> positions_{nullptr, 0}, uvs_{nullptr, 0};
  int32_t *first_ends_ = nullptr, *second_ends_ = nullptr, *corner_counts_ = nullptr,
          *corner_points_ = nullptr;
};

}  // namespace

Swept sweep_curves(const Component& paths, const Sweep& sweep) { return Sweeper(paths, sweep).run(); }

}  // namespace scree
