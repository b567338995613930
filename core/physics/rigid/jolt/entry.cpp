// The one file of this folder that is compiled for every processor.
#include "core/physics/rigid/jolt/entry.hpp"

#include <filesystem>

#include "core/base/error.hpp"
#include "core/platform/library.hpp"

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
  const std::filesystem::path own = platform::own_binary().parent_path();
  const std::filesystem::path installed = own.parent_path() / SCREE_LIBRARY_FOLDER / "scree";
  std::string fault = fmt::format("{} is not in {}", SCREE_JOLT_MODULE, installed.string());
  // A copy that has left the build tree must not load whatever lies at that path on another machine.
  std::error_code ignored;
  const std::filesystem::path built = std::filesystem::canonical(SCREE_JOLT_BUILD_FOLDER, ignored);
  const bool in_build_tree =
      !built.empty() && own.string().starts_with((built.parent_path().parent_path() / "").string());
  for (const std::filesystem::path& folder : {own / "scree", installed, in_build_tree ? built : installed}) {
    const std::filesystem::path path = folder / SCREE_JOLT_MODULE;
    if (path.is_relative() || !std::filesystem::exists(path, ignored)) continue;
    const platform::LibrarySymbol make = platform::load_symbol(path, "scree_make_jolt_engine");
    if (make.address != nullptr) return reinterpret_cast<MakeEngine*>(make.address);
    fault = make.fault;
    break;
  }
  throw Error("the engine jolt cannot be loaded: " + fault,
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
