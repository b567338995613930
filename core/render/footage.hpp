// The frames of a preview, kept until all are known, so that one camera and one color range serve them all.
#pragma once

#include "core/io/recording.hpp"
#include "core/render/coloring.hpp"
#include "core/render/framing.hpp"

namespace scree::io {

/// The options with both sides filled in. Throws Error if they are not possible.
PreviewOptions checked(PreviewOptions options, int default_width);

class Footage {
 public:
  Footage(const std::string& path, const PreviewOptions& options)
      : recording(path), coloring(options.color_by), id_by_(options.id_by) {}

  /// Keeps the attributes that show.
  void add(const Geometry& geometry, int frame);
  /// After the last frame: finishes the coloring, and finds the camera.
  Camera survey(const PreviewOptions& options, Export& output);

  Recording recording;
  Coloring coloring;

 private:
  std::string id_by_;
  bool has_ids_ = false;
};

}  // namespace scree::io
