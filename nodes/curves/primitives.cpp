// The nodes that make a curve from nothing.
#include <numbers>

#include "core/base/parallel.hpp"
#include "nodes/curves/families.hpp"

namespace scree::curves {
namespace {

/// `at` takes a share of the way, from 0 to 1.
Component trace(int32_t count, bool closed, FunctionRef<Precise(double)> at) {
  const int32_t least = closed ? 3 : 1;
  if (count < least) fail("the count must be at least {}, but is {}", least, count);
  Array positions(Type::Vector, count);
  const EditView<Vector> out = positions.edit<Vector>();
  parallel_for(count, light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      out.set(i, at(double(i) / std::max(closed ? count : count - 1, 1)).rounded());
      if (!is_finite(out[i])) fail("the curve's positions are not finite");
    }
  });
  return make_curve(std::move(positions), closed);
}

Precise mix(Precise from, Precise to, double t) { return from * (1 - t) + to * t; }

struct Primitive : Node {
  using Node::Node;
  Output<Geometry> result{this, "geometry", "The curve."};
};

struct LineCurve final : Primitive {
  LineCurve() : Primitive("line_curve", "Makes a straight curve.") {}

  Input<Vector> start{this, "start", "0", "Its first point."};
  Input<Vector> end{this, "end", "[0, 0, 1]", "Its last point."};
  Input<int32_t> count{this, "count", "2", "The number of points, which are evenly spaced."};

  void run(Call& call) const override {
    const Precise from = call.get(start), to = call.get(end);
    call.set(result, Geometry(trace(call.get(count), false, [&](double t) { return mix(from, to, t); })));
  }
};

struct CircleCurve final : Primitive {
  CircleCurve()
      : Primitive("circle_curve", "Makes a closed circle in the XY plane, from +X counterclockwise.") {}

  Input<float> radius{this, "radius", "1", "The distance of its points from the origin."};
  Input<int32_t> count{this, "count", "32", "The number of points; at least 3."};

  void run(Call& call) const override {
    call.set(result, Geometry(make_circle(call.get(radius), call.get(count))));
  }
};

struct RectangleCurve final : Primitive {
  RectangleCurve()
      : Primitive("rectangle_curve",
                  "Makes a closed rectangle in the XY plane, counterclockwise about the origin.") {}

  Input<Vector> size{this, "size", "1", "Its extent along X and Y. Z is not used."};

  void run(Call& call) const override {
    const float x = call.get(size).x / 2, y = call.get(size).y / 2;
    if (!is_finite({x, y, 0}) || x < 0 || y < 0) fail("the size must be finite and not negative");
    call.set(result,
             Geometry(make_curve(
                 Array::of(std::vector<Vector>{{x, -y, 0}, {x, y, 0}, {-x, y, 0}, {-x, -y, 0}}), true)));
  }
};

struct BezierCurve final : Primitive {
  BezierCurve() : Primitive("bezier_curve", "Makes a cubic Bézier curve.") {
    details = "Its points are even in the curve's parameter. `resample_curves` makes them even in length.";
  }

  Input<Vector> start{this, "start", "[-1, 0, 0]", "Its first point."};
  Input<Vector> start_handle{this, "start_handle", "[-0.5, 0.5, 0]", "The place that it sets out towards."};
  Input<Vector> end_handle{this, "end_handle", "[0.5, -0.5, 0]", "The place that it arrives from."};
  Input<Vector> end{this, "end", "[1, 0, 0]", "Its last point."};
  Input<int32_t> count{this, "count", "17", "The number of points."};

  void run(Call& call) const override {
    const Precise a = call.get(start), b = call.get(start_handle), c = call.get(end_handle),
                  d = call.get(end);
    call.set(result, Geometry(trace(call.get(count), false, [&](double t) {
               return mix(mix(mix(a, b, t), mix(b, c, t), t), mix(mix(b, c, t), mix(c, d, t), t), t);
             })));
  }
};

}  // namespace

Component make_circle(float radius, int32_t count) {
  if (!(radius >= 0) || !std::isfinite(radius))
    fail("the radius must be finite and not negative, but is {}", radius);
  return trace(count, true, [&](double t) {
    // By quarters, so that the points on the axes lie exactly there.
    const double quarter = std::floor(4 * t), angle = (4 * t - quarter) * std::numbers::pi / 2;
    Precise p(radius * std::cos(angle), radius * std::sin(angle), 0);
    for (int turn = 0; turn < quarter; ++turn) p = {0 - p.y, p.x, 0};
    return p;
  });
}

void add_primitive_nodes(Registry& registry) {
  registry.add<LineCurve>();
  registry.add<CircleCurve>();
  registry.add<RectangleCurve>();
  registry.add<BezierCurve>();
}

}  // namespace scree::curves
