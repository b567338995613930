#include "core/geometry/order.hpp"

#include <algorithm>

#include "core/base/hash.hpp"
#include "core/geometry/builtin.hpp"

namespace scree {
namespace {

uint64_t as_order(uint64_t hash) { return (hash & ~restored_order) | 1U; }

uint64_t hash_of_sample(const Attributes& points) {
  constexpr size_t most_samples = 16;
  uint64_t hash = points.size();
  const Array* positions = points.find(builtin::position.name);
  if (positions == nullptr || positions->type() != Type::Vector) return mix_bits(hash);
  const size_t samples = std::min(points.size(), most_samples);
  for (size_t s = 0; s < samples; ++s) {
    const size_t i = samples == points.size() ? s : s * (points.size() - 1) / (most_samples - 1);
    const uint64_t xy = (uint64_t{positions->plane(0)[i]} << 32U) | positions->plane(1)[i];
    hash = (std::rotl(hash, 23) ^ xy) * 0x9E3779B97F4A7C15ULL + positions->plane(2)[i];
  }
  return mix_bits(hash);
}

}  // namespace

uint64_t order_of_new(const Attributes& points) { return as_order(hash_of_sample(points)); }

uint64_t order_of_picked(const Attributes& points) {
  // Ids that equal the index add nothing, so points that are put back as they were made get their first
  // order.
  uint64_t moves = 0;
  if (const Array* stored = points.find(builtin::id.name)) {
    const Word* ids = stored->plane();
    for (uint64_t i = 0; i < stored->size(); ++i) {
      const uint64_t weight = (i + 1) * 0x9E3779B97F4A7C15ULL;
      moves += (ids[i] - i) * (weight ^ (weight >> 32U));
    }
  }
  return as_order(hash_of_sample(points) ^ mix_bits(moves));
}

uint64_t order_of_joined(uint64_t first, uint64_t second) {
  return as_order(hash_combine(first, second)) | ((first | second) & restored_order);
}

}  // namespace scree
