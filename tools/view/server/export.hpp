// Writing what the page shows to a file.
#pragma once

#include "tools/view/server/live_graph.hpp"

namespace scree::view {

struct Export {
  std::string path;
  View view;
  int first = 1, last = 1;
  io::PreviewOptions preview;
};

/// Throws Error for a bad request, and for a path that the page may not write.
Export export_from(const Json& request, const Options& options, const Files& files);
/// One of the files that it would replace, or nothing.
std::string first_replaced(const Export& job);
/// Gives the warnings. `progress` goes from 0 to 1.
Faults write(const Export& job, LiveGraph& live, std::atomic<float>& progress);

}  // namespace scree::view
