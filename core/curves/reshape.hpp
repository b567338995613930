// The operations that give curves new points. Curves that are not `selected` stay as they are.
#pragma once

#include "core/curves/curves.hpp"
#include "core/mesh/edit.hpp"

namespace scree {

struct CurveEdit {
  Sources points;
  List<Vector> positions;
  /// By curve.
  List<int32_t> counts;
  /// The curves that are no longer closed.
  List<int32_t> opened;
};

void apply(const CurveEdit& edit, Component& curves);

/// `steps` is the number of points if it is of ints, and else the longest step.
CurveEdit resample_curves(const CurvesView& curves, const Array& steps, const Array& selected);

/// A centripetal Catmull-Rom spline, with that many segments in place of each.
CurveEdit interpolate_curves(const CurvesView& curves, const Array& counts, const Array& selected);

/// Keeps what lies between two shares of the length. On a closed curve, that may lead past its start.
CurveEdit trim_curves(const CurvesView& curves, const Array& starts, const Array& ends,
                      const Array& selected);

/// Puts an arc of that many segments in place of each corner. Here the arrays have a value for each point.
/// Where neighboring arcs would overlap, both shrink until they meet.
CurveEdit fillet_curves(const CurvesView& curves, const Array& radii, const Array& counts);

/// The points that stay if each selected one that is within the distance of the last that stayed goes.
List<int32_t> points_apart(const CurvesView& curves, const Array& selected, float distance);

}  // namespace scree
