// Carries attributes through an operation that changes elements. The operation says where each new element
// comes from, and knows nothing of attributes.
#pragma once

#include <optional>
#include <span>

#include "core/geometry/geometry.hpp"

namespace scree {

/// Where the new elements of one domain come from. It owns nothing.
struct Origins {
  /// Each is a copy of another source element. It promises that none is -1 and none repeats.
  static Origins picked(std::span<const int32_t> indices) { return {.indices = indices, .distinct = true}; }

  size_t size() const { return starts.empty() ? indices.size() / width : starts.size() - 1; }

  /// Source elements. A new element whose first is -1 has no origin, and gets the defaults.
  std::span<const int32_t> indices;
  /// One for each index, where elements are mixed. Those of an element add up to 1. Floats, vectors and
  /// colors are blended, and all else comes from the first of the heaviest origins.
  std::span<const float> weights;
  /// Element i has `width` origins, or those from starts[i] up to starts[i + 1], which are one or more.
  size_t width = 1;
  std::span<const int32_t> starts;
  bool distinct = false;
  /// This many points at the start go on as those of the same indices, which must be their first origins.
  /// They keep their ids and all else that is not blended.
  size_t continued = 0;
};

/// A domain without origins keeps its elements.
struct ElementMap {
  std::optional<Origins>& operator[](Domain domain) { return domains[static_cast<size_t>(domain)]; }
  const std::optional<Origins>& operator[](Domain domain) const {
    return domains[static_cast<size_t>(domain)];
  }

  std::array<std::optional<Origins>, all_domains.size()> domains;
};

/// The name picks the default.
Array propagate(std::string_view name, const Array& source, const Origins& origins);
Attributes propagate(const Attributes& source, const Origins& origins);

/// Replaces the component's elements with the new ones.
///
/// `made` holds what the operation worked out itself, such as positions and the points of corners. Its arrays
/// win, and its elements replace those of a domain without origins. Any other reference to a point goes to
/// that point's first copy, which must exist. That copy also keeps the id, and all other points get new ones.
void propagate(Component& component, const ElementMap& map, const Component* made = nullptr);

}  // namespace scree
