#include "core/io/rounding.hpp"

#include <fmt/core.h>

namespace scree::io {

bool loses_digits(double value) {
  const double error = std::abs(value - float(value));
  if (!(error > 0)) return false;
  if (std::isinf(error)) return true;
  // From the coarsest decimal place that matters to the finest that the error leaves alone.
  double unit = error < 0.5 ? 1 : std::pow(10, std::ceil(std::log10(error)) + 1);
  while (error <= 0.501 * unit) {
    const double units = value / unit;
    if (std::abs(units - std::rint(units)) <= 2e-15 * std::abs(units)) return false;
    unit /= 10;
  }
  return true;
}

void Rounding::add(const Rounding& other) {
  low_ = std::min(low_, other.low_);
  high_ = std::max(high_, other.high_);
  if (other.error_ > error_) note(other.value_, other.error_);
}

const Rounding* Rounding::worst_of(std::span<const Rounding> axes) {
  if (axes.empty()) return nullptr;
  const Rounding& worst = *std::ranges::max_element(axes, {}, &Rounding::error_);
  const double extent = std::ranges::max_element(axes, {}, &Rounding::extent)->extent();
  const double size = std::abs(worst.value_);
  // Past 64-bit integers, a number is a quantity, of which the leading digits are what counts.
  const bool is_coarse = worst.error_ > coarse && (size < 2e19 || std::isinf(worst.error_));
  // A constant with a double's own noise on it has no differences to lose.
  const bool is_blurred = worst.error_ > share_of_extent * extent && extent > 1e-13 * size;
  return is_coarse || is_blurred ? &worst : nullptr;
}

std::string Rounding::example() const {
  const double rounded = float(value_);
  return std::abs(value_) >= 1e4 ? fmt::format("{} becomes {}", value_, rounded)
                                 : fmt::format("{} becomes {:.9g}", value_, rounded);
}

}  // namespace scree::io
