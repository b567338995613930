// The points that are being simulated.
//
// A place is kept as a base and a small shift. In a short substep gravity moves a point by less than the last
// digit of its position, but not of its shift.
#pragma once

#include <exception>

#include "core/physics/matter/quad.hpp"

namespace scree::matter {

struct Points {
  Quad place(size_t point) const { return without_fourth(base[point]) + shift[point]; }
  /// From one to the other, with all the digits.
  Quad between(size_t from, size_t to) const {
    return without_fourth(base[to] - base[from]) + (shift[to] - shift[from]);
  }
  float mobility(size_t point) const { return base[point][3]; }
  Quad moved(size_t point) const { return shift[point] - start[point]; }

  /// Those after this many are corners of bodies, which matter does not move.
  size_t count = 0;
  /// The fourth number of a base is the inverse of the mass.
  Quads base, shift;
  /// The shift at the start of the substep.
  Quads start;
  /// For matter alone: the part of a substep's move that only mends an overlap, and adds no speed.
  Quads eased;
};

inline constexpr size_t points_per_task = 2048;

/// Why a simulation cannot go on. The solver turns it into an Error that names the point.
struct Trouble : std::exception {
  Trouble(int32_t point, const char* message, const char* hint)
      : point(point), message(message), hint(hint) {}
  static Trouble out_of_bounds(size_t point) {
    return {int32_t(point), "has been thrown out of all bounds",
            "look for extreme masses or forces around it"};
  }

  int32_t point;
  /// It follows the point's label.
  const char *message, *hint;
};

}  // namespace scree::matter
