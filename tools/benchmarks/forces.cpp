// Seven force fields masked by a union of eight soft volumes, against the same written by hand.
#include <tbb/parallel_for.h>

#include <numbers>

#include "core/geometry/builtin.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

constexpr const char* graph = R"(
scree: 1
inputs:
  count: {type: int}
nodes:
  push: {type: spherical_field, position: [1, 2, 0], constant: 3, inverse_square: 2, max_range: 9}
  pull: {type: linear_field, position: [0, 1, 1], direction: [0.36, 0.48, 0.8], constant: -1, linear: -0.5}
  level: {type: planar_field, position: [0, 0, 1], normal: [0.36, 0.48, 0.8], linear: -2}
  spin: {type: spin_field, constant: 4}
  ring: {type: ring_field, radius: 3, linear: -1, spin: 2}
  drag: {type: drag_field, linear: 0.5, square: 0.25}
  wind: {type: wind_field, drag: 2, average_speed: 5, average_direction: [0.6, 0.8, 0]}
  boxes:
    type: repeat
    iterations: 8
    state: {region: {type: soft_volume_union}}
    nodes:
      box:
        type: transform_geometry
        geometry: {type: box_mesh, size: 3}
        translation: vec(iteration % 2, iteration // 2 % 2, iteration // 4) * 5 - 2.5
        rotation: axis_angle(vec(0.36, 0.48, 0.8), 10 + 20 * iteration)
    next:
      region: {type: soft_volume_union, volumes: [$region, {type: soft_volume, mesh: $box, distance: 1.5}]}
  sim:
    type: simulation
    state:
      cloud:
        type: set_attributes
        geometry: {type: points, count: $count}
        values:
          position: random_vector(-5, 5, 1)
          velocity: random_vector(-3, 3, 2)
          mass: random(0.05, 1, 3)
          force: 0
    next:
      cloud:
        type: apply_force_field
        geometry: $cloud
        force: ($push + $pull + $level + $spin + $ring + $drag + $wind) * $boxes.region
outputs: {cloud: $sim.cloud}
)";

constexpr Vector oblique{0.36F, 0.48F, 0.8F};
constexpr size_t block = 512;

struct Face {
  Vector normal;
  float offset;
};
using Box = std::array<Face, 6>;

inline float inverse(float x) { return x > 0 ? 1 / x : 0; }
inline float smaller(float a, float b) { return a < b ? a : b; }
inline float larger(float a, float b) { return a > b ? a : b; }

inline Vector force_on(Vector p, Vector v, float mass) {
  const Vector from_center = p - Vector{1, 2, 0};
  const float r = length(from_center), per_r = inverse(r);
  Vector force = from_center * (r <= 9 ? (3 + 2 * per_r * per_r) * per_r : 0);
  const Vector from_line = p - Vector{0, 1, 1} - oblique * dot(oblique, p - Vector{0, 1, 1});
  force = force - from_line * (inverse(length(from_line)) + 0.5F);
  force = force - oblique * (2 * dot(oblique, p - Vector{0, 0, 1}));
  const float per_axis = inverse(std::sqrt(p.x * p.x + p.y * p.y));
  const Vector outward{p.x * per_axis, p.y * per_axis, 0};
  force = force + Vector{-outward.y, outward.x, 0} * (4 + 2) - (p - outward * 3);
  const float cap = mass * 24;
  return force - v * smaller(0.5F + 0.25F * length(v), cap) + (Vector{3, 4, 0} - v) * smaller(2, cap);
}

/// Each pointer is to the first of three planes, `stride` apart, but for the masses.
void add_forces(const std::array<Box, 8>& boxes, const float* __restrict p, const float* __restrict v,
                const float* __restrict mass, float* __restrict force, size_t stride, size_t count) {
  std::array<float, block> strength{};
  for (const Box& box : boxes) {
    for (size_t i = 0; i < count; ++i) {
      float outside = 0;
      for (const Face& face : box) {
        outside = larger(outside, dot(face.normal, {p[i], p[i + stride], p[i + 2 * stride]}) - face.offset);
      }
      strength[i] = larger(strength[i], 1 - outside * (1 / 1.5F));
    }
  }
#pragma GCC ivdep
  for (size_t i = 0; i < count; ++i) {
    const size_t j = i + stride, k = j + stride;
    const Vector sum = force_on({p[i], p[j], p[k]}, {v[i], v[j], v[k]}, mass[i]) * strength[i];
    force[i] += sum.x;
    force[j] += sum.y;
    force[k] += sum.z;
  }
}

class MaskedForces final : public Workload {
 public:
  explicit MaskedForces(const Setup& setup) : by_hand_(Array::filled(setup.size, Vector{})) {
    load(setup, graph).set_input("count", static_cast<int32_t>(setup.size));
    instance_->evaluate(1);
    for (int b = 0; b < 8; ++b) {
      const float half_angle = float(10 + 20 * b) * std::numbers::pi_v<float> / 360;
      const Vector part = oblique * std::sin(half_angle);
      const Rotation turn{part.x, part.y, part.z, std::cos(half_angle)};
      const Vector center =
          Vector{float(b & 1), float(b >> 1 & 1), float(b >> 2)} * 5 - Vector{2.5, 2.5, 2.5};
      for (int f = 0; f < 6; ++f) {
        const Vector normal =
            turn * Vector{float(f % 3 == 0), float(f % 3 == 1), float(f % 3 == 2)} * (f < 3 ? 1 : -1);
        boxes_[b][f] = {normal, dot(normal, center) + 1.5F};
      }
    }
  }

  double run_graph() override { return next_frame(); }

  double run_baseline() override {
    const Array p = attribute(builtin::position), v = attribute(builtin::velocity),
                m = attribute(builtin::mass);
    auto* force = by_hand_.edit_plane<float>();
    return timed([&] {
      tbb::parallel_for(size_t{0}, p.size(), block, [&](size_t i) {
        add_forces(boxes_, p.plane<float>() + i, v.plane<float>() + i, m.plane<float>() + i, force + i,
                   p.stride(), std::min(block, p.size() - i));
      });
    });
  }

  void check() override {
    const Array found = attribute(builtin::force);
    const auto passes = float(*instance_->frame() - 1);
    size_t differing = 0;
    for (size_t i = 0; i < found.size(); ++i) {
      const Vector expected = by_hand_.view<Vector>()[i];
      differing += length(found.view<Vector>()[i] - expected) < 1e-3F * (passes + length(expected)) ? 0 : 1;
    }
    // Rounding decides for a point at the very edge of the range.
    require(differing <= 2, fmt::format("{} forces differ", differing));
  }

 private:
  Array attribute(const Builtin& which) {
    return read(instance_->output("cloud").geometry().find(ComponentKind::Points)->points(), which);
  }

  std::array<Box, 8> boxes_;
  Array by_hand_;
};

const Registration registration = Registration::of<MaskedForces>({.name = "forces",
                                                                  .baseline = "the same by hand",
                                                                  .target = 1.2,
                                                                  .size = 1'000'000,
                                                                  .rounds = 15,
                                                                  .passes = 4,
                                                                  .traffic = 52});

}  // namespace
}  // namespace scree::bench
