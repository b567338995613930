// Collects very many geometries for one join.
#pragma once

#include <vector>

#include "core/geometry/geometry.hpp"

namespace scree {

/// Small parts that follow each other and have the same attributes are joined early, while they are in the
/// cache, and their memory serves the next ones. That is several times as fast as keeping them all. Each
/// thread fills a list of its own.
class JoinList {
 public:
  void add(Geometry part);
  /// Joins the parts that wait for more like them. A thread calls it after its last, while they are in its
  /// cache.
  void close_run();
  /// Puts the other's parts after these.
  void add(JoinList&& later);

  /// What `join` gives for all the parts, with unique ids. Where its Component::order must repeat, so must
  /// the way in which the parts were shared out among lists.
  Geometry finish() &&;

 private:
  std::vector<Geometry> parts_;
  /// The last parts, which are alike.
  std::vector<Geometry> run_;
};

}  // namespace scree
