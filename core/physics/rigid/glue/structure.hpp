// The loads on the bonds of glued bodies, and which of them break.
//
// The pieces are taken to be rigid and the bonds to be one elastic material, whose stiffness cancels out.
// What is not anchored is free to accelerate, which takes up the sum of its loads.
#pragma once

#include <optional>

#include "core/physics/rigid/glue/network.hpp"

namespace scree::physics {

/// A blow counts as its impulse spread over this time.
inline constexpr float blow_time = 1.0F / 120;

class Structure {
 public:
  struct Bond {
    /// The second is -1 for an anchor.
    int32_t a, b;
    /// The normal leads from the first piece to the second.
    Precise center, normal, x_axis, y_axis;
    double area, half_x, half_y;
    float strength, break_force, break_torque;
  };
  struct BondLoad {
    float force = 0, torque = 0, stress = 0;
  };
  /// The load of a contact or a joint. A part that breaks away gives way more, and so gets less of it.
  struct Thrust {
    int32_t piece;
    Precise place, direction;
    Screw load;
    /// The speed that a unit impulse gives whatever pushes.
    double mobility;
  };
  struct Loading {
    /// By piece.
    std::vector<Screw> loads;
    std::vector<Thrust> thrusts;
  };
  struct Breakage {
    std::vector<int32_t> bonds;
    /// Whether anything came loose by it.
    bool falls_apart = false;
  };

  /// Bonds between pieces must connect them all.
  Structure(std::vector<Spring> masses, std::vector<Bond> bonds);

  std::span<const Spring> masses() const { return masses_; }
  /// Of a broken bond, what broke it.
  std::span<const BondLoad> loads() const { return loads_; }
  bool is_measured() const { return is_measured_; }

  /// What each piece has to pass on to its bonds.
  std::vector<Screw> balance(const Loading& loading) const { return balance(whole_, loading); }
  /// From balanced loads to the motions, which are also where it starts from.
  void solve(std::span<const Screw> balanced, std::span<Screw> motions) { solve(whole_, balanced, motions); }
  /// From the motions to `loads`.
  void measure(std::span<const Screw> motions) { measure(whole_, motions); }
  /// Breaks the most overloaded bonds and finds the loads again, until all hold. If any broke, it is of no
  /// further use, except for its `loads`.
  Breakage break_overloaded(const Loading& loading, std::span<Screw> motions);

 private:
  /// Pieces that hang together.
  struct Part {
    std::vector<int32_t> pieces, bonds;
    Spring mass;
    bool is_anchored = false;
    std::optional<SpringNetwork> network;
  };

  std::vector<Part> parts_of(std::span<const int32_t> pieces, std::span<const int32_t> bonds);
  std::vector<Screw> balance(const Part& part, const Loading& loading) const;
  void solve(Part& part, std::span<const Screw> balanced, std::span<Screw> motions) const;
  void measure(const Part& part, std::span<const Screw> motions);
  /// Above 1 it breaks.
  float overload_of(int32_t bond) const;
  /// The more `haste`, the more of the overloaded.
  std::vector<int32_t> first_to_break(const Part& part, int haste) const;

  std::vector<Spring> masses_, springs_;
  std::vector<Bond> bonds_;
  std::vector<BondLoad> loads_;
  /// Each piece's place in its part.
  std::vector<int32_t> places_;
  Part whole_;
  bool is_measured_ = false;
};

}  // namespace scree::physics
