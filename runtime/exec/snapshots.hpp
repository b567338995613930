// States of simulations that hold live worlds, which the cache cannot. Like it, they outlive the program.
#pragma once

#include <deque>

#include "runtime/exec/cache.hpp"

namespace scree {

struct Snapshot {
  /// See Recall::key_of and essential_key_of.
  Digest key, essential_key;
  int frame;
  Kept state;
};

struct Snapshots {
  /// States that a machine was at before it went elsewhere, the latest last. Going on from one uses it up.
  std::deque<Snapshot> left;
  /// By frame: copies to replay from, where inputs have forgotten their earlier values.
  std::map<int, std::vector<Snapshot>> anchors;
};

}  // namespace scree
