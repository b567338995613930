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

/// From deep blue at 0 through red to yellow at 1. It grows lighter all the way, so it reads without color
/// vision too.
Color ramp_color(float fraction);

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

  /// The values at the ends of the ramp.
  struct Range {
    float low = 0, high = 0;
  };
  /// After `finish`. Absent if no value lies on the ramp.
  std::optional<Range> range() const { return samples_.empty() ? std::nullopt : std::optional(range_); }
  void set_range(Range range) { range_ = range; }

  /// The attribute's values on a component's points, if it has them.
  std::optional<Array> values_on(const Component& component) const;
  /// Floats and the lengths of vectors lie on a ramp, colors stay, and other types take the palette's.
  Array colors_of(const Array& values) const;
  /// The colors of the attribute that is shown, or with none the points' own, if they have any.
  std::optional<Array> point_colors(const Component& component) const;
  /// The same for edges, but absent where they lack the attribute.
  std::optional<Array> edge_colors(const Component& component) const;
  /// Absent where the mesh lacks the attribute, and so keeps its own colors and materials.
  std::optional<Array> corner_colors(const Component& mesh) const;
  /// Draws the ramp and its range, if there is one.
  void draw_legend(Picture& picture) const;

 private:
  std::string name_;
  bool found_ = false;
  std::set<std::string> others_;
  std::vector<float> samples_;
  Range range_;
};

/// The colors of the bodies or points that show a mesh.
class Tints {
 public:
  /// `colors` are the coloring's point_colors.
  Tints(const Component& component, const Coloring& coloring, std::optional<Array> colors);

  struct Tint {
    Color color;
    /// Otherwise it shows only where the mesh has no color.
    bool is_own = false;
  };
  Tint operator[](size_t point) const;

 private:
  Array ids_;
  std::optional<Array> colors_;
  /// The static bodies, unless all are.
  std::vector<bool> is_scenery_;
  bool shows_attribute_;
};

}  // namespace scree::io
