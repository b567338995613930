// The nearest place on a set of curves.
#pragma once

#include <memory>
#include <optional>

#include "core/curves/lengths.hpp"

struct RTCSceneTy;

namespace scree {

/// Immutable, so any number of threads may ask at once.
class SegmentScene {
 public:
  struct Hit {
    int32_t curve;
    Spot spot;
    double distance;
  };

  /// The view must outlive it.
  explicit SegmentScene(const CurvesView& curves);

  /// Of two segments at one distance, the first wins. An origin that is not finite finds nothing.
  std::optional<Hit> nearest(Vector origin) const;

 private:
  const CurvesView& curves_;
  /// By point. Each point starts a segment, which at an open end has no length.
  List<int32_t> owners_;
  std::shared_ptr<RTCSceneTy> scene_;
};

}  // namespace scree
