// Fields over neighbor lists. All the reductions over one list in an evaluation share a pass over its
// rows. A null list has only empty rows.
#pragma once

#include "core/field/field.hpp"
#include "core/geometry/neighbors.hpp"

namespace scree::field {

using NeighborList = std::shared_ptr<const Neighbors>;

/// The field at the neighbor. The result has a value per pair, so only a reduction can evaluate it.
AnyField other(const AnyField& field);

Field<int32_t> neighbor_count(const NeighborList& list);
/// -1 where the row has no such entry.
Field<int32_t> neighbor_index(const NeighborList& list, const Field<int32_t>& entry);

/// Per component, of ints or of a type with float planes. An empty row gives 0.
AnyField neighbor_sum(const NeighborList& list, const AnyField& value);
AnyField neighbor_min(const NeighborList& list, const AnyField& value);
AnyField neighbor_max(const NeighborList& list, const AnyField& value);

}  // namespace scree::field
