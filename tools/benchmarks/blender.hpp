// Blender as a baseline.
#pragma once

#include <sstream>

#include "core/base/error.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {

/// Runs a script of this folder with some words, and gives what it prints after "result".
inline std::istringstream run_in_blender(std::string_view script, int threads, const std::string& words) {
  const std::string output = run_python(fmt::format(
      "import os; os.execvpe('blender', ['blender', '--background', '--factory-startup', '--threads', '{}', "
      "'--python-exit-code', '1', '--python', r'{}/{}', '--', *'{}'.split()], os.environ)",
      threads, SCREE_BENCH_FOLDER, script, words));
  return std::istringstream(output.substr(output.find("result ") + 7));
}

}  // namespace scree::bench
