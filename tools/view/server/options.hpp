// What `scree view` was started with.
#pragma once

#include "core/io/write.hpp"
#include "runtime/api/settings.hpp"
#include "runtime/exec/instance.hpp"

namespace scree::view {

struct Options {
  /// Empty offers the examples.
  std::string graph;
  std::vector<Setting> settings;
  std::shared_ptr<const Registry> registry;
  RunOptions run;
  BakeOptions bake;
  size_t cache_budget = 0;
  /// Where the timeline starts out, and its range if not the graph's.
  std::optional<int> frame, first_frame, last_frame;
  io::PreviewOptions preview;
  /// Outputs, which may be empty, with the paths that the export dialog offers for them.
  std::vector<std::pair<std::string, std::string>> destinations;
  /// For "copy as command": the program's name, and the flags that bear on a result.
  std::string program;
  std::vector<std::string> flags;
};

}  // namespace scree::view
