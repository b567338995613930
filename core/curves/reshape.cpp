#include "core/curves/reshape.hpp"

#include <numbers>

#include "core/base/cancel_poll.hpp"
#include "core/base/error.hpp"
#include "core/curves/lengths.hpp"
#include "core/mesh/shading.hpp"

namespace scree {
namespace {

class Builder {
 public:
  explicit Builder(const CurvesView& curves) : curves_(curves) { curves.require_finite(); }

  /// `size_of(index, curve)` is the most points that `add_points(index, curve)` adds. `way_out` is the hint
  /// if they do not fit.
  template <class SizeOf, class AddPoints>
  CurveEdit build(const Array* selected, const char* way_out, SizeOf size_of, AddPoints add_points) {
    const auto is_selected = [&](int32_t i) { return selected == nullptr || selected->view<bool>()[i]; };
    double total = 0;
    for (int32_t i = 0; i < curves_.count(); ++i) {
      poll_();
      total += is_selected(i) ? size_of(i, curves_[i]) : curves_[i].size;
    }
    try {
      constexpr size_t bytes_per_point = 64;
      check_element_count(2 * total);
      require_memory(static_cast<size_t>(total) * bytes_per_point);
    } catch (const Error& limit) {
      throw Error(fmt::format("{:.4g} points do not fit: {}", total, limit.what()), way_out);
    }
    edit_.positions.reserve(static_cast<size_t>(total));
    for (int32_t i = 0; i < curves_.count(); ++i) {
      const int32_t before = edit_.positions.count();
      // A curve that has too few points to be closed does not become so by getting more.
      if (is_selected(i) && curves_[i].size < 3) open(i);
      is_selected(i) ? add_points(i, curves_[i]) : copy(curves_[i]);
      edit_.counts.push_back(edit_.positions.count() - before);
    }
    return std::move(edit_);
  }

  void copy(int32_t point) { add({point, point, 0}); }
  void copy(const Curve& curve) {
    for (int32_t point = curve.first; point < curve.end(); ++point) copy(point);
  }
  void add(Spot spot) { add(spot, position_at(curves_, spot)); }
  /// With the values at a spot, but elsewhere.
  void add(Spot spot, Vector position) {
    poll_();
    if (spot.share > 0 && spot.share < 1) {
      edit_.points.add_between(spot.from, spot.to, float(spot.share));
    } else {
      edit_.points.add(spot.share > 0 ? spot.to : spot.from);
    }
    edit_.positions.push_back(position);
  }
  void open(int32_t curve) { edit_.opened.push_back(curve); }

 private:
  const CurvesView& curves_;
  CurveEdit edit_;
  CancelPoll poll_;
};

int32_t count_at(const Array& counts, int32_t element, const char* noun) {
  const int32_t count = counts.ints()[element];
  if (count < 1) fail("the count must be at least 1, but is {} on {} {}", count, noun, element);
  return count;
}

/// The cubic from one point of a curve to the next. Its knots lie the root of each distance apart.
class Span {
 public:
  Span(const CurvesView& curves, const Curve& curve, int32_t point)
      : start_(curves.position(point)), step_(curves.step(curve, point)) {
    const int32_t next = curve.next(point);
    const double own = std::sqrt(length(step_));
    // Beyond an end, or a point that is there twice, the curve is taken to go straight on.
    const auto slope = [&](Precise other, bool is_end) {
      const double knot = std::sqrt(length(other));
      if (is_end || knot == 0 || own == 0) return step_;
      return other * (own / knot) - (other + step_) * (own / (knot + own)) + step_;
    };
    leaving_ = slope(curves.step(curve, curve.previous(point)), curve.is_end(point));
    arriving_ = slope(curves.step(curve, next), curve.is_end(next));
  }

  Vector at(double t) const {
    const double rest = 1 - t;
    return (start_ + step_ * (t * t * (3 - 2 * t)) + leaving_ * (t * rest * rest) -
            arriving_ * (t * t * rest))
        .rounded();
  }

 private:
  Precise start_, step_, leaving_, arriving_;
};

/// The turn at a point, and how far from it an arc would leave each segment.
struct Corner {
  Corner(const CurvesView& curves, const Curve& curve, int32_t point, float radius) {
    if (!(radius >= 0)) fail("the radius must not be negative, but is {} on point {}", radius, point);
    if (curve.is_end(point)) return;
    in = curves.step(curve, curve.previous(point));
    out = curves.step(curve, point);
    angle = std::atan2(length(cross(in, out)), dot(in, out));
    constexpr double least_angle = 1e-4;
    if (angle > least_angle && angle < std::numbers::pi - least_angle)
      reach = std::min({radius * std::tan(angle / 2), length(in), length(out)});
  }

  Precise in, out;
  double angle = 0, reach = 0;
};

}  // namespace

void apply(const CurveEdit& edit, Component& curves) {
  Component made(ComponentKind::Curves, edit.positions.size());
  Array positions(Type::Vector, edit.positions.size());
  const EditView<Vector> out = positions.edit<Vector>();
  for (size_t i = 0; i < positions.size(); ++i) out.set(i, edit.positions[i]);
  made.points().set(builtin::position.name, std::move(positions));
  ElementMap map;
  map[Domain::Point] = edit.points.origins();
  propagate(curves, map, &made);
  restore_unit_normals(curves);
  Attributes& each = curves[Domain::Curve];
  std::ranges::copy(edit.counts, each.find(builtin::point_count.name)->edit_plane<int32_t>());
  Array* closed = each.find(closed_attribute);
  if (closed == nullptr || has_float_planes(closed->type()) || !is_plain(closed->type())) return;
  for (const int32_t curve : edit.opened) closed->edit_plane()[curve] = 0;
}

CurveEdit resample_curves(const CurvesView& curves, const Array& steps, const Array& selected) {
  Builder builder(curves);
  const CurveLengths lengths(curves);
  const bool by_count = steps.type() == Type::Int;
  const auto size_of = [&](int32_t i, const Curve& curve) -> double {
    if (by_count) return count_at(steps, i, "curve");
    const float spacing = steps.view<float>()[i];
    if (!(spacing > 0)) fail("the spacing must be above 0, but is {} on curve {}", spacing, i);
    if (lengths.of(i) == 0) return 1;
    // A spacing that goes into the length evenly, but for rounding, adds no step.
    const double exact = lengths.of(i) / spacing,
                 far = length(Precise(curves.position(curve.first))) / spacing;
    const double segments = std::max(1.0, std::ceil(exact - std::min(float_grain * (4 * exact + far), 0.01)));
    return curve.closed ? std::max(segments, 3.0) : segments + 1;
  };
  return builder.build(&selected, by_count ? "lower `count`" : "raise `spacing`", size_of,
                       [&](int32_t i, const Curve& curve) {
                         const auto size = static_cast<int32_t>(size_of(i, curve));
                         const int32_t segments = curve.closed ? size : size - 1;
                         builder.copy(curve.first);
                         for (int32_t step = 1; step < segments; ++step)
                           builder.add(lengths.spot_at(i, curve, lengths.of(i) * step / segments));
                         if (!curve.closed && size > 1) builder.copy(curve.last());
                       });
}

CurveEdit interpolate_curves(const CurvesView& curves, const Array& counts, const Array& selected) {
  Builder builder(curves);
  return builder.build(
      &selected, "lower `count`",
      [&](int32_t i, const Curve& curve) {
        return double(count_at(counts, i, "curve")) * curve.segment_count() + 1;
      },
      [&](int32_t i, const Curve& curve) {
        const int32_t count = counts.ints()[i];
        for (int32_t point = curve.first; point < curve.first + curve.segment_count(); ++point) {
          builder.copy(point);
          const Span span(curves, curve, point);
          for (int32_t step = 1; step < count; ++step) {
            const double t = double(step) / count;
            builder.add({point, curve.next(point), t}, span.at(t));
          }
        }
        if (!curve.closed) builder.copy(curve.last());
      });
}

CurveEdit trim_curves(const CurvesView& curves, const Array& starts, const Array& ends,
                      const Array& selected) {
  Builder builder(curves);
  const CurveLengths lengths(curves);
  const auto add_points = [&](int32_t i, const Curve& curve) {
    double start = starts.view<float>()[i], end = ends.view<float>()[i];
    if (!std::isfinite(start) || !std::isfinite(end))
      fail("'start' and 'end' must be finite, but are {} and {} on curve {}", start, end, i);
    if (curve.closed ? end - start >= 1 - float_grain * std::max(1.0, std::abs(end)) : start <= 0 && end >= 1)
      return builder.copy(curve);
    if (curve.closed) {
      builder.open(i);
      const double share = end - start - std::floor(end - start);
      start -= std::floor(start);
      end = start + share;
    } else {
      start = std::clamp(start, 0.0, 1.0);
      end = std::clamp(end, start, 1.0);
    }
    // A point that a cut misses only by rounding is not kept beside it.
    const double total = lengths.of(i), from = start * total, to = end * total, grain = total * 0x1p-24;
    builder.add(lengths.spot_at(i, curve, from));
    for (int round = 0; round < (curve.closed ? 2 : 1); ++round) {
      for (int32_t point = curve.first; point < curve.end(); ++point) {
        const double along = lengths.along(point) + round * total;
        if (along > from + grain && along < to - grain) builder.copy(point);
      }
    }
    if (to > from) builder.add(lengths.spot_at(i, curve, to > total ? to - total : to));
  };
  return builder.build(
      &selected, "trim fewer curves at once", [](int32_t, const Curve& curve) { return curve.size + 2.0; },
      add_points);
}

CurveEdit fillet_curves(const CurvesView& curves, const Array& radii, const Array& counts) {
  Builder builder(curves);
  const auto corner_at = [&](const Curve& curve, int32_t point) {
    return Corner(curves, curve, point, radii.view<float>()[point]);
  };
  const auto reach_at = [&](const Curve& curve, int32_t point) {
    const Corner corner = corner_at(curve, point);
    if (corner.reach == 0) return 0.0;
    const double before = corner_at(curve, curve.previous(point)).reach,
                 after = corner_at(curve, curve.next(point)).reach;
    return corner.reach * std::min({1.0, length(corner.in) / (corner.reach + before),
                                    length(corner.out) / (corner.reach + after)});
  };
  const auto size_of = [&](int32_t, const Curve& curve) {
    double size = curve.size;
    for (int32_t point = curve.first; point < curve.end(); ++point)
      size += corner_at(curve, point).reach > 0 ? count_at(counts, point, "point") : 0;
    return size;
  };
  const auto add_arc = [&](const Curve& curve, int32_t point, double reach) {
    const Corner corner = corner_at(curve, point);
    const int32_t previous = curve.previous(point), next = curve.next(point), count = counts.ints()[point];
    const double before = length(corner.in), after = length(corner.out),
                 radius = reach / std::tan(corner.angle / 2);
    const Precise ahead = normalize(corner.in),
                  inwards = normalize(corner.out - ahead * dot(corner.out, ahead)),
                  start = Precise(curves.position(point)) - ahead * reach;
    // Where an arc reaches the next point or arc, the point there is not made twice.
    const double reach_next = reach_at(curve, next), nearly = 1 - 4 * float_grain;
    const bool meets_previous = reach >= before * nearly, meets_next = reach + reach_next >= after * nearly;
    for (int32_t step = meets_previous ? 1 : 0; step < count + (meets_next ? 0 : 1); ++step) {
      const double t = double(step) / count, angle = corner.angle * t, offset = reach * (2 * t - 1);
      builder.add(offset < 0 ? Spot{previous, point, 1 + offset / before} : Spot{point, next, offset / after},
                  (start + ahead * (radius * std::sin(angle)) + inwards * (radius * (1 - std::cos(angle))))
                      .rounded());
    }
  };
  return builder.build(nullptr, "lower `count`", size_of, [&](int32_t, const Curve& curve) {
    for (int32_t point = curve.first; point < curve.end(); ++point) {
      const double reach = reach_at(curve, point);
      reach > 0 ? add_arc(curve, point, reach) : builder.copy(point);
    }
  });
}

List<int32_t> points_apart(const CurvesView& curves, const Array& selected, float distance) {
  const auto joins = [&](int32_t point, int32_t other) {
    return selected.view<bool>()[point] && selected.view<bool>()[other] &&
           length(Precise(curves.position(point)) - curves.position(other)) <= distance;
  };
  List<int32_t> kept;
  CancelPoll poll;
  for (int32_t i = 0; i < curves.count(); ++i) {
    const Curve curve = curves[i];
    for (int32_t point = curve.first; point < curve.end(); ++point) {
      poll();
      if (point == curve.first || !joins(point, kept.back())) kept.push_back(point);
    }
    while (curve.closed && kept.back() > curve.first && joins(kept.back(), curve.first)) kept.pop_back();
  }
  return kept;
}

}  // namespace scree
