// Integer mixing for cache keys and seeds. The same on every machine.
#pragma once

#include <cstdint>

namespace scree {

/// The finalizer of SplitMix64.
constexpr uint64_t mix_bits(uint64_t x) {
  x = (x ^ (x >> 30U)) * 0xBF58476D1CE4E5B9ULL;
  x = (x ^ (x >> 27U)) * 0x94D049BB133111EBULL;
  return x ^ (x >> 31U);
}

constexpr uint64_t hash_combine(uint64_t seed, uint64_t value) {
  return mix_bits(seed * 0x9E3779B97F4A7C15ULL + value + 1);
}

}  // namespace scree
