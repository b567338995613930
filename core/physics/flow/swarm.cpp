#include "core/physics/flow/swarm.hpp"

#include <numbers>

#include "core/base/hash.hpp"
#include "core/physics/rigid/bodies.hpp"

namespace scree::matter {
namespace {

constexpr size_t task_size = 8 * chunk_size;
constexpr float far_away = 1e15F, ball_drag = 0.47F;


/// A new particle is moved by up to this share of its radius. Otherwise twins would never part, and a lattice of
/// grains would stand for ever.
Quad jitter(int32_t row) {
  constexpr float share = 1e-3F;
  const uint64_t bits = mix_bits(uint64_t(row) + 1);
  return Quad{float(int16_t(bits)), float(int16_t(bits >> 16U)), float(int16_t(bits >> 32U))} * (share / 32768);
}

}  // namespace

Traits::Traits(const Attributes& points)
    : masses(points, builtin::mass), radii(points, builtin::radius), frictions(points, builtin::friction), dampings(points, damping),
      cohesions(points, cohesion), viscosities(points, viscosity), tensions(points, surface_tension),
      groups(points, builtin::collision_group), masks(points, builtin::collision_mask), pins(points, pinned) {}

Swarm::Swarm(const Attributes& points, const Traits& traits, std::span<const int32_t> given, Quad origin, const physics::Step& step)
    : traits(traits), size(given.size()), origin(origin), gravity(limited(quad(step.gravity), most_acceleration)),
      places(padded_size()), velocities(padded_size()), spare(padded_size()), rows(size), mobilities(padded_size()),
      packings(padded_size()), excesses(padded_size()) {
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
      places[i] = with_fourth(lasts[row] - origin + (packings[i] == 0 && !is_pinned ? jitter(row) * radius : Quad{}), radius);
      velocities[i] = limited(lesser(greater(speeds[row], Quad{} - 1e9F), Quad{} + 1e9F), most_speed);
      mobilities[i] = is_pinned ? 0 : 1 / own;
      sums = {std::min(sums.least_radius, radius), std::max(sums.most_radius, radius), std::min(sums.least_mass, own), sums.mass + own,
              sums.groups & traits.groups[row], sums.masks & traits.masks[row], sums.pins | traits.pins[row]};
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
    const auto bounded = [](Quad q, float most) { return limited(lesser(greater(q, Quad{} - most), Quad{} + most), most); };
    for (size_t i = begin; i < end; ++i) {
      loads[i] = mobilities[i] > 0 ? gravity : Quad{};
      if (forces) loads[i] += bounded((*forces)[rows[i]] * mobilities[i], most_acceleration);
      if (!winds) continue;
      const Quad gust = bounded((*winds)[rows[i]], most_speed) - velocities[i];
      const float rate = ball_drag / 2 * std::clamp(airs[rows[i]], 0.0F, 1e6F) * std::numbers::pi_v<float> * radius(i) * radius(i) * length(gust) * mobilities[i];
      loads[i] += gust * std::min(rate, 1 / time);
    }
  });
}

Survey Swarm::survey(Quad up, float floor, bool drifts) const {
  struct Sums {
    Span bounds;
    Quad velocity{}, load{};
    float count = 0, height = 0, lowest = INFINITY, squares = 0, most = 0, most_of_all = 0;
  };
  // Against one of them, so that sums of squares keep their digits.
  const Quad frame = drifts ? without_fourth(velocities[size / 2]) : Quad{};
  std::vector<Sums> all(range_count(size, task_size));
  parallel_for(size, task_size, [&](size_t begin, size_t end) {
    Sums sums;
    for (size_t i = begin; i < end; ++i) {
      const Quad velocity = velocities[i] - frame;
      const float height = dot(places[i], up), square = dot(velocity, velocity);
      sums.bounds.add(places[i]);
      sums.most_of_all = std::max(sums.most_of_all, square);
      if (height < floor) continue;
      sums.velocity += velocity;
      if (!loads.empty()) sums.load += loads[i] - gravity;
      ++sums.count;
      sums.height += height;
      sums.lowest = std::min(sums.lowest, height);
      sums.squares += square;
      sums.most = std::max(sums.most, square);
    }
    all[begin / task_size] = sums;
  });
  Sums whole;
  for (const Sums& sums : all) {
    whole.bounds.add(sums.bounds);
    whole = {whole.bounds, whole.velocity + sums.velocity, whole.load + sums.load, whole.count + sums.count, whole.height + sums.height,
             std::min(whole.lowest, sums.lowest), whole.squares + sums.squares, std::max(whole.most, sums.most), std::max(whole.most_of_all, sums.most_of_all)};
  }
  Survey result{{without_fourth(whole.bounds.low), without_fourth(whole.bounds.high)}, std::sqrt(whole.most_of_all) + length(frame)};
  if (whole.count == 0) return result;
  const Quad mean = whole.velocity / whole.count;
  const float typical = std::sqrt(whole.squares / whole.count), most = std::sqrt(whole.most);
  result.speed = std::clamp(2 * typical, most / 2, most);
  result.stir = std::sqrt(std::max(typical * typical - dot(mean, mean), 0.0F));
  result.weight = length(gravity + whole.load / whole.count);
  // A few that lie far apart bear no load.
  const float depth = std::min(whole.height / whole.count - whole.lowest, whole.count * most_radius) + most_radius;
  result.head = result.weight * std::max(depth, 0.0F);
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
  const auto permute = [&]<class T>(List<T>& values) {
    if (values.empty()) return;
    List<T> sorted(values.size());
    parallel_for(size, 2 * task_size, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) sorted[i] = values[order[i]];
    });
    std::copy(values.begin() + size, values.end(), sorted.begin() + size);
    values = std::move(sorted);
  };
  for (List<Quad>* values : {&places, &velocities, &loads}) permute(*values);
  for (List<float>* values : {&mobilities, &packings, &excesses}) permute(*values);
  permute(rows);
}

void Swarm::store(Attributes& points) const {
  const auto planes_of = [&](const Builtin& attribute) {
    Array& array = stored(points, attribute);
    return std::array{array.edit_plane<float>(0), array.edit_plane<float>(1), array.edit_plane<float>(2)};
  };
  const std::array positions = planes_of(builtin::position), lasts = planes_of(last_position), speeds = planes_of(builtin::velocity);
  float *packed = stored(points, packing).edit_plane<float>(), *excessive = stored(points, excess).edit_plane<float>();
  // Rows that lie side by side belong to any of the particles, so each task takes whole attributes.
  parallel_for(3, size > task_size ? 1 : 3, [&](size_t first, size_t last) {
    for (size_t axis = first; axis < last; ++axis) {
      for (size_t i = 0; i < size; ++i) {
        const int32_t row = rows[i];
        const float place = mobilities[i] > 0 ? places[i][axis] + origin[axis] : positions[axis][row];
        if (!(std::abs(place) < farthest && std::abs(velocities[i][axis]) < INFINITY))
          throw Error(fmt::format("{} has been thrown out of all bounds", point_label(points, row)), "look for extreme masses or forces around it");
        positions[axis][row] = lasts[axis][row] = place;
        speeds[axis][row] = velocities[i][axis];
      }
      for (size_t i = 0; i < size && axis == 0; ++i) packed[rows[i]] = packings[i];
      for (size_t i = 0; i < size && axis == 1; ++i) excessive[rows[i]] = excesses[i];
    }
  });
}

}  // namespace scree::matter
