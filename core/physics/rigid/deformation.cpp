#include "core/physics/rigid/deformation.hpp"

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/physics/rigid/precise_turns.hpp"
#include "core/shape/deforming.hpp"

namespace scree::physics {
namespace {

/// A patch may end the step this far from the mesh: in meters, and as a share of how far it moves.
constexpr double least_error = 0.001, error_share = 0.03;
constexpr size_t most_patches = 512;

std::vector<Vector> points_of(const Collider::Piece& piece, const Pose& body) {
  const Pose pose = body * piece.pose;
  std::vector<Vector> points;
  for (const Vector point : piece.surface->points)
    points.push_back(pose.position + pose.rotation * (point * piece.size));
  return points;
}

/// Some triangles, and the rigid motion that comes nearest to theirs.
class Fit {
 public:
  /// Each triangle is given by its first corner.
  Fit(const MovingMesh& mesh, std::vector<int32_t> given) : triangles(std::move(given)), mesh_(&mesh) {
    const double share = 1 / double(3 * triangles.size());
    for_each_corner([&](Precise from, Precise to) {
      center = center + from * share;
      shift = shift + (to - from) * share;
    });
    std::array<Precise, 3> columns{};
    for_each_corner([&](Precise from, Precise to) {
      for (int axis = 0; axis < 3; ++axis)
        columns[axis] = columns[axis] + (to - center - shift) * (from - center)[axis];
    });
    // The torque that the columns put on the axes turns those toward them (Müller and others, 2016).
    for (int round = 0; round < 50; ++round) {
      Precise torque;
      double agreement = 0;
      for (int axis = 0; axis < 3; ++axis) {
        const Precise own = turned(turn, {double(axis == 0), double(axis == 1), double(axis == 2)});
        torque = torque + cross(own, columns[axis]);
        agreement += dot(own, columns[axis]);
      }
      if (!(length(torque) > 1e-5 * std::abs(agreement) && agreement != 0)) break;
      turn = normalize(turn_by((torque * (1 / std::abs(agreement))).rounded()) * turn);
    }
    double error = 0, farthest = 0;
    for_each_corner([&](Precise from, Precise to) {
      error = std::max(error, length(miss(from, to)));
      farthest = std::max(farthest, length(to - from));
    });
    misfit = triangles.size() > 1 ? error / (least_error + error_share * farthest) : 0;
  }

  /// Across the axis along which the triangles differ most: in their places, or in how the motion misses
  /// them.
  std::array<Fit, 2> halves() const {
    std::vector<std::array<double, 6>> traits;
    std::array<double, 6> spreads{};
    for (const int32_t first : triangles) {
      Precise place, missed;
      for (const int32_t point : std::span(mesh_->triangles).subspan(first, 3)) {
        place = place + (Precise(mesh_->from[point]) - center);
        missed = missed + miss(mesh_->from[point], mesh_->to[point]);
      }
      traits.push_back({place.x, place.y, place.z, missed.x, missed.y, missed.z});
      for (size_t i = 0; i < 6; ++i) spreads[i] += traits.back()[i] * traits.back()[i];
    }
    const auto share_of = [&](size_t i) {
      const size_t first = i / 3 * 3;
      return spreads[i] / (spreads[first] + spreads[first + 1] + spreads[first + 2] + 1e-300);
    };
    const size_t axis = std::ranges::max({0U, 1U, 2U, 3U, 4U, 5U}, {}, share_of);
    std::array<std::vector<int32_t>, 2> sides;
    for (size_t i = 0; i < triangles.size(); ++i) sides[traits[i][axis] > 0 ? 1 : 0].push_back(triangles[i]);
    if (sides[0].empty() || sides[1].empty()) {
      const auto middle = triangles.begin() + ptrdiff_t(triangles.size() / 2);
      sides = {std::vector(triangles.begin(), middle), std::vector(middle, triangles.end())};
    }
    return {Fit(*mesh_, std::move(sides[0])), Fit(*mesh_, std::move(sides[1]))};
  }

  /// About its center.
  std::shared_ptr<const Collider> collider() const {
    const auto surface = std::make_shared<Surface>();
    std::unordered_map<int32_t, int32_t> numbers;
    float reach = 0;
    for (const int32_t first : triangles) {
      for (const int32_t point : std::span(mesh_->triangles).subspan(first, 3)) {
        const auto [entry, is_new] = numbers.try_emplace(point, int32_t(numbers.size()));
        if (is_new) surface->points.push_back(mesh_->from[point] - center.rounded());
        surface->triangles.push_back(entry->second);
        reach = std::max(reach, length(surface->points.back()));
      }
    }
    return std::make_shared<const Collider>(Collider{.pieces = {{Shape::Kind::Mesh, {1, 1, 1}, surface}},
                                                     .owners = {mesh_->owner},
                                                     .inner_radius = reach});
  }

  std::vector<int32_t> triangles;
  Precise center, shift;
  Rotation turn;
  /// Above 1 it has to be halved.
  double misfit = 0;

 private:
  template <class Visit>
  void for_each_corner(const Visit& visit) const {
    for (const int32_t first : triangles) {
      for (const int32_t point : std::span(mesh_->triangles).subspan(first, 3))
        visit(mesh_->from[point], mesh_->to[point]);
    }
  }
  Precise miss(Precise from, Precise to) const { return to - center - shift - turned(turn, from - center); }

  const MovingMesh* mesh_;
};

std::vector<Fit> patches_of(const MovingMesh& mesh) {
  std::vector<int32_t> triangles;
  for (int32_t first = 0; first < int32_t(mesh.triangles.size()); first += 3) {
    const Precise a = mesh.from[mesh.triangles[first]], b = Precise(mesh.from[mesh.triangles[first + 1]]) - a,
                  c = Precise(mesh.from[mesh.triangles[first + 2]]) - a;
    // An engine refuses a mesh that has nothing but slivers.
    if (length(cross(b, c)) > 1e-4 * (dot(b, b) + dot(c, c)) + 1e-14) triangles.push_back(first);
  }
  if (triangles.empty()) return {};
  std::vector<Fit> fits{Fit(mesh, std::move(triangles))};
  while (fits.size() < most_patches) {
    check_canceled();
    Fit& worst = *std::ranges::max_element(fits, {}, &Fit::misfit);
    if (!(worst.misfit > 1)) break;
    std::array<Fit, 2> halves = worst.halves();
    worst = std::move(halves[0]);
    fits.push_back(std::move(halves[1]));
  }
  return fits;
}

}  // namespace

void Deformation::begin(const Bodies& bodies, uint32_t generation, Engine& engine) {
  std::vector<BodyState> states;
  std::vector<BodySettings> settings;
  for (const Bodies::FormerForm& former : bodies.deforming()) {
    const Pose& pivot = bodies.values(former.slot).pivot;
    const Pose goal = Pose{pivot.position, normalize(pivot.rotation)} * bodies[former.slot].frame.pose;
    const std::vector<Shape::Part>& parts = bodies.shape(former.slot)->parts;
    for (size_t i = 0; i < parts.size(); ++i) {
      const Collider::Piece& piece = bodies.collider(former.slot).pieces[i];
      MovingMesh& mesh =
          meshes_.emplace_back(MovingMesh{former.slot, {}, points_of(piece, goal), piece.surface->triangles});
      const std::vector<Vector> before = points_of(former.collider->pieces[i], former.pose);
      for (const int32_t point : former_points(former.shape->parts[i], parts[i]))
        mesh.from.push_back(before[point]);
      for (const Fit& fit : patches_of(mesh)) {
        const auto slot = BodySlot(bodies.rows().slot_count() + patches_.size());
        patches_.push_back({slot, fit.center.rounded(), fit.shift.rounded(), turning_rate(fit.turn)});
        states.push_back({.slot = slot, .pose = {patches_.back().center}, .awake = true});
        settings.push_back(bodies.settings_of(former.slot));
        settings.back().generation = generation;
        settings.back().collider = fit.collider();
      }
    }
  }
  if (!states.empty()) engine.set_bodies(states, settings);
}

void Deformation::drive(int done, int substeps, float duration, std::vector<Drive>& drives,
                        Engine& engine) const {
  if (patches_.empty()) return;
  const float share = float(done) / float(substeps), rate = 1 / (float(substeps) * duration);
  std::erase_if(drives, [&](const Drive& drive) { return drive.slot >= patches_[0].slot; });
  std::vector<BodyState> states;
  for (const Patch& patch : patches_) {
    drives.push_back({patch.slot, patch.shift * rate, patch.turn * rate});
    states.push_back({patch.slot,
                      {patch.center + patch.shift * share, turn_by(patch.turn * share)},
                      patch.shift * rate,
                      patch.turn * rate,
                      true});
  }
  engine.set_states(states);
}

void Deformation::leave_out(std::vector<BodyState>& states) const {
  if (!patches_.empty())
    std::erase_if(states, [&](const BodyState& state) { return state.slot >= patches_[0].slot; });
}

void Deformation::end(Engine& engine) {
  std::vector<BodySlot> slots;
  for (const Patch& patch : std::exchange(patches_, {})) slots.push_back(patch.slot);
  if (!slots.empty()) engine.remove_bodies(slots);
  meshes_.clear();
}

}  // namespace scree::physics
