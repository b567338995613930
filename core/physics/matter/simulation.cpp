#include "core/physics/matter/simulation.hpp"

#include "core/base/parallel.hpp"
#include "core/physics/matter/vectors.hpp"

namespace scree::matter {

Simulation::Simulation(const Component& part, std::vector<int32_t> rows, size_t body_count)
    : rows_(std::move(rows)),
      fabric_(part),
      inertias_(inertias_of(fabric_)),
      ties_(ties_of(part, body_count)),
      elements_(fabric_),
      stays_(fabric_, inertias_),
      ropes_(fabric_),
      air_(fabric_),
      strains_(fabric_),
      collisions_(fabric_),
      pace_(fabric_, elements_),
      is_damped_(
          std::ranges::any_of(fabric_.points, [](const Fabric::Point& point) { return point.damping > 0; })) {
  points_.count = rows_.size();
  for (Quads* values :
       {&points_.base, &points_.shift, &points_.start, &points_.eased, &velocities_, &accelerations_})
    values->resize(rows_.size());
  if (!is_damped_) fabric_.links.clear();
  fabric_.links.shrink_to_fit();
  // Only the constructors above read these.
  fabric_.triangles = std::vector<Fabric::Triangle>();
  fabric_.hinges = std::vector<Fabric::Hinge>();
  fabric_.sweep.order = std::vector<int32_t>();
  fabric_.sides = std::vector<Fabric::Edge>();
}

void Simulation::load(const Attributes& all) {
  const Vectors positions(all, builtin::position), lasts(all, last_position),
      velocities(all, builtin::velocity);
  goals_.clear();
  for (size_t i = 0; i < rows_.size(); ++i) {
    const bool is_pinned = fabric_.points[i].is_pinned;
    points_.base[i] = lasts[rows_[i]] + Quad{0, 0, 0, is_pinned ? 0 : 1 / inertias_[i]};
    velocities_[i] = quad(physics::limited(vector_of(velocities[rows_[i]]), most_speed));
    if (is_pinned) goals_.emplace_back(int32_t(i), vector_of(positions[rows_[i]]));
  }
  forces_.clear();
  winds_.clear();
  total_force_ = air_.pressing_force() / 4;
  if (all.find(builtin::force.name) != nullptr) {
    const Vectors forces(all, builtin::force);
    for (size_t i = 0; i < rows_.size(); ++i) {
      forces_.push_back(
          quad(physics::limited(vector_of(forces[rows_[i]]), most_acceleration * inertias_[i])));
      total_force_ += length(forces_.back());
    }
  }
  if (all.find(air_density.name) == nullptr) return;
  const Vectors winds(all, wind);
  const Array densities = column(all, air_density);
  for (size_t i = 0; i < rows_.size(); ++i)
    winds_.push_back(quad(physics::limited(vector_of(winds[rows_[i]]), most_speed),
                          std::min(densities.view<float>()[rows_[i]], 1e6F)));
}

void Simulation::store(Attributes& all) const {
  for (const Builtin* attribute : {&builtin::position, &last_position, &builtin::velocity}) {
    const Quads& values = attribute == &builtin::velocity ? velocities_ : points_.base;
    Array& array = stored(all, *attribute);
    for (int axis = 0; axis < 3; ++axis) {
      auto* plane = array.edit_plane<float>(axis);
      for (size_t i = 0; i < rows_.size(); ++i) plane[rows_[i]] = values[i][axis];
    }
  }
  const EditView<Vector> positions = stored(all, builtin::position).edit<Vector>();
  for (const auto& [point, goal] : goals_) positions.set(rows_[point], goal);
}

std::vector<Box> Simulation::regions(const physics::Step& step, float speed) const {
  struct Part {
    Span bounds;
    float squared_speed = 0, radius = 0;
  };
  std::vector<Part> parts(fabric_.sweep.parts.count);
  for (size_t i = 0; i < points_.count; ++i) {
    Part& part = parts[fabric_.sweep.parts.numbers[i]];
    const Quad velocity = forces_.empty()
                              ? velocities_[i]
                              : velocities_[i] + forces_[i] * (points_.mobility(i) * step.duration);
    part.bounds.add(points_.base[i]);
    part.squared_speed = std::max(part.squared_speed, dot(velocity, velocity));
    part.radius = std::max(part.radius, fabric_.points[i].radius);
  }
  for (const auto& [point, goal] : goals_) parts[fabric_.sweep.parts.numbers[point]].bounds.add(quad(goal));
  std::vector<Box> boxes;
  for (const Part& part : parts) {
    const float fastest =
        2 * std::max(std::sqrt(part.squared_speed), speed) + 1 + length(step.gravity) * step.duration;
    boxes.push_back(part.bounds.widened(2 * part.radius + fastest * step.duration).box());
  }
  return boxes;
}

void Simulation::find_accelerations(const physics::Step& step) {
  const Quad gravity = limited(quad(step.gravity), most_acceleration);
  parallel_for(points_.count, points_per_task, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      accelerations_[i] = gravity * (fabric_.points[i].mass * points_.mobility(i));
      if (!forces_.empty()) accelerations_[i] += forces_[i] * points_.mobility(i);
    }
  });
  for (const auto& [point, goal] : goals_)
    velocities_[point] =
        (quad(goal) - without_fourth(points_.base[point])) / (step.duration * float(step.remaining));
  if (!winds_.empty()) air_.blow(points_, velocities_, winds_, step.duration, accelerations_);
}

// The last substep's move stands for the velocity.
void Simulation::predict(float duration) {
  parallel_for(points_.count, points_per_task, [&](size_t begin, size_t end) {
    Quad *shift = points_.shift.data(), *start = points_.start.data(), *eased = points_.eased.data();
    const Quad* accelerations = accelerations_.data();
    const float squared = duration * duration;
    for (size_t i = begin; i < end; ++i) {
      const Quad now = shift[i];
      shift[i] = now + (now - start[i] - eased[i] + accelerations[i] * squared);
      start[i] = now;
      eased[i] = Quad{};
    }
  });
}

void Simulation::finish(const physics::Step& step, float duration) {
  parallel_for(points_.count, points_per_task, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      const Quad velocity = (points_.moved(i) - std::exchange(points_.eased[i], Quad{})) / duration;
      points_.base[i] += std::exchange(points_.shift[i], Quad{});
      if (!(dot(points_.base[i], points_.base[i]) < farthest * farthest &&
            dot(velocity, velocity) < INFINITY))
        throw Trouble::out_of_bounds(i);
      velocities_[i] = limited(velocity, most_speed);
    }
  });
  for (const Tie& tie : ties_) points_.base[tie.point][3] = 1 / inertias_[tie.point];
  for (const auto& [point, goal] : step.remaining == 1 ? goals_ : std::span<std::pair<int32_t, Vector>>())
    points_.base[point] = quad(goal);
}

void Simulation::damp(float time) {
  for (const auto [a, b] : fabric_.links) {
    const float rate = (fabric_.points[a].damping + fabric_.points[b].damping) / 2 * time,
                both = points_.mobility(a) + points_.mobility(b);
    if (both == 0) continue;
    const Quad impulse = (velocities_[b] - velocities_[a]) * (rate / (1 + rate) / both);
    velocities_[a] += impulse * points_.mobility(a);
    velocities_[b] -= impulse * points_.mobility(b);
  }
}

void Simulation::begin(const physics::Step& step, const physics::Bodies& bodies, Obstacles& obstacles) {
  duration_ = step.duration / float(obstacles.substeps);
  collisions_.begin(points_, obstacles);
  find_accelerations(step);
  for (size_t i = 0; i < points_.count; ++i) points_.start[i] = velocities_[i] * -duration_;
  stays_.follow(points_);
  attachments_.emplace(ties_, bodies, points_, obstacles);
}

void Simulation::deform() {
  predict(duration_);
  attachments_->load();
  air_.press(points_, duration_);
  stays_.solve(points_, duration_);
  elements_.solve(points_, duration_);
  ropes_.solve(points_, duration_);
  attachments_->pull();
}

Damage Simulation::end(const physics::Step& step) {
  finish(step, duration_);
  if (is_damped_) damp(step.duration);
  return {strains_.overstrained(points_), ropes_.take_broken_stitches(step.duration),
          attachments_->broken(duration_)};
}

}  // namespace scree::matter
