#include "core/physics/matter/rest.hpp"

#include "core/base/parallel.hpp"
#include "core/physics/matter/vectors.hpp"
#include "core/physics/rigid/rest.hpp"

namespace scree::matter {
namespace {

using physics::time_to_sleep;

constexpr float slow_speed = 0.03F, waking_stimulus = 0.05F;

bool differ(Quad a, Quad b) { return a[0] != b[0] || a[1] != b[1] || a[2] != b[2]; }

void require_within(const Attributes& points, const Builtin& attribute, float most) {
  if (points.find(attribute.name) == nullptr) return;
  const Array values = column(points, attribute);
  for (int axis = 0; axis < plane_count(attribute.type); ++axis) {
    const float* first = values.plane<float>(axis);
    const float* bad =
        std::find_if(first, first + values.size(), [&](float x) { return !(std::abs(x) <= most); });
    if (bad == first + values.size()) continue;
    fail("the {} of {} is {}", attribute.name.substr(is_private(attribute.name) ? 1 : 0),
         point_label(points, bad - first),
         std::isfinite(*bad) ? fmt::format("more than {:g}", most) : "not finite");
  }
}

/// What the graph does to each point, as one vector. Nothing if it does nothing.
std::optional<Vectors> stimuli_of(const Attributes& points) {
  if (points.find(builtin::force.name) == nullptr && points.find(wind.name) == nullptr &&
      points.find(last_stimulus.name) == nullptr)
    return std::nullopt;
  const Vectors forces(points, builtin::force), winds(points, wind);
  const Array masses = column(points, builtin::mass);
  Array stimuli(Type::Vector, points.size());
  const std::array planes{stimuli.edit_plane<float>(0), stimuli.edit_plane<float>(1),
                          stimuli.edit_plane<float>(2)};
  for (size_t i = 0; i < points.size(); ++i) {
    const Quad sum =
        lesser(greater(forces[i] / masses.view<float>()[i] + winds[i], Quad{} - 1e9F), Quad{} + 1e9F);
    for (int axis = 0; axis < 3; ++axis) planes[axis][i] = sum[axis];
  }
  return Vectors(std::move(stimuli));
}

constexpr size_t rows_per_task = 4096;

/// Adds `share_of(row)` to the total of the row's thing, for `row_of(i)` with each `i` below the count.
template <class Total, class RowOf, class ShareOf>
void total_by_thing(size_t count, const RowOf& row_of, const Grouping& things, const ShareOf& share_of,
                    std::vector<Total>& totals) {
  std::vector<std::vector<std::pair<int32_t, Total>>> runs(range_count(count, rows_per_task));
  parallel_for(count, rows_per_task, [&](size_t i, size_t end) {
    for (auto& own = runs[i / rows_per_task]; i < end;) {
      const int32_t thing = things.numbers[row_of(i)];
      Total total;
      for (; i < end && things.numbers[row_of(i)] == thing; ++i) total.add(share_of(row_of(i)));
      own.emplace_back(thing, total);
    }
  });
  for (const auto& own : runs) {
    for (const auto& [thing, total] : own) totals[thing].add(total);
  }
}

}  // namespace

bool has_been_still(const Attributes& points) {
  const Array stills = column(points, still_time);
  return std::all_of(stills.plane<float>(), stills.plane<float>() + stills.size(),
                     [](float still) { return still >= time_to_sleep; });
}

Rest::Rest(Attributes& points, const Grouping& things, const physics::Step& step, bool wakes_all)
    : things_(things.count), gravity_(quad(step.gravity)), time_(step.duration * float(step.substeps)) {
  require_within(points, builtin::position, 1e8F);
  for (const Builtin* attribute : {&builtin::velocity, &builtin::force, &wind, &air_density})
    require_within(points, *attribute, std::numeric_limits<float>::max());
  const Vectors positions(points, builtin::position), lasts(points, last_position),
      velocities(points, builtin::velocity);
  const Array pins = column(points, pinned), placed = column(points, is_placed),
              stills = column(points, still_time), radii = column(points, builtin::radius);
  const std::optional<Vectors> stimuli = stimuli_of(points),
                               before =
                                   stimuli ? std::optional(Vectors(points, last_stimulus)) : std::nullopt;
  const auto has_moved = [&](size_t i) { return placed.ints()[i] == 0 || differ(positions[i], lasts[i]); };
  const auto share_of = [&](size_t i) {
    const bool is_moved = has_moved(i), is_free = pins.ints()[i] == 0;
    const float still = stills.view<float>()[i], speed = std::min(length(velocities[i]), most_speed);
    const bool is_stirred = speed > slow_speed && still >= time_to_sleep;
    const bool is_loaded =
        stimuli && still >= time_to_sleep && length((*stimuli)[i] - (*before)[i]) > waking_stimulus;
    return Thing{.bounds = {positions[i], positions[i]},
                 .still = is_moved || is_stirred || is_loaded || wakes_all || !(still > 0) ? 0 : still,
                 .reach = 2 * (radii.view<float>()[i] + speed * time_),
                 .is_moved = is_free && is_moved,
                 .is_left = is_free && !is_moved};
  };
  total_by_thing(points.size(), std::identity(), things, share_of, things_);
  was_moved_ = std::ranges::any_of(things_, &Thing::is_moved);
  starts_ = positions.array;
  first_velocities_ = velocities.array;
  // Pins jump only where the whole thing is put elsewhere.
  const std::span<const int32_t> pin_flags = pins.ints();
  for (size_t i = 0; i < pin_flags.size(); ++i) {
    if (pin_flags[i] == 0 || placed.ints()[i] == 0 || !has_moved(i) || !(length(lasts[i]) < 1e9F)) continue;
    const Thing& thing = things_[things.numbers[i]];
    if (thing.is_left || !thing.is_moved) starts_.edit<Vector>().set(i, vector_of(lasts[i]));
  }
  points.set(last_position.name, starts_);
  points.set(is_placed.name, Array::filled(points.size(), true));
}

std::vector<IndexPair> Rest::links_through_bodies(const Attributes& points, const Grouping& things,
                                                  const OverlapTree& tree, Scenery& scenery,
                                                  const Coupling& coupling) {
  const physics::Bodies& bodies = coupling.bodies();
  std::vector<IndexPair> links;
  std::unordered_map<BodySlot, int32_t> firsts;
  const auto link = [&](BodySlot slot, int32_t thing) {
    things_[thing].is_awake = things_[thing].is_awake || bodies.is_awake(slot);
    if (bodies.is_dynamic(slot))
      links.push_back({thing, firsts.try_emplace(coupling.leader_of(slot), thing).first->second});
  };
  const auto link_near = [&](std::span<const BodySlot> slots) {
    for (const BodySlot slot : slots) {
      if (bodies.rows().row(slot) >= 0 && bodies.values(slot).trigger == 0 &&
          (bodies.is_awake(slot) || bodies.is_dynamic(slot)))
        tree.visit(scenery.reach_of(coupling, slot, time_, 1).box(),
                   [&](int32_t thing) { link(slot, thing); });
    }
  };
  const Array held = column(points, body);
  for (size_t i = 0; i < points.size(); ++i) {
    if (size_t(held.ints()[i]) < bodies.rows().slots().size())
      link(bodies.rows().slots()[held.ints()[i]], things.numbers[i]);
  }
  link_near(bodies.awake());
  if (things_.size() > 1 && std::ranges::any_of(things_, &Thing::is_awake)) link_near(bodies.rows().slots());
  return links;
}

std::vector<int32_t> Rest::awake_rows(Attributes& points, const Grouping& things, Scenery& scenery,
                                      const Coupling& coupling) {
  std::vector<Box> boxes;
  for (Thing& thing : things_) {
    thing.is_awake = thing.still < time_to_sleep;
    boxes.push_back(
        thing.bounds.widened(thing.reach + (thing.is_awake ? (1 + length(gravity_) * time_) * time_ : 0))
            .box());
  }
  if (!std::ranges::all_of(things_, &Thing::is_awake)) {
    const OverlapTree tree(boxes);
    std::vector<IndexPair> links = links_through_bodies(points, things, tree, scenery, coupling);
    for_each_index(std::ranges::any_of(things_, &Thing::is_awake) ? things_.size() : 0, [&](int32_t thing) {
      tree.visit(boxes[thing], [&](int32_t other) {
        if (other < thing) links.push_back({thing, other});
      });
    });
    const Grouping islands = sweep_of(neighbors_of(things_.size(), links), things_.size()).parts;
    std::vector<bool> is_awake(islands.count);
    for (size_t thing = 0; thing < things_.size(); ++thing) {
      if (things_[thing].is_awake) is_awake[islands.numbers[thing]] = true;
    }
    for (size_t thing = 0; thing < things_.size(); ++thing)
      things_[thing].is_awake = is_awake[islands.numbers[thing]];
  }
  std::vector<int32_t> rows;
  const Vectors velocities(first_velocities_);
  for_each_index(points.size(), [&](int32_t i) {
    if (things_[things.numbers[i]].is_awake) {
      rows.push_back(i);
    } else if (differ(velocities[i], Quad{})) {
      stored(points, builtin::velocity).edit<Vector>().set(i, {});
    }
  });
  return awake_ = rows;
}

void Rest::finish(Attributes& points, const Things& things) const {
  std::vector<int32_t> awake = awake_;
  for (size_t added = starts_.size(); added < points.size(); ++added) awake.push_back(int32_t(added));
  struct Sums {
    void add(const Sums& other) {
      is_slow = is_slow && other.is_slow;
      gain += other.gain;
      free_gain += other.free_gain;
    }

    bool is_slow = true;
    /// What it has gained, and what it would have if nothing held it.
    Quad gain{}, free_gain{};
  };
  std::vector<Sums> all(things.count);
  const Vectors positions(points, builtin::position), velocities(points, builtin::velocity), starts(starts_),
      before(first_velocities_);
  const Array masses = column(points, builtin::mass), radii = column(points, builtin::radius),
              viscosities = column(points, viscosity);
  // Small particles and viscous liquids get a lower threshold, or they would sleep while they still flow.
  const auto slow_speed_of = [&](int32_t i) {
    return things.flows(i)
               ? std::min(radii.view<float>()[i] * (viscosities.view<float>()[i] > 1 ? 0.2F : 3), slow_speed)
               : slow_speed;
  };
  const std::optional<Vectors> stimuli = stimuli_of(points);
  // After a tear there are more points and other things, none of which is still.
  const bool is_whole = points.size() == starts_.size() && all.size() == things_.size();
  const auto share_of = [&](int32_t i) {
    const float mass = masses.view<float>()[i];
    // By where it has come to, so that a tremor in a pile does not count.
    return Sums{length(positions[i] - starts[i]) <= slow_speed_of(i) * time_ &&
                    length(velocities[i]) <= 8 * slow_speed,
                (velocities[i] - before[i]) * mass,
                (stimuli ? gravity_ + (*stimuli)[i] : gravity_) * (mass * time_)};
  };
  std::vector<float> times(things.count);
  if (is_whole) {
    total_by_thing(awake.size(), [&](size_t i) { return awake[i]; }, things, share_of, all);
    for (size_t thing = 0; thing < all.size(); ++thing) {
      const auto [is_slow, gain, free_gain] = all[thing];
      const bool is_speeding_up = dot(gain, free_gain) > 0.9F * dot(free_gain, free_gain);
      if (is_slow && !is_speeding_up) times[thing] = std::min(things_[thing].still + time_, 1.0F);
    }
  }
  float* stills = stored(points, still_time).edit_plane<float>();
  for (const int32_t i : awake) {
    stills[i] = times[things.numbers[i]];
    if (stills[i] >= time_to_sleep && length(velocities[i]) > slow_speed)
      stored(points, builtin::velocity)
          .edit<Vector>()
          .set(i, vector_of(limited(velocities[i], slow_speed / 2)));
  }
  if (!stimuli) return;
  const EditView<Vector> lasts = stored(points, last_stimulus).edit<Vector>();
  for (const int32_t i : awake) lasts.set(i, vector_of((*stimuli)[i]));
}

}  // namespace scree::matter
