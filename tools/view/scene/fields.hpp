// A field has no elements of its own. It is shown in space, at the points of a grid, or on the elements of
// the geometry that comes with it. Vectors are arrows, and all else is colors.
#pragma once

#include "core/io/bounds.hpp"
#include "core/node/value.hpp"
#include "tools/view/scene/layers.hpp"
#include "tools/view/scene/legend.hpp"

namespace scree::view {

class FieldView {
 public:
  /// What a field is shown in.
  struct Setting {
    Json& scene;
    const LayerWriter& writer;
    const Look& look;
    std::span<const Drawn> context;
    /// Empty if there is no context to go by.
    io::Bounds subject;
  };

  /// Adds the field, with its context, legend and notes, to the scene. Gives the region that it fills.
  io::Bounds write(const Value& field, const Setting& setting);

 private:
  io::Bounds region_for(const Value& field, const io::Bounds& subject);
  /// The geometries hold the field's values.
  io::Coloring fit_legend(std::span<const Geometry> geometries, Type type, const Setting& setting);
  /// `points` hold the field's values, and the longest arrow is `size` long.
  void add_arrows(Component points, float size, bool from_tails, const Setting& setting);
  /// `holders` are the context, with the field's values wherever it has any.
  void write_on_elements(std::span<const Drawn> holders, bool has_arrows, Type type, float side,
                         const Setting& setting);

  Legend legend_{true};
  /// Kept while the subject fits, so that the grid stands still during play.
  io::Bounds region_;
};

}  // namespace scree::view
