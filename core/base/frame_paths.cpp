#include "core/base/frame_paths.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace scree {

std::string numbered(const std::string& path, int frame) {
  std::string result;
  for (size_t i = 0; i < path.size();) {
    const size_t run = std::min(path.find_first_not_of('#', i), path.size()) - i;
    // A folder such as C# is more likely meant as it stands.
    if (run == 0 || (run == 1 && path.find('/', i) != std::string::npos)) {
      result += path[i++];
    } else {
      result += fmt::format("{:0{}}", frame, run);
      i += run;
    }
  }
  return result;
}

bool is_numbered(const std::string& path) { return numbered(path, 0) != path; }

}  // namespace scree
