#include "core/physics/rigid/glue/structure.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/algorithms.hpp"
#include "core/base/execution.hpp"

namespace scree::physics {
namespace {

/// Of a stress that presses.
constexpr double pressing_share = 0.1;
/// Bonds within this share of the most overloaded break together. It is raised to the power of the haste,
/// which grows by one whenever this many bonds have been solved for. So a small structure breaks bond by
/// bond, and a large one still takes few rounds.
constexpr float nearly_worst = 0.9F;
constexpr size_t bonds_per_haste = 4000;

/// As of a bar with the bond's face, from the middle of one piece to that of the other.
Spring spring_of(const Structure::Bond& bond, std::span<const Spring> masses) {
  const double reach = length(masses[bond.a].center - bond.center) +
                       (bond.b < 0 ? 0 : length(masses[bond.b].center - bond.center));
  const double stiffness = bond.area / std::max(reach, std::sqrt(bond.area) / 10);
  return {stiffness, bond.center,
          (Tensor::of_arm(bond.x_axis * bond.half_x) + Tensor::of_arm(bond.y_axis * bond.half_y)) *
              (stiffness / 3)};
}

/// At the worst corner of the face. `force` and `torque` are what the second piece does to the first.
double stress_of(const Structure::Bond& bond, Precise force, Precise torque) {
  const double pull = dot(force, bond.normal);
  const double bending = 3 * (std::abs(dot(torque, bond.x_axis)) / bond.half_y +
                              std::abs(dot(torque, bond.y_axis)) / bond.half_x);
  const double shear = length(force - bond.normal * pull) +
                       3 * std::abs(dot(torque, bond.normal)) /
                           std::sqrt(bond.half_x * bond.half_x + bond.half_y * bond.half_y);
  return std::max({pull + bending, (bending - pull) * pressing_share, shear}) / bond.area;
}

}  // namespace

Structure::Structure(std::vector<Spring> masses, std::vector<Bond> bonds)
    : masses_(std::move(masses)), bonds_(std::move(bonds)), loads_(bonds_.size()), places_(masses_.size()) {
  for (const Bond& bond : bonds_) springs_.push_back(spring_of(bond, masses_));
  std::vector<int32_t> numbers(std::max(masses_.size(), bonds_.size()));
  std::iota(numbers.begin(), numbers.end(), 0);
  whole_ = std::move(
      parts_of(std::span(numbers).first(masses_.size()), std::span(numbers).first(bonds_.size()))[0]);
}

std::vector<Structure::Part> Structure::parts_of(std::span<const int32_t> pieces,
                                                 std::span<const int32_t> bonds) {
  std::vector<int32_t> links(pieces.size());
  for (int32_t i = 0; i < int32_t(pieces.size()); ++i) links[i] = places_[pieces[i]] = i;
  const auto root = [&](int32_t piece) { return root_in(links.data(), places_[piece]); };
  for (const int32_t bond : bonds) {
    if (bonds_[bond].b < 0) continue;
    const int32_t a = root(bonds_[bond].a), b = root(bonds_[bond].b);
    links[std::max(a, b)] = std::min(a, b);
  }
  std::vector<Part> parts;
  std::vector<size_t> part_of(pieces.size());
  for (size_t i = 0; i < pieces.size(); ++i) {
    const auto first = size_t(root(pieces[i]));
    part_of[i] = first == i ? parts.size() : part_of[first];
    Part& part = first == i ? parts.emplace_back() : parts[part_of[i]];
    part.pieces.push_back(pieces[i]);
    part.mass += masses_[pieces[i]];
  }
  for (const int32_t bond : bonds) {
    Part& part = parts[part_of[places_[bonds_[bond].a]]];
    part.bonds.push_back(bond);
    part.is_anchored = part.is_anchored || bonds_[bond].b < 0;
  }
  for (const Part& part : parts) {
    for (int32_t i = 0; i < int32_t(part.pieces.size()); ++i) places_[part.pieces[i]] = i;
  }
  return parts;
}

std::vector<Screw> Structure::balance(const Part& part, const Loading& loading) const {
  std::vector<Screw> loads;
  loads.reserve(part.pieces.size());
  for (const int32_t piece : part.pieces) loads.push_back(loading.loads[piece]);
  const Yielding own(part.mass), whole(whole_.mass);
  for (const Thrust& thrust : loading.thrusts) {
    const auto place = size_t(places_[thrust.piece]);
    if (place >= loads.size() || part.pieces[place] != thrust.piece) continue;
    double share = 1;
    if (&part != &whole_ && !part.is_anchored) {
      const Screw unit = Screw::load_at(thrust.place, thrust.direction);
      const double before = thrust.mobility + (whole_.is_anchored ? 0 : dot(unit, whole * unit));
      const double now = thrust.mobility + dot(unit, own * unit);
      if (now > before) share = before / now;
    }
    loads[place] += thrust.load * share;
  }
  if (part.is_anchored) return loads;
  const Screw acceleration = own * std::accumulate(loads.begin(), loads.end(), Screw());
  for (size_t i = 0; i < loads.size(); ++i) loads[i] -= masses_[part.pieces[i]] * acceleration;
  return loads;
}

void Structure::solve(Part& part, std::span<const Screw> balanced, std::span<Screw> motions) const {
  // The loads on a free part add up to nothing, so a tie to the ground carries nothing. It only fixes a
  // place.
  const auto heaviest = size_t(
      std::ranges::max_element(part.pieces, {}, [&](int32_t piece) { return masses_[piece].stiffness; }) -
      part.pieces.begin());
  if (!part.network) {
    std::vector<SpringNetwork::Link> links;
    Spring tie;
    for (const int32_t number : part.bonds) {
      const Bond& bond = bonds_[number];
      links.push_back({places_[bond.a], bond.b < 0 ? -1 : places_[bond.b], springs_[number]});
      if (bond.a == part.pieces[heaviest] || bond.b == part.pieces[heaviest]) tie += springs_[number];
    }
    if (!part.is_anchored) links.push_back({int32_t(heaviest), -1, tie});
    part.network.emplace(int32_t(part.pieces.size()), links);
  }
  const Screw tied = part.is_anchored ? Screw() : motions[part.pieces[heaviest]];
  std::vector<Screw> own;
  own.reserve(part.pieces.size());
  for (const int32_t piece : part.pieces) own.push_back(motions[piece] - tied);
  part.network->solve(balanced, own);
  for (size_t i = 0; i < own.size(); ++i) motions[part.pieces[i]] = own[i];
}

void Structure::measure(const Part& part, std::span<const Screw> motions) {
  for (const int32_t number : part.bonds) {
    const Bond& bond = bonds_[number];
    const Screw motion = (bond.b < 0 ? Screw() : motions[bond.b]) - motions[bond.a];
    const Precise force = motion.shift_at(bond.center) * springs_[number].stiffness,
                  torque = springs_[number].turning * motion.angular;
    loads_[number] = {float(length(force)), float(length(torque)), float(stress_of(bond, force, torque))};
  }
  is_measured_ = true;
}

float Structure::overload_of(int32_t number) const {
  const auto share = [](float load, float most) { return load > most ? std::min(load / most, 1e30F) : 0; };
  const Bond& bond = bonds_[number];
  const BondLoad& load = loads_[number];
  return std::max({share(load.stress, bond.strength), share(load.force, bond.break_force),
                   share(load.torque, bond.break_torque)});
}

std::vector<int32_t> Structure::first_to_break(const Part& part, int haste) const {
  std::vector<int32_t> chosen;
  std::ranges::copy_if(part.bonds, std::back_inserter(chosen),
                       [&](int32_t bond) { return overload_of(bond) > 0; });
  if (chosen.empty()) return chosen;
  std::vector<float> worst_at(part.pieces.size());
  for (const int32_t bond : chosen) {
    for (const int32_t piece : {bonds_[bond].a, bonds_[bond].b}) {
      if (piece >= 0) worst_at[places_[piece]] = std::max(worst_at[places_[piece]], overload_of(bond));
    }
  }
  float least = std::ranges::max(worst_at);
  for (int i = 0; i <= haste; ++i) least *= nearly_worst;
  // While `haste` is low, a bond waits for a worse one on the same piece, whose breaking may relieve it.
  std::erase_if(chosen, [&](int32_t number) {
    const Bond& bond = bonds_[number];
    const float rival = std::max(worst_at[places_[bond.a]], bond.b < 0 ? 0 : worst_at[places_[bond.b]]);
    return overload_of(number) < std::max(least, haste < 3 ? 0.999F * rival : 0);
  });
  return chosen;
}

Structure::Breakage Structure::break_overloaded(const Loading& loading, std::span<Screw> motions) {
  Breakage breakage;
  std::vector<Part> waiting;
  size_t solved = 0;
  const auto break_in = [&](const Part& part) {
    const std::vector<int32_t> broken = first_to_break(part, int(solved / bonds_per_haste));
    if (broken.empty()) return;
    breakage.bonds.insert(breakage.bonds.end(), broken.begin(), broken.end());
    std::vector<int32_t> left;
    std::ranges::set_difference(part.bonds, broken, std::back_inserter(left));
    std::vector<Part> parts = parts_of(part.pieces, left);
    breakage.falls_apart =
        breakage.falls_apart || parts.size() > 1 || parts[0].is_anchored != part.is_anchored;
    for (Part& next : parts) {
      if (!next.bonds.empty()) waiting.push_back(std::move(next));
    }
  };
  break_in(whole_);
  while (!waiting.empty()) {
    check_canceled();
    Part part = std::move(waiting.back());
    waiting.pop_back();
    solve(part, balance(part, loading), motions);
    measure(part, motions);
    solved += part.bonds.size();
    break_in(part);
  }
  return breakage;
}

}  // namespace scree::physics
