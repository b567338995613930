// libFuzzer's entry. The environment variable SCREE_FUZZ names the target.
#include <cstdint>
#include <cstdlib>

#include "tests/fuzz/targets.hpp"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  static const char* const named = std::getenv("SCREE_FUZZ");
  scree::test::fuzz(named != nullptr ? named : "graph", {reinterpret_cast<const char*>(data), size});
  return 0;
}
