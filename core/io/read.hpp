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

/// A file that was read once, and gives its geometry at any time. Any number of threads may ask at once.
class Animation {
 public:
  /// Messages with their hints.
  using Warnings = std::vector<std::pair<std::string, std::string>>;

  virtual ~Animation() = default;
  /// The time is in seconds, on the clip's own clock. Each call gives the file's warnings again, so that they
  /// do not depend on which frame was computed first.
  Geometry at(float time, bool loops) const;

  Warnings warnings;

 private:
  virtual Geometry pose(float time, bool loops) const = 0;
};

/// In place of a clip's name: the file at rest, whatever its format.
inline constexpr std::string_view no_clip = "none";

/// Reads a glTF with one of its clips, given by name or as `first`.
std::shared_ptr<const Animation> read_animation(const std::string& path, const std::string& clip,
                                                const ReadOptions& options = {});

/// Whether the path has the extension of a format that read_geometry knows.
bool can_read(const std::string& path);

}  // namespace scree::io
