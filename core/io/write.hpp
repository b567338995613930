// Writing geometry, frame by frame, to files and pictures.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "core/geometry/geometry.hpp"

namespace scree::io {

/// How pictures look.
struct PreviewOptions {
  /// In pixels. 0 takes the format's default.
  int width = 0;
  int height = 0;
  /// Where the camera stands and what it faces. Each that is absent is chosen to frame the action.
  std::optional<Vector> camera;
  std::optional<Vector> look_at;
  /// The vertical field of view, in degrees.
  float fov = 35;
  /// An attribute, with or without its type prefix: `velocity`, `f@heat`.
  std::string color_by;
  /// In place of `camera` and `look_at`: three rows of the matrix from the camera's axes to the world's. The
  /// camera has X to the right, Y down and Z ahead.
  std::optional<std::array<double, 12>> pose;
  /// In place of `fov`: fx, fy, cx and cy in pixels. The middle of the top left pixel is at (0, 0).
  std::optional<std::array<double, 4>> intrinsics;
  /// `color`, `depth`, `normals` or `ids`, as a camera would measure it. Empty for a preview.
  std::string layer;
  /// The int attribute that the layer `ids` holds.
  std::string id_by = "id";
};

struct WriteOptions {
  double fps = 24;
  PreviewOptions preview;
};

/// Nothing appears under a file's name until it is whole. A writer that is dropped before `finish`
/// leaves only the files that it completed for earlier frames, where there is a file per frame.
class Writer {
 public:
  virtual ~Writer() = default;

  /// Frames come in rising order.
  virtual void write(const Geometry& geometry, int frame) = 0;
  /// Call it once, after at least one frame.
  virtual void finish() = 0;
  /// False if only the last frame counts, so that the caller may leave out the others.
  virtual bool wants_every_frame() const = 0;
};

class Export;

/// A format from a layer above, such as a picture. It numbers its own files.
struct OtherFormat {
  std::string_view extension;
  std::unique_ptr<Writer> (*open)(const std::string& path, const std::shared_ptr<Export>& output);
};

/// Picks the format by the extension. A run of `#` in the file's name is the frame number, padded to that
/// length, for a file per frame. Without it an animated format holds all frames, and any other the last.
/// An unknown extension or a bad option is an Error here, before anything is written.
std::unique_ptr<Writer> open_writer(const std::string& path, const WriteOptions& options = {},
                                    std::span<const OtherFormat> others = {});

/// A cell that reads back as this text, and that no spreadsheet takes for a formula.
std::string csv_cell(std::string_view text);

}  // namespace scree::io
