#include "core/physics/rigid/engines.hpp"

#include <vector>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/physics/rigid/bullet/entry.hpp"
#include "core/physics/rigid/jolt/entry.hpp"

namespace scree {
namespace {

const std::array<physics::EngineEntry, 2>& entries() {
  static const std::array all{physics::jolt_entry(), physics::bullet_entry()};
  return all;
}

}  // namespace

std::span<const EngineInfo> built_in_engines() {
  static const std::vector<EngineInfo> built_in = [] {
    std::vector<EngineInfo> engines;
    for (const physics::EngineEntry& entry : entries()) {
      if (entry.make != nullptr) engines.push_back(entry.info);
    }
    return engines;
  }();
  return built_in;
}

const EngineInfo& resolve_engine(std::string_view name) {
  std::vector<std::string> names;
  for (const physics::EngineEntry& entry : entries()) {
    names.emplace_back(entry.info.name);
    const bool usable = entry.make != nullptr && entry.info.runs_here;
    if (name.empty() ? usable : name == entry.info.name) {
      if (usable) return entry.info;
      throw Error(fmt::format(entry.make == nullptr ? fmt::runtime("this build does not have the engine {}")
                                                    : fmt::runtime("this processor cannot run the engine {}"),
                              name),
                  entry.how_to_get);
    }
  }
  if (name.empty())
    throw Error("this build has no physics engine that runs here", entries().back().how_to_get);
  throw Error(fmt::format("there is no physics engine '{}'", name), "the engines are " + listed(names));
}

const EngineInfo& current_engine() { return resolve_engine(Execution::current().options().engine); }

std::unique_ptr<physics::Engine> make_engine(const EngineInfo& engine, const physics::PairFilter& filter,
                                             physics::Limits& limits) {
  for (const physics::EngineEntry& entry : entries()) {
    if (entry.info.name == engine.name) return std::unique_ptr<physics::Engine>(entry.make(filter, limits));
  }
  return nullptr;
}

}  // namespace scree
