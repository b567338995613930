#include "core/curves/frames.hpp"

#include "core/geometry/eigen.hpp"

namespace scree {
namespace {

bool is_zero(Precise v) { return v.x == 0 && v.y == 0 && v.z == 0; }

/// `up` after the least turn that takes one direction to the other. Going straight back turns about `up`.
Precise carried(Precise up, Precise from, Precise to) {
  const Precise middle = from + to;
  if (dot(middle, middle) > 1e-12) up = up - middle * (2 * dot(up, middle) / dot(middle, middle));
  return normalize(up - to * dot(up, to));
}

Precise upright(Precise direction) {
  const Precise toward = std::abs(direction.z) < 1 - 1e-12 ? Precise(0, 0, 1) : Precise(-direction.z, 0, 0);
  return normalize(toward - direction * dot(toward, direction));
}

void frame_curve(const CurvesView& curves, const CurveLengths& lengths, int32_t index, CurveFrame* frames) {
  const Curve curve = curves[index];
  const auto direction_at = [&](double distance) {
    const Spot spot = lengths.spot_at(index, curve, distance);
    return normalize(Precise(curves.position(spot.to)) - curves.position(spot.from));
  };
  const Precise start = direction_at(0);
  if (is_zero(start)) {
    std::fill_n(frames + curve.first, curve.size, CurveFrame{.up = {0, 0, 1}});
    return;
  }
  const Precise end = direction_at(lengths.of(index));
  Precise in = curve.closed && !is_zero(end) ? end : start;
  const Precise first_up = carried(upright(start), start, in);
  Precise up = first_up;
  // Points at one place share a frame.
  for (int32_t point = curve.first; point < curve.end();) {
    int32_t last = point;
    while (last < curve.last() && curves.position(last + 1) == curves.position(point)) ++last;
    Precise out = curve.closed || last < curve.last() ? normalize(curves.step(curve, last)) : in;
    const bool is_back_at_start = curve.closed && last == curve.last() && is_zero(out);
    if (is_zero(out)) out = is_back_at_start ? start : in;
    const Precise middle = in + out, tangent = dot(middle, middle) > 1e-12 ? normalize(middle) : in;
    std::fill(frames + point, frames + last + 1, CurveFrame{tangent, carried(up, in, tangent), out - in});
    point = last + 1;
    if (is_back_at_start) break;
    up = carried(up, in, out);
    in = out;
  }
  const double twist = curve.closed ? std::atan2(dot(cross(up, first_up), in), dot(up, first_up)) : 0;
  if (std::abs(twist) < 1e-12) return;
  for (int32_t point = curve.first; point < curve.end(); ++point) {
    const double angle = twist * lengths.along(point) / lengths.of(index);
    if (std::isfinite(angle))
      frames[point].up = frames[point].up * std::cos(angle) - frames[point].side() * std::sin(angle);
  }
}

}  // namespace

Rotation CurveFrame::rotation() const {
  if (is_zero(tangent)) return {};
  const Precise y = side();
  Eigen::Matrix3d axes;
  axes << tangent.x, y.x, up.x, tangent.y, y.y, up.y, tangent.z, y.z, up.z;
  const Eigen::Quaterniond turn(axes);
  return {float(turn.x()), float(turn.y()), float(turn.z()), float(turn.w())};
}

List<CurveFrame> frames_of(const CurvesView& curves, const CurveLengths& lengths) {
  List<CurveFrame> frames(curves.point_count());
  curves.for_each([&](int32_t index, const Curve&) { frame_curve(curves, lengths, index, frames.data()); });
  return frames;
}

CurveFrame frame_at(const CurvesView& curves, std::span<const CurveFrame> frames, Spot spot) {
  const Precise direction = normalize(Precise(curves.position(spot.to)) - curves.position(spot.from));
  if (is_zero(direction)) return {.up = {0, 0, 1}};
  const auto up_from = [&](int32_t point) {
    return carried(frames[point].up, frames[point].tangent, direction);
  };
  const Precise up = normalize(up_from(spot.from) * (1 - spot.share) + up_from(spot.to) * spot.share);
  return {direction, is_zero(up) ? up_from(spot.from) : up};
}

}  // namespace scree
