// The nodes that give curves new points.
#include "core/curves/reshape.hpp"
#include "core/geometry/references.hpp"
#include "core/geometry/topology.hpp"
#include "nodes/curves/families.hpp"

namespace scree::curves {
namespace {

/// A node that changes a geometry's curves, and leaves its other components as they are.
struct CurveEditor : Node {
  using Node::Node;

  Input<Geometry> geometry{this, "geometry", required(), "Its curves are changed."};
  Output<Geometry> result{this, "geometry", "The geometry with the changed curves."};

  void run(Call& call) const final {
    Geometry edited = call.take(geometry);
    if (curves_of(edited, "geometry").points().size() > 0) {
      edit_points(edited, ComponentKind::Curves, [&] {
        Component& curves = edited.edit(ComponentKind::Curves);
        prepare(call, curves);
        apply(plan(call, curves), curves);
      });
    }
    call.set(result, std::move(edited));
  }
  virtual void prepare(const Call& /*call*/, Component& /*curves*/) const {}
  virtual CurveEdit plan(const Call& call, const Component& curves) const = 0;
};

struct InterpolateCurves final : CurveEditor {
  InterpolateCurves()
      : CurveEditor("interpolate_curves", "Makes curves smooth, through the points that they have.") {
    details =
        "It is a centripetal Catmull-Rom spline, which makes no loops or cusps between uneven points. Other "
        "attributes are blended linearly.";
  }

  Input<Field<int32_t>> count{this, "count", "8", "For each curve: the segments that take the place of one."};
  Input<Field<bool>> selection{this, "selection", "true", "The curves to change."};

  CurveEdit plan(const Call& call, const Component& curves) const override {
    const auto arrays = evaluate_selected(curves, Domain::Curve, {call.get(count)}, call.get(selection));
    return interpolate_curves(CurvesView(curves), arrays[0], arrays[1]);
  }
};

struct ResampleCurves final : CurveEditor {
  ResampleCurves() : CurveEditor("resample_curves", "Gives curves new points, at even steps of length.") {
    details =
        "The ends stay. With `spacing`, a closed curve gets at least three points, and a curve of no length "
        "one.";
  }

  Input<Field<int32_t>> count{this, "count", omissible(), "For each curve: the number of points."};
  Input<Field<float>> spacing{this, "spacing", omissible(), "In place of `count`: the longest step."};
  Input<Field<bool>> selection{this, "selection", "true", "The curves to change."};

  void check(Check& check) const override { check.require_one_of(*this, {&count, &spacing}); }

  CurveEdit plan(const Call& call, const Component& curves) const override {
    const AnyField steps = call.has(count) ? AnyField(call.get(count)) : call.get(spacing);
    const auto arrays = evaluate_selected(curves, Domain::Curve, {steps}, call.get(selection));
    return resample_curves(CurvesView(curves), arrays[0], arrays[1]);
  }
};

struct TrimCurves final : CurveEditor {
  TrimCurves() : CurveEditor("trim_curves", "Keeps a stretch of each curve.") {
    details =
        "On an open curve, an `end` at or before the `start` leaves one point. A closed curve opens unless "
        "all "
        "of it is kept, and its stretch may lead past its first point, as from 0.9 to 0.1 or to 1.1.";
  }

  Input<Field<float>> start{this, "start", "0",
                            "For each curve: where the stretch starts, as a share of the length."};
  Input<Field<float>> end{this, "end", "1", "Where it ends."};
  Input<Field<bool>> selection{this, "selection", "true", "The curves to change."};

  CurveEdit plan(const Call& call, const Component& curves) const override {
    const auto arrays =
        evaluate_selected(curves, Domain::Curve, {call.get(start), call.get(end)}, call.get(selection));
    return trim_curves(CurvesView(curves), arrays[0], arrays[1], arrays[2]);
  }
};

struct FilletCurves final : CurveEditor {
  FilletCurves() : CurveEditor("fillet_curves", "Rounds the corners of curves with arcs.") {
    details =
        "Where neighboring arcs would overlap, they shrink until they meet. Selected points that follow each "
        "other at one place are joined first.";
  }

  Input<Field<float>> radius{this, "radius", "0.1", "For each point: that of its arc. 0 leaves it sharp."};
  Input<Field<int32_t>> count{this, "count", "8", "The segments of each arc. 1 gives a chamfer."};
  Input<Field<bool>> selection{this, "selection", "true", "The points to round."};

  void prepare(const Call& call, Component& curves) const override {
    const Array selected = field::evaluate(curves, Domain::Point, call.get(selection));
    const List<int32_t> kept = points_apart(CurvesView(curves), selected, 0);
    if (kept.size() < selected.size()) keep_points(curves, kept);
  }

  CurveEdit plan(const Call& call, const Component& curves) const override {
    const auto arrays =
        evaluate_selected(curves, Domain::Point, {call.get(radius), call.get(count)}, call.get(selection));
    return fillet_curves(CurvesView(curves), arrays[0], arrays[1]);
  }
};

}  // namespace

void add_reshaping_nodes(Registry& registry) {
  registry.add<InterpolateCurves>();
  registry.add<ResampleCurves>();
  registry.add<TrimCurves>();
  registry.add<FilletCurves>();
}

}  // namespace scree::curves
