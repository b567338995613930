// Tells whether a file's numbers lose their meaning in 32 bits. Nearly every decimal changes a little. It
// matters for map coordinates, GPS times and large labels, which are far larger than their differences.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <span>
#include <string>

namespace scree::io {

/// Whether the float nearest to the value, printed with as many digits, is another number. That is false of a
/// file that was written from floats, whatever their size.
bool loses_digits(double value);

class Rounding {
 public:
  void add(double value) {
    if (!std::isfinite(value)) return;
    low_ = std::min(low_, value);
    high_ = std::max(high_, value);
    const double error = std::abs(value - float(value));
    if (error > std::max(error_, std::min(share_of_extent * extent(), coarse))) note(value, error);
  }
  void add(const Rounding& other);

  /// The one that loses most, if that matters; else null. They are judged together, as a position's axes are.
  static const Rounding* worst_of(std::span<const Rounding> axes);
  /// "5400000.02 becomes 5400000"
  std::string example() const;

 private:
  static constexpr double share_of_extent = 1e-4;
  /// Reached from 131,072 up. In meters or seconds, no instrument is so coarse.
  static constexpr double coarse = 0.004;

  double extent() const { return high_ - low_; }
  void note(double value, double error) {
    if (!loses_digits(value)) return;
    error_ = error;
    value_ = value;
  }

  double low_ = std::numeric_limits<double>::infinity(), high_ = -low_;
  double error_ = 0, value_ = 0;
};

}  // namespace scree::io
