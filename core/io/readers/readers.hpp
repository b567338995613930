// A reader for each format, and what they share. A reader keeps the file's axes and units. Its errors give
// the place; read_geometry adds the file's name.
#pragma once

#include <array>
#include <span>

#include "core/base/error.hpp"
#include "core/geometry/material.hpp"
#include "core/io/read.hpp"
#include "core/io/rounding.hpp"

namespace scree::io {

struct Source {
  /// Warns, naming the file.
  void warn(const std::string& message, const std::string& hint = {}) const;

  const std::string& path;
  std::string_view bytes;
  const ReadOptions& options;
  /// If it is not null, warnings go here instead.
  Animation::Warnings* kept_warnings = nullptr;
  /// A reader that knows this spares the positions another pass.
  mutable bool has_finite_positions = false;
};

/// A quick look at the exponents in a plane, from a multiple of Array::padding. What follows `end`, up to the
/// next such multiple, may make it true.
bool may_not_be_finite(const Word* plane, size_t begin, size_t end);

Geometry read_gltf(const Source& source);
Geometry read_obj(const Source& source);
Geometry read_ply(const Source& source);
Geometry read_stl(const Source& source);
/// CSV, TSV and XYZ.
Geometry read_table(const Source& source);

/// What was done to a file's places, in this order.
struct Conversion {
  /// Was moved to the origin.
  Vector center;
  bool y_up;
  double scale;
};
/// `conform` applies the options to the scene in one pose, and all other poses follow it.
std::unique_ptr<Animation> read_gltf_animation(const Source& source, const std::string& clip,
                                               FunctionRef<Conversion(Geometry&)> conform);

/// The distance from a piece's pivot to its farthest point.
float bounding_radius(const Component& mesh, Vector scale);

using Place = std::array<double, 3>;

/// The places as positions, first centered on their bounds if the options ask for that.
Array round_places(std::span<const Place> places, const ReadOptions& options);
/// Warns if round_places costs them their detail.
void warn_of_rounding(const Source& source, std::span<const Place> places);
/// The same, for a reader that rounds positions as it goes.
void warn_of_rounding(const Source& source, std::span<const Rounding> axes);

/// The image, or null after a warning if it is not a PNG or JPEG.
std::shared_ptr<const Image> checked_image(const Source& source, Image image);
/// The image that `file` refers to, or null after a warning.
std::shared_ptr<const Image> read_image(const Source& source, const std::string& file, std::string reference);

}  // namespace scree::io
