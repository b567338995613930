#include "core/physics/rigid/glue/network.hpp"

#include <algorithm>
#include <numeric>

#include "core/base/execution.hpp"

namespace scree::physics {
namespace {

/// A level of this many pieces is solved directly.
constexpr int32_t few_pieces = 16;
constexpr int most_rounds = 100;

double dot(std::span<const Screw> a, std::span<const Screw> b) {
  double sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += dot(a[i], b[i]);
  return sum;
}

double sum_of_forces(std::span<const Screw> loads) {
  double sum = 0;
  for (const Screw& load : loads) sum += length(load.linear);
  return sum;
}

using Six = std::array<double, 6>;
Six numbers_of(const Screw& screw) { return std::bit_cast<Six>(screw); }
Screw screw_of(const double* six) { return {{six[0], six[1], six[2]}, {six[3], six[4], six[5]}}; }

}  // namespace

SpringNetwork::Level::Level(int32_t count, std::span<const Link> all) : starts(count + 1), grounds(count) {
  std::vector<int32_t> ends(count + 1);
  for (const Link& link : all) {
    if (link.b < 0) {
      grounds[link.a] += link.spring;
    } else if (link.a != link.b) {
      ++ends[std::min(link.a, link.b) + 1];
    }
  }
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  std::vector<const Link*> sorted(ends.back());
  for (const Link& link : all) {
    if (link.b >= 0 && link.a != link.b) sorted[ends[std::min(link.a, link.b)]++] = &link;
  }
  std::vector<int32_t> place_of(count, -1);
  links.reserve(sorted.size());
  for (int32_t piece = 0, at = 0; piece < count; ++piece) {
    for (; at < ends[piece]; ++at) {
      const int32_t other = std::max(sorted[at]->a, sorted[at]->b);
      if (place_of[other] >= starts[piece]) {
        links[place_of[other]].spring += sorted[at]->spring;
      } else {
        place_of[other] = int32_t(links.size());
        links.push_back({piece, other, sorted[at]->spring});
      }
    }
    starts[piece + 1] = int32_t(links.size());
  }
}

std::vector<int32_t> SpringNetwork::Level::paired() const {
  std::vector<std::pair<double, int32_t>> stiffest(size(), {-1, 0});
  for (const Link& link : links) {
    stiffest[link.a] = std::max(stiffest[link.a], {link.spring.stiffness, link.b});
    stiffest[link.b] = std::max(stiffest[link.b], {link.spring.stiffness, link.a});
  }
  std::vector<int32_t> numbers(size(), -1);
  int32_t count = 0;
  for (int32_t piece = 0; piece < size(); ++piece) {
    if (numbers[piece] >= 0) continue;
    std::pair<double, int32_t> best{stiffest[piece].first / 4, -1};
    for (const Link& link : links_of(piece)) {
      if (numbers[link.b] < 0 && link.spring.stiffness > best.first) best = {link.spring.stiffness, link.b};
    }
    if (best.second >= 0) numbers[piece] = numbers[best.second] = count++;
  }
  for (int32_t piece = 0; piece < size(); ++piece) {
    if (numbers[piece] >= 0) continue;
    int32_t& neighbors = numbers[stiffest[piece].second];
    if (neighbors < 0) neighbors = count++;
    numbers[piece] = neighbors;
  }
  return numbers;
}

SpringNetwork::Level SpringNetwork::Level::merged(std::span<const int32_t> numbers) const {
  std::vector<Link> all;
  all.reserve(links.size());
  for (const Link& link : links) {
    if (numbers[link.a] != numbers[link.b]) all.push_back({numbers[link.a], numbers[link.b], link.spring});
  }
  for (int32_t piece = 0; piece < size(); ++piece) {
    if (grounds[piece].stiffness > 0) all.push_back({numbers[piece], -1, grounds[piece]});
  }
  return {std::ranges::max(numbers) + 1, all};
}

void SpringNetwork::Level::multiply(std::span<const Screw> moved, Screws& result) const {
  result.assign(size(), {});
  for (int32_t piece = 0; piece < size(); ++piece) {
    Screw own = grounds[piece].stiffness > 0 ? grounds[piece] * moved[piece] : Screw();
    for (const Link& link : links_of(piece)) {
      const Screw load = link.spring * (moved[piece] - moved[link.b]);
      own += load;
      result[link.b] -= load;
    }
    result[piece] += own;
  }
}

SpringNetwork::SpringNetwork(int32_t piece_count, std::span<const Link> links) {
  levels_.emplace_back(piece_count, links);
  while (levels_.back().size() > few_pieces) {
    Level& level = levels_.back();
    std::vector<Spring> sums = level.grounds;
    for (const Link& link : level.links) {
      sums[link.a] += link.spring;
      sums[link.b] += link.spring;
    }
    level.alone = std::vector<Yielding>(sums.begin(), sums.end());
    level.parents = level.paired();
    Level coarse = level.merged(level.parents);
    // Each level is visited twice as often as the one above, so it has to be less than half as large.
    if (coarse.size() > few_pieces) {
      const std::vector<int32_t> again = coarse.paired();
      for (int32_t& parent : level.parents) parent = again[parent];
      coarse = coarse.merged(again);
    }
    levels_.push_back(std::move(coarse));
  }
  factor_last();
}

// By hand, since a library would order its sums by the size of the processor's cache.
void SpringNetwork::factor_last() {
  const Level& level = levels_.back();
  const size_t size = 6 * size_t(level.size());
  factor_.assign(size * size, 0);
  const auto add = [&](const Spring& spring, size_t row, size_t column, double sign) {
    for (size_t i = 0; i < 6; ++i) {
      Six unit{};
      unit[i] = sign;
      const Six load = numbers_of(spring * screw_of(unit.data()));
      for (size_t j = 0; j < 6; ++j) factor_[(6 * row + i) * size + 6 * column + j] += load[j];
    }
  };
  for (int32_t piece = 0; piece < level.size(); ++piece) add(level.grounds[piece], piece, piece, 1);
  for (const Link& link : level.links) {
    add(link.spring, link.a, link.a, 1);
    add(link.spring, link.b, link.b, 1);
    add(link.spring, link.b, link.a, -1);
  }
  for (size_t row = 0; row < size; ++row) {
    double* own = &factor_[row * size];
    for (size_t column = 0; column <= row; ++column) {
      const double* other = &factor_[column * size];
      const double rest = own[column] - std::inner_product(own, own + column, other, 0.0);
      own[column] = column < row ? rest / other[column] : std::sqrt(std::max(rest, 1e-14 * own[row]));
    }
  }
}

void SpringNetwork::solve_last(std::span<const Screw> loads, Screws& motions) const {
  const size_t size = 6 * loads.size();
  std::array<double, size_t{6} * few_pieces> values{};
  for (size_t i = 0; i < loads.size(); ++i) std::ranges::copy(numbers_of(loads[i]), &values[6 * i]);
  for (size_t row = 0; row < size; ++row) {
    const double* own = &factor_[row * size];
    values[row] = (values[row] - std::inner_product(own, own + row, values.data(), 0.0)) / own[row];
  }
  for (size_t row = size; row-- > 0;) {
    const double* own = &factor_[row * size];
    const double value = values[row] /= own[row];
    for (size_t column = 0; column < row; ++column) values[column] -= own[column] * value;
  }
  motions.resize(loads.size());
  for (size_t i = 0; i < loads.size(); ++i) motions[i] = screw_of(&values[6 * i]);
}

void SpringNetwork::cycle(size_t depth, std::span<const Screw> loads, Screws& motions) {
  if (depth + 1 == levels_.size()) return solve_last(loads, motions);
  Level &level = levels_[depth], &coarse = levels_[depth + 1];
  Screws& sums = level.sums;
  motions.resize(loads.size());

  // Gauss-Seidel from the first piece to the last leaves only the pull of later pieces unbalanced.
  sums.assign(loads.begin(), loads.end());
  for (int32_t piece = 0; piece < level.size(); ++piece) {
    const Screw own = motions[piece] = level.alone[piece] * sums[piece];
    for (const Link& link : level.links_of(piece)) sums[link.b] += link.spring * own;
  }
  coarse.loads.assign(coarse.size(), {});
  for (const Link& link : level.links) coarse.loads[level.parents[link.a]] += link.spring * motions[link.b];
  solve_roughly(depth + 1);

  sums.assign(loads.begin(), loads.end());
  for (int32_t piece = 0; piece < level.size(); ++piece) {
    const Screw own = motions[piece] + coarse.motions[level.parents[piece]];
    for (const Link& link : level.links_of(piece)) sums[link.b] += link.spring * own;
  }
  for (int32_t piece = level.size(); piece-- > 0;) {
    Screw sum = sums[piece];
    for (const Link& link : level.links_of(piece)) sum += link.spring * motions[link.b];
    motions[piece] = level.alone[piece] * sum;
  }
}

void SpringNetwork::solve_roughly(size_t depth) {
  Level& level = levels_[depth];
  cycle(depth, level.loads, level.motions);
  if (depth + 1 == levels_.size()) return;
  level.multiply(level.motions, level.first_loads);
  const double first_work = dot(level.motions, level.first_loads);
  if (!(first_work > 0)) return;
  const double first_step = dot(level.motions, level.loads) / first_work;
  for (int32_t i = 0; i < level.size(); ++i) level.loads[i] -= level.first_loads[i] * first_step;

  cycle(depth, level.loads, level.second);
  level.multiply(level.second, level.second_loads);
  const double shared = dot(level.second, level.first_loads) / first_work;
  const double second_work = dot(level.second, level.second_loads) - shared * shared * first_work;
  const double second_step = second_work > 0 ? dot(level.second, level.loads) / second_work : 0;
  for (int32_t i = 0; i < level.size(); ++i)
    level.motions[i] = level.motions[i] * (first_step - shared * second_step) + level.second[i] * second_step;
}

void SpringNetwork::solve(std::span<const Screw> loads, std::span<Screw> motions) {
  Level& level = levels_[0];
  Screws &left = level.loads, &estimate = level.motions, &way = level.second, &way_loads = level.second_loads;
  if (levels_.size() == 1) {
    solve_last(loads, estimate);
    std::ranges::copy(estimate, motions.begin());
    return;
  }
  // The start is scaled to fit, since it may be from a blow that has passed.
  level.multiply(motions, left);
  const double held = dot(motions, left), fit = held > 0 ? dot(motions, loads) / held : 0;
  for (size_t i = 0; i < loads.size(); ++i) {
    motions[i] = fit != 0 ? motions[i] * fit : Screw();
    left[i] = fit != 0 ? loads[i] - left[i] * fit : loads[i];
  }
  // In a slender structure nearly all the work is that of bending, which would hide an error in the forces.
  const double negligible = 0.02 * sum_of_forces(loads);
  double gained = 0, way_work = 0;
  way.assign(loads.size(), {});
  for (int round = 0; round < most_rounds; ++round) {
    if (loads.size() > 1000) check_canceled();
    cycle(0, left, estimate);
    const double shared = round > 0 ? dot(estimate, way_loads) / way_work : 0;
    for (size_t i = 0; i < loads.size(); ++i) way[i] = estimate[i] - way[i] * shared;
    level.multiply(way, way_loads);
    way_work = dot(way, way_loads);
    if (!(way_work > 0)) return;
    const double step = dot(way, left) / way_work, gain = step * step * way_work;
    for (size_t i = 0; i < loads.size(); ++i) {
      motions[i] += way[i] * step;
      left[i] -= way_loads[i] * step;
    }
    gained += gain;
    const double small = 1e-4 * gained + 1e-7 * fit * fit * held;
    if (gain <= small && (gain <= 1e-8 * small || sum_of_forces(left) <= negligible)) return;
  }
}

}  // namespace scree::physics
