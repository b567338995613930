// The one file of this folder that is compiled for every processor.
#include "core/physics/rigid/jolt/entry.hpp"

#include "core/base/error.hpp"
#include "core/platform/module.hpp"

namespace scree::physics {
namespace {

constexpr const char* how_to_get =
    "Jolt needs an x86-64 processor with AVX2, and a Scree that was built with it; otherwise choose "
    "the engine bullet";

#ifdef SCREE_JOLT_VERSION

bool runs_here() {
#ifdef SCREE_JOLT_NEEDS
  return __builtin_cpu_supports(SCREE_JOLT_NEEDS) != 0;
#else
  return true;
#endif
}

MakeEngine* load_module() {
  const platform::LibrarySymbol make = platform::load_module(SCREE_JOLT_MODULE, "scree_make_jolt_engine");
  if (make.address != nullptr) return reinterpret_cast<MakeEngine*>(make.address);
  throw Error("the engine jolt cannot be loaded: " + make.fault,
              "install Scree again, or choose the engine bullet");
}

Engine* make_jolt_engine(const PairFilter& filter, Limits& limits) {
  static MakeEngine* const make = load_module();
  return make(filter, limits);
}

#endif

}  // namespace

EngineEntry jolt_entry() {
#ifdef SCREE_JOLT_VERSION
  return {{"jolt", SCREE_JOLT_VERSION, runs_here(), true}, make_jolt_engine, how_to_get};
#else
  return {{"jolt"}, nullptr, how_to_get};
#endif
}

}  // namespace scree::physics
