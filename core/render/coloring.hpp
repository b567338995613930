// The colors of a preview: those that tell things apart, and those that show an attribute.
#pragma once

#include <optional>
#include <set>

#include "core/geometry/geometry.hpp"
#include "core/render/picture.hpp"

namespace scree::io {

/// One of a few distinct colors. Neighboring keys get different ones.
Color palette_color(uint32_t key);
/// For scenery, and for what lacks the attribute that is shown.
inline constexpr Color neutral_color{0.50F, 0.51F, 0.54F};

/// Whether each point is a static body.
std::vector<bool> static_flags(const Component& component);

class Coloring {
 public:
  /// The attribute may have a type prefix. Empty shows none.
  explicit Coloring(std::string_view attribute);

  const std::string& name() const { return name_; }

  /// For the message that lists the attributes there are.
  void note_attributes(const Geometry& frame);
  /// Sees every frame before `finish`, so that a value has the same color on all of them.
  void survey(const Geometry& frame, size_t sample_budget);
  /// It is an error if no frame had the attribute.
  void finish();

  /// The attribute's values on a component's points, if it has them.
  std::optional<Array> values_on(const Component& component) const;
  /// Floats and the lengths of vectors lie on a ramp, colors stay, and other types take the palette's.
  Array colors_of(const Array& values) const;
  /// Draws the ramp and its range, if there is one.
  void draw_legend(Picture& picture) const;

 private:
  std::string name_;
  bool found_ = false;
  std::set<std::string> others_;
  std::vector<float> samples_;
  float low_ = 0, high_ = 0;
};

}  // namespace scree::io
