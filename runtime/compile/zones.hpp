// The kinds of zone. Each declares its keys and its ways once, for the compiler, the catalog and the schema.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/node/socket.hpp"

namespace scree {

struct ZoneKind {
  /// How one pass relates to the next.
  enum class Passes : uint8_t {
    InTurn,        ///< Each takes the state of the one before, all within a frame.
    AcrossFrames,  ///< The same, and the state is kept from frame to frame.
    Independent,   ///< There is no state. They run side by side, and the results of all are gathered.
  };

  bool spans_frames() const { return passes == Passes::AcrossFrames; }
  bool is_independent() const { return passes == Passes::Independent; }
  /// Whether what is written under a key sees the body's names.
  bool is_in_body(std::string_view key) const {
    return key == "nodes" || key == "next" || key == "outputs" || (key == stop_key && stops_from_body);
  }

  std::string name, summary, details;
  Passes passes;
  /// As the catalog lists them.
  std::vector<Socket> keys;
  /// Those that it has beside its items.
  std::vector<Socket> outputs;
  /// The keys that give the operands ir::Zone::passes and ir::Zone::stop. Empty if there is none.
  std::string passes_key, stop_key;
  bool stops_from_body = false;
  /// The mapping whose entries the body has as names, and a name that it always has.
  std::string names_key, own_name;
};

std::span<const ZoneKind> zone_kinds();
/// Null if there is none.
const ZoneKind* find_zone_kind(std::string_view name);

}  // namespace scree
