#pragma once

#include <cstdint>

#include "core/base/buffer.hpp"

namespace scree {

/// A stable, parallel sort by the `bit_count` bits from `first_bit` up. The bits above them are zero.
void radix_sort(Scratch<uint64_t>& items, int first_bit, int bit_count);

}  // namespace scree
