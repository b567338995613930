// How far the drawing of a movie's pictures has come.
#pragma once

#include <functional>

namespace scree::io {

/// Whoever wants to know sets it in Execution::shared, before the run.
struct Headway {
  /// From 0 to 1.
  std::function<void(float part)> report;
};

}  // namespace scree::io
