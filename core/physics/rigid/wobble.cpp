#include "core/physics/rigid/wobble.hpp"

#include <algorithm>
#include <utility>

namespace scree::physics {
namespace {

/// As `rotation * vector`, whose call would take longer than all else here.
Vector turned(Rotation rotation, Vector vector) {
  const Vector axis{rotation.x, rotation.y, rotation.z}, across = cross(axis, vector) * 2;
  return vector + across * rotation.w + cross(axis, across);
}

/// Euler's equations for a free body, by the implicit midpoint rule, which keeps both the energy and the size
/// of the angular momentum. `spin` is in the principal axes.
Vector tumbled(Vector spin, Vector moments, float duration) {
  using Triple = std::array<double, 3>;
  constexpr double longest_turn = 0.05, most_pieces = 256;
  const Triple coupling{(double(moments.y) - moments.z) / moments.x,
                        (double(moments.z) - moments.x) / moments.y,
                        (double(moments.x) - moments.y) / moments.z};
  const double rate =
      length(spin) * std::max({std::abs(coupling[0]), std::abs(coupling[1]), std::abs(coupling[2])});
  // Pieces short enough for the iteration to converge, and for the wobble to keep its pace.
  const int pieces = static_cast<int>(std::min(rate * duration / longest_turn + 1, most_pieces));
  const double half = std::min(double(duration) / pieces, longest_turn / rate) / 2;
  Triple now{spin.x, spin.y, spin.z};
  const double settled = 1e-7 * length(spin);
  for (int piece = 0; piece < pieces; ++piece) {
    Triple middle = now;
    for (int round = 0; round < 16; ++round) {
      const Triple last = middle;
      middle[0] = now[0] + half * coupling[0] * middle[1] * middle[2];
      middle[1] = now[1] + half * coupling[1] * middle[2] * middle[0];
      middle[2] = now[2] + half * coupling[2] * middle[0] * middle[1];
      if (std::abs(middle[1] - last[1]) + std::abs(middle[2] - last[2]) + std::abs(middle[0] - last[0]) <=
          settled)
        break;
    }
    for (int axis = 0; axis < 3; ++axis) now[axis] = 2 * middle[axis] - now[axis];
  }
  return {float(now[0]), float(now[1]), float(now[2])};
}

}  // namespace

Vector Wobble::begin(Vector spin, Rotation axes, Vector moments, float duration) {
  given_ = {};
  if ((moments.x == moments.y && moments.y == moments.z) || !(dot(spin, spin) > 1e-4F)) return spin;
  // The engine adds its torques afterward. Unless half of them come first, a gyroscope droops and a wheel
  // that is out of true slows down.
  const Vector own = turned(inverse(axes), spin + expected_ / 2);
  return given_ = spin + turned(axes, tumbled(own, moments, duration) - own);
}

void Wobble::end(Vector spin, Rotation before, Rotation after) {
  if (given_ == Vector{}) {
    *this = {};
    return;
  }
  const Vector added = spin - std::exchange(given_, {});
  // A torque is expected again only if it was steady, as the world or as the body sees it. An impact is not.
  const auto square = [](Vector v) { return dot(v, v); };
  const float in_world = square(added - added_), in_body = square(added - carried_);
  added_ = added;
  carried_ = turned(after, turned(inverse(before), added));
  expected_ = std::min(in_world, in_body) > square(added) / 4 ? Vector{}
              : in_world < in_body                            ? added_
                                                              : carried_;
}

}  // namespace scree::physics
