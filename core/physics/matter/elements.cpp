#include "core/physics/matter/elements.hpp"

#include <bit>

#include "core/base/parallel.hpp"
#include "core/mesh/precise.hpp"
#include "core/physics/matter/ropes.hpp"

namespace scree::matter {
namespace {

using Point = Fabric::Point;

/// The highest of the rates that the parts need, each by the mean square over its elements.
class Rates {
 public:
  explicit Rates(const Fabric& fabric)
      : parts_(fabric.sweep.parts.numbers), sums_(fabric.sweep.parts.count) {}
  void add(int32_t point, double squared_rate) {
    sums_[parts_[point]].first += std::min(squared_rate, 4.0 * highest_rate * highest_rate);
    ++sums_[parts_[point]].second;
  }
  float highest() const {
    double most = 0;
    for (const auto& [sum, count] : sums_) most = std::max(most, count > 0 ? sum / count : 0);
    return float(std::sqrt(most));
  }

 private:
  const std::vector<int32_t>& parts_;
  std::vector<std::pair<double, double>> sums_;
};

Membranes::Element membrane_of(const Fabric& fabric, const Fabric::Triangle& triangle, Rates& rates) {
  const auto [x, y] = triangle.apex();
  const float base = triangle.lengths[0], a = 1 / base, b = -x / (base * y), c = 1 / y,
              area = triangle.area();
  const float stiffness = fabric.mean(&Point::stretch_stiffness, triangle.points),
              mass = fabric.mean(&Point::mass, triangle.points);
  const float reach = (2 * a * a + b * b + c * c + (b + c) * (b + c)) / mass;
  rates.add(triangle.points[0], double(stiffness) * area * reach / 2);
  // Real cloth gives way by wrinkles that are finer than its triangles. These could only fold along their
  // edges, and would be as stiff as paper, unless pressing is easy. So its stiffness under pressure is about
  // 100 times the weight of a square meter of it, plus a term for bending.
  const float pressing =
      1000 * mass / (2 * area) + 500 * fabric.mean(&Point::bend_stiffness, triangle.points) / area;
  const float attained = std::min(stiffness, stiffness_per_mass * mass * usual_rate * usual_rate);
  return {triangle.points, {a, b, c, stiffness * area, pressing < attained ? pressing / attained : 1}};
}

void add_bend(const Fabric& fabric, const Fabric::Hinge& hinge, std::vector<FlatBends::Element>& flat,
              std::vector<Hinges::Element>& curved, Rates& rates) {
  const std::array points{hinge.edge.ends.first, hinge.edge.ends.second, hinge.wings[0], hinge.wings[1]};
  const float modulus = fabric.mean(&Point::bend_stiffness, std::array{points[0], points[1]}),
              length = hinge.edge.length;
  if (modulus == 0) return;
  std::array<float, 4> weights{};
  float heights = 0;
  for (int side = 0; side < 2; ++side) {
    const auto [x, y] = Fabric::Triangle{{}, {length, hinge.reaches[side][1], hinge.reaches[side][0]}}.apex();
    if (!(y > 1e-4F * length)) return;
    weights[2 + side] = 1 / y;
    weights[0] -= (1 - x / length) / y;
    weights[1] -= x / length / y;
    heights += y;
  }
  // With 2 it would be exact for a cylinder, but a mesh gives way by twisting a little.
  const float stiffness = 2.25F * modulus * length / heights;
  double reach = 0;
  for (size_t i = 0; i < 4; ++i) reach += weights[i] * weights[i] / fabric.points[points[i]].mass;
  rates.add(points[0], stiffness * reach);
  if (std::abs(hinge.angle) > 1e-3F)
    return curved.push_back({points, {stiffness, std::cos(hinge.angle), std::sin(hinge.angle)}});
  for (float& weight : weights) weight *= std::sqrt(stiffness);
  flat.push_back({points, weights});
}

void add_bend(const Fabric& fabric, const Fabric::Edge& before, const Fabric::Edge& after,
              std::vector<FlatBends::Element>& flat, Rates& rates) {
  const int32_t middle = after.ends.first;
  const float root = std::sqrt(2 * fabric.points[middle].bend_stiffness / (before.length + after.length));
  if (root == 0) return;
  const float first = root / before.length, last = root / after.length;
  rates.add(middle, 1.5 * double(first + last) * (first + last) / fabric.points[middle].mass);
  flat.push_back({{middle, before.ends.first, after.ends.second, middle}, {-first - last, first, last, 0}});
}

Solids::Element solid_of(const Fabric& fabric, const std::array<int32_t, 4>& points, Rates& rates) {
  const auto edge = [&](int tip) {
    return Precise(fabric.points[points[tip]].rest) - fabric.points[points[0]].rest;
  };
  const double six_volumes = dot(edge(1), cross(edge(2), edge(3)));
  const double modulus = fabric.mean(&Point::stiffness, points),
               ratio = std::min(fabric.mean(&Point::poisson, points), 0.499F);
  const double shear = modulus / (2 + 2 * ratio) * six_volumes / 6, swell = shear / (1 - 2 * ratio);
  Solids::Element element{points, {}};
  Precise sum;
  double reach = 0;
  for (int tip = 1; tip < 4; ++tip) {
    const Precise row = cross(edge(tip % 3 + 1), edge((tip + 1) % 3 + 1)) * (1 / six_volumes);
    for (int axis = 0; axis < 3; ++axis) element.values[3 * (tip - 1) + axis] = float(row[axis]);
    sum = sum + row;
    reach += dot(row, row) / fabric.points[points[tip]].mass;
  }
  element.values[9] = float(shear);
  element.values[10] = float(swell);
  rates.add(points[0], (2 * swell + shear) * (reach + dot(sum, sum) / fabric.points[points[0]].mass));
  return element;
}

class Arranger {
 public:
  Arranger(const Sweep& sweep, std::array<std::vector<Task>, 3>& phases)
      : phases_(phases), ranks_(sweep.order.size()), colors_(ranks_.size()) {
    for (size_t rank = 0; rank < ranks_.size(); ++rank) ranks_[sweep.order[rank]] = rank;
    constexpr size_t least_band = 1200, least_waves = 8;
    const size_t count = std::bit_floor(
        std::max<size_t>(ranks_.size() / std::max(least_band, least_waves * sweep.widest_wave), 1));
    band_ = range_count(ranks_.size(), count);
    phases[0].resize(count);
    phases[1].resize(count + 1);
    phases[2].resize(1);
  }

  template <class B>
  void add(const std::vector<typename B::Element>& elements, std::vector<B> Task::* batches) {
    std::array<std::vector<std::vector<int32_t>>, 3> own;
    for (size_t phase = 0; phase < 3; ++phase) own[phase].resize(phases_[phase].size());
    for_each_index(elements.size(), [&](int32_t number) {
      const auto [low, high] =
          std::ranges::minmax(elements[number].points, {}, [&](int32_t point) { return ranks_[point]; });
      size_t phase = 0;
      const auto band_of = [&](int32_t point) {
        return phase == 2 ? 0 : (ranks_[point] + phase * (band_ / 2)) / band_;
      };
      while (band_of(low) != band_of(high)) ++phase;
      own[phase][band_of(low)].push_back(number);
    });
    for (size_t phase = 0; phase < 3; ++phase) {
      parallel_for(own[phase].size(), 1, [&](size_t task, size_t /*end*/) {
        while (!own[phase][task].empty()) color(elements, own[phase][task], phases_[phase][task].*batches);
      });
    }
  }

 private:
  /// Leaves in `numbers` those that 64 colors are not enough for.
  template <class B>
  void color(const std::vector<typename B::Element>& elements, std::vector<int32_t>& numbers,
             std::vector<B>& batches) {
    std::array<std::vector<int32_t>, 65> by_color;
    for (const int32_t number : numbers) {
      uint64_t taken = 0;
      for (const int32_t point : elements[number].points) taken |= colors_[point];
      by_color[std::countr_one(taken)].push_back(number);
      for (const int32_t point : elements[number].points) colors_[point] |= (taken + 1) & ~taken;
    }
    for (const int32_t number : numbers) {
      for (const int32_t point : elements[number].points) colors_[point] = 0;
    }
    for (const std::vector<int32_t>& alike : std::span(by_color).first(64)) {
      for (size_t first = 0; first < alike.size(); first += batch_size) {
        B& batch = batches.emplace_back();
        for (size_t lane = 0; lane < batch_size; ++lane)
          batch.set(lane, elements[alike[std::min(first + lane, alike.size() - 1)]]);
      }
    }
    batches.shrink_to_fit();
    numbers = std::move(by_color[64]);
  }

  std::array<std::vector<Task>, 3>& phases_;
  std::vector<size_t> ranks_;
  /// By point: those of its elements.
  std::vector<uint64_t> colors_;
  size_t band_;
};

}  // namespace

std::vector<float> inertias_of(const Fabric& fabric) {
  std::vector<float> inertias;
  std::vector<int32_t> wave, next, sizes(fabric.sweep.parts.count);
  std::vector<bool> is_seen(fabric.points.size());
  for (int32_t i = 0; const Point& point : fabric.points) {
    inertias.push_back(point.mass);
    ++sizes[fabric.sweep.parts.numbers[i]];
    if (point.is_pinned && point.stuff == Stuff::Cloth) {
      wave.push_back(i);
      is_seen[i] = true;
    }
    ++i;
  }
  if (wave.empty()) return inertias;
  const Adjacency neighbors = neighbors_of(inertias.size(), fabric.links);
  for (float distance = 1; !wave.empty(); ++distance, wave = std::exchange(next, {})) {
    for (const int32_t from : wave) {
      const float reach = std::sqrt(float(sizes[fabric.sweep.parts.numbers[from]])) / 10;
      for (const int32_t to : distance < reach ? neighbors.of(from) : std::span<const int32_t>()) {
        if (is_seen[to]) continue;
        is_seen[to] = true;
        next.push_back(to);
        const float enough =
            fabric.points[to].stretch_stiffness / (stiffness_per_mass * usual_rate * usual_rate);
        inertias[to] =
            std::max(inertias[to], std::min(inertias[to] * reach * reach / (distance * distance), enough));
      }
    }
  }
  return inertias;
}

Elements::Elements(const Fabric& fabric) {
  if (fabric.points.empty()) return;
  Arranger arranger(fabric.sweep, phases_);
  Rates stretching(fabric), others(fabric);
  std::vector<Membranes::Element> membranes;
  for (const Fabric::Triangle& triangle : fabric.triangles)
    membranes.push_back(membrane_of(fabric, triangle, stretching));
  arranger.add(membranes, &Task::membranes);

  std::vector<FlatBends::Element> flat;
  std::vector<Hinges::Element> curved;
  for (const Fabric::Hinge& hinge : fabric.hinges) add_bend(fabric, hinge, flat, curved, others);
  for (const std::vector<Fabric::Edge>& chain : chains_of(fabric)) {
    for (size_t i = 1; i < chain.size(); ++i) {
      if (fabric.points[chain[i].ends.first].stuff == Stuff::Rope)
        add_bend(fabric, chain[i - 1], chain[i], flat, others);
    }
  }
  arranger.add(flat, &Task::flat_bends);
  arranger.add(curved, &Task::hinges);

  std::vector<Solids::Element> solids;
  for (const std::array<int32_t, 4>& points : fabric.tetrahedra)
    solids.push_back(solid_of(fabric, points, others));
  arranger.add(solids, &Task::solids);
  for (std::vector<Task>& tasks : phases_)
    std::erase_if(tasks, [](const Task& task) {
      return task.membranes.empty() && task.flat_bends.empty() && task.hinges.empty() && task.solids.empty();
    });
  stretching_rate_ = stretching.highest();
  other_rate_ = others.highest();
}

void Elements::solve(Points& points, float duration) const {
  for (const std::vector<Task>& tasks : phases_) {
    parallel_for(tasks.size(), 1, [&](size_t task, size_t /*end*/) {
      matter::solve(tasks[task], points.base.data(), points.shift.data(), duration);
    });
  }
}

}  // namespace scree::matter
