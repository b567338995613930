// Keeps matter off bodies and off itself.
//
// Contacts keep things their thickness apart, but a few rounds of them promise nothing. So the moves that
// they leave are tested, and whatever would still cross is stopped: by more contacts, and at last by impact
// zones.
#pragma once

#include "core/physics/matter/crossings.hpp"
#include "core/physics/matter/pair_search.hpp"
#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {

class Collisions {
 public:
  explicit Collisions(const Fabric& fabric);

  /// At the start of the world's substep.
  void begin(Points& points, const Obstacles& obstacles);
  /// Corrects the moves of one substep.
  void resolve(Points& points, Obstacles& obstacles, float duration);
  std::span<const Facet> facets() const { return search_.facets(); }

 private:
  class Round;
  /// What one list of pairs gives.
  struct Findings {
    std::vector<Contact> contacts;
    /// For each batch: the least by which a pair stayed clear of crossing.
    std::vector<float> leeways;
    std::vector<std::pair<Approach, float>> crossings;
  };

  const Fabric& fabric_;
  std::vector<SolidContacts> solids_;
  PairSearch search_;
  bool has_pairs_ = false;
  std::vector<Findings> findings_;
  /// The shifts that the leeways are for.
  Quads measured_;
  /// By point: its nearest contact with a body. All are null between substeps.
  std::vector<Contact*> backs_;
};

}  // namespace scree::matter
