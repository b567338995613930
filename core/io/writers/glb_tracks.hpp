// The animated nodes of a GLB.
#pragma once

#include "core/io/recording.hpp"
#include "core/io/writers/glb_file.hpp"

namespace scree::io {

/// The times of a recording's frames, in seconds since its first.
class Timeline {
 public:
  Timeline(GlbFile& file, const Recording& recording);

  size_t size() const { return times_.size(); }
  /// An accessor for the frames from `first` to `last`. Steps come a little early, so that a player whose
  /// clock is rounded differently still shows the right one on each frame.
  int accessor(size_t first, size_t last, bool stepwise) const;
  /// Adds a node that has this mesh from `first` to `last`, and is scaled to nothing on the other frames.
  void add_passing_node(std::string_view name, int mesh, size_t first, size_t last) const;

 private:
  float time_of(size_t index, bool stepwise) const;

  GlbFile& file_;
  std::vector<double> times_;
  double lead_;
};

/// Adds a node for each of the points that `select` gives for a frame, and follows it by its id.
void add_tracks(GlbFile& file, Recording& recording, FunctionRef<Component(const Geometry&)> select);

}  // namespace scree::io
