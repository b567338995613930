// How bodies come to rest: rolling and spinning friction, and sleep.
#pragma once

#include "core/physics/rigid/constraints.hpp"

namespace scree::physics {

/// Half a second, less what adding up substeps can lose.
inline constexpr float time_to_sleep = 0.4999F;

/// Sets Body::resistance for the next substep. The bodies are still as they were before the last one, and
/// `states` are as they are now.
void resist_rolling(std::span<const Touch> touches, std::span<const BodyState> states, const Substep& substep,
                    Bodies& bodies);

/// Whether a body will have been still for long enough after a substep of this duration.
bool any_drowsy(const Bodies& bodies, float duration);

/// Bodies that touch or are joined sleep together, once all of them have been still for long enough.
void put_islands_to_sleep(std::span<const Touch> touches, Vector gravity, const Constraints& constraints,
                          Bodies& bodies);

}  // namespace scree::physics
