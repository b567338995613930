// What the viewport's toolbar asks of a scene.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "core/render/coloring.hpp"

namespace scree::view {

struct Look {
  /// Keys that it does not know are the page's own. Throws Error.
  static Look parse(std::string_view json);

  std::string color_by;
  /// The ends of the ramp. Absent, they follow the values.
  std::optional<io::Coloring::Range> range;
  /// A new number makes the ramp forget the values of earlier frames.
  double refit = 0;
  /// Whether to outline the collision shapes.
  bool shapes = false;

  /// Whether a field is shown on the geometry's elements or in space. Absent, it goes by what the field
  /// reads.
  std::optional<bool> on_elements;
  /// The axis that a field is sliced across. Absent, arrows fill the region and other fields take Z.
  std::optional<int> axis;
  /// Where the slice lies in the region, from 0 to 1.
  float offset = 0.5F;
  /// Scales the region in which a field is shown.
  float reach = 1;
};

}  // namespace scree::view
