// Paths that name a file for each frame.
#pragma once

#include <string>

namespace scree {

/// With the frame in place of each run of `#`.
std::string numbered(const std::string& path, int frame);
bool is_numbered(const std::string& path);

}  // namespace scree
