#include "core/physics/flow/swarm.hpp"

#include <numbers>

#include "core/base/hash.hpp"
#include "core/physics/rigid/bodies.hpp"

namespace scree::matter {
namespace {

constexpr size_t task_size = 8 * chunk_size;
constexpr float far_away = 1e15F, ball_drag = 0.47F;

/// Up to 1 along each axis.
Quad jitter(int32_t row, float packing) {
  const uint64_t bits = hash_combine(uint64_t(row), std::bit_cast<uint32_t>(packing));
  return Quad{float(int16_t(bits)), float(int16_t(bits >> 16U)), float(int16_t(bits >> 32U))} / 32768;
}

/// What a Survey is made from.
struct Tally {
  void add(const Tally& other) {
    bounds.add(other.bounds);
    velocity += other.velocity;
    load += other.load;
    sums += other.sums;
    lowest = std::min(lowest, other.lowest);
    most_square = std::max(most_square, other.most_square);
  }

  Span bounds;
  Quad velocity{}, load{};
  /// Of 1, of the heights, and of the speeds' second and eighth powers.
  Quad sums{};
  float lowest = INFINITY, most_square = 0;
};

}  // namespace

Traits::Traits(const Attributes& points)
    : masses(points, builtin::mass),
      radii(points, builtin::radius),
      frictions(points, builtin::friction),
      dampings(points, damping),
      cohesions(points, cohesion),
      viscosities(points, viscosity),
      tensions(points, surface_tension),
      groups(points, builtin::collision_group),
      masks(points, builtin::collision_mask),
      pins(points, pinned) {}

Swarm::Swarm(const Attributes& points, const Traits& traits, std::span<const int32_t> given, Quad origin,
             const physics::Step& step)
    : traits(traits),
      size(given.size()),
      origin(origin),
      gravity(limited(quad(step.gravity), most_acceleration)),
      places(padded_size()),
      velocities(padded_size()),
      spare(padded_size()),
      rows(size),
      mobilities(padded_size()),
      packings(padded_size()),
      excesses(padded_size()) {
  const Vectors lasts(points, last_position), speeds(points, builtin::velocity);
  const Column<float> packed(points, packing), excessive(points, excess);
  struct Sums {
    float least_radius = INFINITY, most_radius = 0, least_mass = INFINITY, mass = 0;
    Word groups = ~0U, masks = ~0U, pins = 0;
  };
  std::vector<Sums> all(range_count(size, task_size));
  parallel_for(size, task_size, [&](size_t begin, size_t end) {
    Sums sums;
    for (size_t i = begin; i < end; ++i) {
      const int32_t row = rows[i] = given[i];
      const float radius = traits.radii[row], own = traits.masses[row];
      const bool is_pinned = traits.pins[row] != 0;
      // The graph may have written anything here.
      packings[i] = packed[row] > 0 ? std::min(packed[row], 1e4F) : 0;
      excesses[i] = excessive[row] > 0 ? std::min(excessive[row], 1e4F) : 0;
      // Twins would never part, nor would a crowd rise that lies in one plane. So new ones and crowded ones
      // are moved a little.
      const float shake = is_pinned ? 0 : packings[i] == 0 ? 1e-3F : excesses[i] > 0.3F ? 0.05F : 0;
      places[i] = with_fourth(
          lasts[row] - origin + (shake > 0 ? jitter(row, packings[i]) * (shake * radius) : Quad{}), radius);
      velocities[i] = limited(lesser(greater(speeds[row], Quad{} - 1e9F), Quad{} + 1e9F), most_speed);
      mobilities[i] = is_pinned ? 0 : 1 / own;
      sums = {std::min(sums.least_radius, radius), std::max(sums.most_radius, radius),
              std::min(sums.least_mass, own),      sums.mass + own,
              sums.groups & traits.groups[row],    sums.masks & traits.masks[row],
              sums.pins | traits.pins[row]};
    }
    all[begin / task_size] = sums;
  });
  Word common = ~0U;
  for (const Sums& sums : all) {
    least_radius = std::min(least_radius, sums.least_radius);
    most_radius = std::max(most_radius, sums.most_radius);
    least_mass = std::min(least_mass, sums.least_mass);
    mass += sums.mass;
    common &= sums.groups & sums.masks;
    if (sums.pins != 0 && !goals_) goals_.emplace(points, builtin::position);
  }
  is_filtered = common == 0;
  for (size_t i = size; i < padded_size(); ++i) {
    places[i] = Quad{far_away};
    velocities[i] = Quad{};
    mobilities[i] = packings[i] = excesses[i] = 0;
  }
  load_forces(points, step.duration * float(step.substeps));
}

void Swarm::load_forces(const Attributes& points, float time) {
  const auto optional = [&](const Builtin& attribute) {
    return points.find(attribute.name) != nullptr ? std::optional(Vectors(points, attribute)) : std::nullopt;
  };
  const std::optional<Vectors> forces = optional(builtin::force), winds = optional(wind);
  if (!forces && !winds && !goals_) return;
  const Column<float> airs(points, air_density);
  loads = List<Quad>(padded_size());
  parallel_for(size, task_size, [&](size_t begin, size_t end) {
    const auto bounded = [](Quad q, float most) {
      return limited(lesser(greater(q, Quad{} - most), Quad{} + most), most);
    };
    for (size_t i = begin; i < end; ++i) {
      loads[i] = mobilities[i] > 0 ? gravity : Quad{};
      if (forces) loads[i] += bounded((*forces)[rows[i]] * mobilities[i], most_acceleration);
      if (!winds) continue;
      const Quad gust = bounded((*winds)[rows[i]], most_speed) - velocities[i];
      const float rate = ball_drag / 2 * std::clamp(airs[rows[i]], 0.0F, 1e6F) * std::numbers::pi_v<float> *
                         radius(i) * radius(i) * length(gust) * mobilities[i];
      loads[i] += gust * std::min(rate, 1 / time);
    }
  });
}

Survey Swarm::survey(Quad up, float floor, bool drifts) const {
  // Against one of them, so that sums of squares keep their digits.
  const Quad frame = drifts ? without_fourth(velocities[size / 2]) : Quad{};
  std::vector<Tally> all(range_count(size, task_size));
  parallel_for(size, task_size, [&](size_t begin, size_t end) {
    Tally tally;
    for (size_t i = begin; i < end; ++i) {
      const Quad velocity = velocities[i] - frame;
      const float height = dot(places[i], up),
                  square = std::min(dot(velocity, velocity), most_speed * most_speed);
      tally.bounds.add(places[i]);
      tally.most_square = std::max(tally.most_square, square);
      if (height < floor) continue;
      tally.velocity += velocity;
      if (!loads.empty()) tally.load += loads[i] - gravity;
      tally.sums += Quad{1, height, square, square * square * (square * square)};
      tally.lowest = std::min(tally.lowest, height);
    }
    all[begin / task_size] = tally;
  });
  Tally whole;
  for (const Tally& tally : all) whole.add(tally);
  Survey result{{without_fourth(whole.bounds.low), without_fourth(whole.bounds.high)},
                std::sqrt(whole.most_square) + length(frame)};
  const float count = whole.sums[0];
  if (count == 0) return result;
  const Quad means = whole.sums / count, velocity = whole.velocity / count;
  // The eighth power heeds a jet of one particle in a thousand, but hardly a few drops of spray.
  result.speed = std::min(1.2F * std::sqrt(std::sqrt(std::sqrt(means[3]))), std::sqrt(whole.most_square));
  result.stir = std::sqrt(std::max(means[2] - dot(velocity, velocity), 0.0F));
  result.weight = length(gravity + whole.load / count);
  // A few that lie far apart bear no load.
  result.head =
      result.weight * (std::clamp(means[1] - whole.lowest, 0.0F, count * most_radius) + most_radius);
  return result;
}

void Swarm::aim_pins(float time) {
  for (size_t i = 0; goals_ && i < size; ++i) {
    if (mobilities[i] == 0) velocities[i] = with_fourth(((*goals_)[rows[i]] - origin - places[i]) / time, 0);
  }
}

void Swarm::accelerate(size_t begin, size_t end, float time) {
  Quad* own = velocities.data();
  if (loads.empty()) {
    const Quad gain = gravity * time;
    for (size_t i = begin; i < end; ++i) own[i] += gain;
  } else {
    for (size_t i = begin; i < end; ++i) own[i] += loads[i] * time;
  }
}

void Swarm::reorder(std::span<const int32_t> order) {
  const auto permute = [&]<class T>(List<T>& values, List<T>& sorted) {
    parallel_for(size, task_size, [&](size_t begin, size_t end) {
      const T* from = values.data();
      T* to = sorted.data();
      for (size_t i = begin; i < end; ++i) to[i] = from[order[i]];
    });
    std::copy(values.begin() + size, values.end(), sorted.begin() + size);
    std::swap(values, sorted);
  };
  for (List<Quad>* values : {&places, &velocities, &loads}) {
    if (!values->empty()) permute(*values, spare);
  }
  List<float> floats(padded_size());
  for (List<float>* values : {&mobilities, &packings, &excesses}) permute(*values, floats);
  floats = {};
  List<int32_t> ints(size);
  permute(rows, ints);
}

void Swarm::store(Attributes& points) const {
  // Rows that lie side by side belong to any of the particles, so each task takes whole planes.
  std::vector<std::pair<float*, int>> planes;
  for (const Builtin* attribute : {&builtin::position, &builtin::velocity, &packing, &excess}) {
    for (int p = 0; p < plane_count(attribute->type); ++p)
      planes.emplace_back(stored(points, *attribute).edit_plane<float>(p), p);
  }
  parallel_for(planes.size(), size > task_size ? 1 : planes.size(), [&](size_t first, size_t last) {
    for (size_t number = first; number < last; ++number) {
      const auto [plane, axis] = planes[number];
      const auto fill = [&, to = plane](const auto& value) {
        for (size_t i = 0; i < size; ++i) {
          const float own = to[rows[i]] = value(i);
          if (!(std::abs(own) < farthest))
            throw Error(fmt::format("{} has been thrown out of all bounds", point_label(points, rows[i])),
                        "look for extreme masses or forces around it");
        }
      };
      if (number < 3) {
        fill([&, along = axis, to = plane](size_t i) {
          return mobilities[i] > 0 ? places[i][along] + origin[along] : to[rows[i]];
        });
      } else if (number < 6) {
        fill([&, along = axis](size_t i) {
          return std::clamp(velocities[i][along], -most_speed, most_speed);
        });
      } else {
        fill([&](size_t i) { return (number == 6 ? packings : excesses)[i]; });
      }
    }
  });
}

}  // namespace scree::matter
