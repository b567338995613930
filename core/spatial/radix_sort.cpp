#include "core/spatial/radix_sort.hpp"

#include <algorithm>

#include "core/base/parallel.hpp"

namespace scree {

void radix_sort(Scratch<uint64_t>& items, int first_bit, int bit_count) {
  if (bit_count == 0 || items.size() < 2) return;
  constexpr int widest_digit = 11;
  const size_t grain = std::clamp<size_t>(range_count(items.size(), 4), 1U << 13U, 1U << 16U);
  const int passes = (bit_count + widest_digit - 1) / widest_digit;
  const int digit_bits = (bit_count + passes - 1) / passes;
  const size_t digits = size_t{1} << digit_bits, ranges = range_count(items.size(), grain);
  const Scratch<uint32_t> places(ranges * digits);
  Scratch<uint64_t> other(items.size());

  for (int shift = first_bit; shift < first_bit + bit_count; shift += digit_bits) {
    const uint64_t* from = items.data();
    uint64_t* to = other.data();
    const auto digit_of = [shift, mask = digits - 1](uint64_t item) { return item >> shift & mask; };
    parallel_for(items.size(), grain, [&](size_t begin, size_t end) {
      const auto digit = digit_of;
      uint32_t* counts = &places[begin / grain * digits];
      std::fill_n(counts, digits, 0);
      for (size_t i = begin; i < end; ++i) ++counts[digit(from[i])];
    });
    uint32_t place = 0;
    for (size_t digit = 0; digit < digits; ++digit) {
      for (size_t range = 0; range < ranges; ++range) {
        const uint32_t count = std::exchange(places[range * digits + digit], place);
        place += count;
      }
    }
    parallel_for(items.size(), grain, [&](size_t begin, size_t end) {
      const auto digit = digit_of;
      uint32_t* next = &places[begin / grain * digits];
      for (size_t i = begin; i < end; ++i) to[next[digit(from[i])]++] = from[i];
    });
    std::swap(items, other);
  }
}

}  // namespace scree
