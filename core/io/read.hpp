// Reading geometry files. Every file, side files too, comes through read_file.
#pragma once

#include <string>

#include "core/geometry/geometry.hpp"

namespace scree::io {

/// The axis that points up in a file. `Auto` is Y for glTF and Z for the other formats.
enum class Up : uint8_t { Auto, Y, Z };

struct ReadOptions {
  Up up = Up::Auto;
  double scale = 1;
  /// Moves the center of the bounds to the origin, before positions are rounded to 32 bits.
  bool recenter = false;
  /// Gives a point for each of the file's objects, which shows that object as its instance.
  bool pieces = false;
  /// Keeps the columns of a table, or of a PLY's vertices, to be written as they came. See kept.hpp.
  bool exact = false;
};

/// Picks the format by the extension. Errors name the file and the place in it.
Geometry read_geometry(const std::string& path, const ReadOptions& options = {});

/// Whether the path has the extension of a format that read_geometry knows.
bool can_read(const std::string& path);

}  // namespace scree::io
