// The physics engines of this build.
#pragma once

#include <memory>
#include <span>
#include <string_view>

namespace scree {
namespace physics {
class Engine;
class Limits;
class PairFilter;
}  // namespace physics

struct EngineInfo {
  std::string_view name;
  std::string_view version;
  /// Whether this processor can run it.
  bool runs_here;
  /// Whether a forked or restored world continues bit for bit.
  bool exact;
};

/// Those that are built in, the best first.
std::span<const EngineInfo> built_in_engines();

/// The engine with this name, or for an empty one the best that runs here. One that is unknown, absent or
/// cannot run is an Error that says how to get it.
const EngineInfo& resolve_engine(std::string_view name);
/// The one that the current run asks for.
const EngineInfo& current_engine();

std::unique_ptr<physics::Engine> make_engine(const EngineInfo& engine, const physics::PairFilter& filter,
                                             physics::Limits& limits);

}  // namespace scree
