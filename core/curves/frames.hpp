// Axes that follow a curve with the least twist.
#pragma once

#include "core/curves/lengths.hpp"

namespace scree {

struct CurveFrame {
  Precise side() const { return cross(up, tangent); }
  /// Takes X to the tangent, and Z to `up`.
  Rotation rotation() const;

  /// Halfway between the directions of the segments that meet at the point. Zero on a curve of no length.
  Precise tangent;
  Precise up;
  /// The direction out less the direction in, whose length is twice the sine of half the turn.
  Precise bend;
};

/// One for each point. On a curve's first segment, `up` is as near to +Z as it can be. The twist that is left
/// after one round of a closed curve is spread evenly over its length.
List<CurveFrame> frames_of(const CurvesView& curves, const CurveLengths& lengths);

/// The axes on a segment, whose tangent is the segment's direction.
CurveFrame frame_at(const CurvesView& curves, std::span<const CurveFrame> frames, Spot spot);

}  // namespace scree
