// Each element takes one step down the gradient of its energy, as in XPBD with small steps (Macklin and
// others, 2019).
#include "core/physics/matter/kernels.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "core/physics/matter/elastic_kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/physics/matter/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace scree::matter::HWY_NAMESPACE {
namespace {

/// How far to go along a gradient. `stiffness` is times the square of the substep. A unit step relaxes the
/// strain by `relief`. XPBD has the whole relief in the divisor. Each element's neighbors undo
/// half of it before the substep ends, so with half the material is as stiff as it should be, until the step
/// reaches the rest shape.
HWY_INLINE F step_of(F stiffness, F relief) {
  const F full = stiffness * relief;
  return stiffness / hn::Max(all(1) + full * all(0.5F), full);
}

template <size_t count>
using Moves = std::array<V, count>;

/// As rigid as possible, which has no narrowing.
HWY_INLINE Moves<3> moves_of(const Lanes<Membranes>& own, const Quad* base, const Quad* shift,
                             F squared_duration) {
  const Point p0 = own.point(0, base, shift), p1 = own.point(1, base, shift), p2 = own.point(2, base, shift);
  const F a = own.value(0), b = own.value(1), c = own.value(2);
  const V e1 = p1.place - p0.place, u = e1 * a, v = e1 * b + (p2.place - p0.place) * c, normal = cross(u, v);
  const F area = hn::Sqrt(safe(dot(normal, normal))), sum = hn::Sqrt(dot(u, u) + dot(v, v) + area + area);
  const V unit = normal * (all(1) / area), turned_v = cross(v, unit), turned_u = cross(unit, u);
  // The deformation is a rotation times the mean stretch, plus a part that shears.
  const V even_u = u + turned_v, even_v = v + turned_u, odd_u = u - turned_v, odd_v = v - turned_u;
  const F difference = hn::Sqrt(safe(dot(odd_u, odd_u)));
  const F most = (sum + difference) * all(0.5F) - all(1), least = (sum - difference) * all(0.5F) - all(1);
  const F pull_most = hn::Max(most, most * own.value(4)), pull_least = hn::Max(least, least * own.value(4));
  const F half = all(0.5F) / (sum * difference);
  const F even = (pull_most + pull_least) * difference * half, odd = (pull_most - pull_least) * sum * half;
  const V stress_u = even_u * even + odd_u * odd, stress_v = even_v * even + odd_v * odd;
  const V g1 = stress_u * a + stress_v * b, g2 = stress_v * c, g0 = g1 + g2;
  // A step that depended on the strain would make a force that does work round a loop. So this one suits the
  // mean direction, and goes little past the rest shape in the worst.
  const F sum_bc = b + c, xx = a * a * (p0.mobility + p1.mobility),
          xy = a * (p1.mobility * b + p0.mobility * sum_bc),
          yy = p1.mobility * b * b + p2.mobility * c * c + p0.mobility * sum_bc * sum_bc;
  const F mean = (xx + yy) * all(0.5F), worst = mean + hn::Sqrt((xx - mean) * (xx - mean) + xy * xy);
  const F step = hn::Min(step_of(own.value(3) * squared_duration, mean), all(1.3F) / safe(worst));
  return {g0 * (step * p0.mobility), g1 * hn::Neg(step * p1.mobility), g2 * hn::Neg(step * p2.mobility)};
}

/// The quadratic model of Bergou and others (2006).
HWY_INLINE Moves<4> moves_of(const Lanes<FlatBends>& own, const Quad* base, const Quad* shift,
                             F squared_duration) {
  const Point p0 = own.point(0, base, shift), p1 = own.point(1, base, shift), p2 = own.point(2, base, shift),
              p3 = own.point(3, base, shift);
  const F k0 = own.value(0), k1 = own.value(1), k2 = own.value(2), k3 = own.value(3);
  const F w0 = p0.mobility * k0, w1 = p1.mobility * k1, w2 = p2.mobility * k2, w3 = p3.mobility * k3;
  const V bend = ((p0.place - p1.place) * k1 + (p0.place - p2.place) * k2 + (p0.place - p3.place) * k3) *
                 step_of(squared_duration, w0 * k0 + w1 * k1 + w2 * k2 + w3 * k3);
  return {bend * w0, bend * w1, bend * w2, bend * w3};
}

HWY_INLINE Moves<4> moves_of(const Lanes<Hinges>& own, const Quad* base, const Quad* shift,
                             F squared_duration) {
  const Point p0 = own.point(0, base, shift), p1 = own.point(1, base, shift), p2 = own.point(2, base, shift),
              p3 = own.point(3, base, shift);
  const V edge = p1.place - p0.place, left = p2.place - p0.place, right = p3.place - p0.place;
  const F per_length = all(1) / hn::Sqrt(hn::Max(dot(edge, edge), all(1e-18F)));
  const V along = edge * per_length, left_normal = cross(along, left), right_normal = cross(right, along);
  const F per_left = all(1) / hn::Sqrt(hn::Max(dot(left_normal, left_normal), all(1e-14F))),
          per_right = all(1) / hn::Sqrt(hn::Max(dot(right_normal, right_normal), all(1e-14F)));
  const V n2 = left_normal * per_left, n3 = right_normal * per_right;
  const F cosine = dot(n2, n3), sine = dot(cross(n2, n3), along);
  // Twice the sine of half the angle from rest.
  const F off = (sine * own.value(1) - cosine * own.value(2)) *
                hn::Sqrt(all(2) / hn::Max(all(1) + cosine * own.value(1) + sine * own.value(2), all(1e-4F)));
  const V g2 = n2 * per_left, g3 = n3 * per_right,
          g1 = (g2 * dot(left, along) + g3 * dot(right, along)) * hn::Neg(per_length), g0 = g1 + g2 + g3;
  const F step = off * step_of(own.value(0) * squared_duration,
                               p0.mobility * dot(g0, g0) + p1.mobility * dot(g1, g1) +
                                   p2.mobility * dot(g2, g2) + p3.mobility * dot(g3, g3));
  return {g0 * hn::Neg(step * p0.mobility), g1 * (step * p1.mobility), g2 * (step * p2.mobility),
          g3 * (step * p3.mobility)};
}

/// The stable neo-Hookean material of Smith and others (2018), in two parts that are each free of stress at
/// rest.
HWY_INLINE Moves<4> moves_of(const Lanes<Solids>& own, const Quad* base, const Quad* shift,
                             F squared_duration) {
  const Point p0 = own.point(0, base, shift), p1 = own.point(1, base, shift), p2 = own.point(2, base, shift),
              p3 = own.point(3, base, shift);
  const V e1 = p1.place - p0.place, e2 = p2.place - p0.place, e3 = p3.place - p0.place;
  const V r1{own.value(0), own.value(1), own.value(2)}, r2{own.value(3), own.value(4), own.value(5)},
      r3{own.value(6), own.value(7), own.value(8)}, r0 = r1 + r2 + r3;
  const V u = e1 * r1.x + e2 * r2.x + e3 * r3.x, v = e1 * r1.y + e2 * r2.y + e3 * r3.y,
          w = e1 * r1.z + e2 * r2.z + e3 * r3.z;
  const V across_u = cross(v, w), across_v = cross(w, u), across_w = cross(u, v);
  const V c1 = across_u * r1.x + across_v * r1.y + across_w * r1.z,
          c2 = across_u * r2.x + across_v * r2.y + across_w * r2.z,
          c3 = across_u * r3.x + across_v * r3.y + across_w * r3.z, c0 = c1 + c2 + c3;
  const F stretch = hn::Max((dot(u, u) + dot(v, v) + dot(w, w)) * all(1.0F / 3), all(1));
  const F reach = (p0.mobility * dot(r0, r0) + p1.mobility * dot(r1, r1) + p2.mobility * dot(r2, r2) +
                   p3.mobility * dot(r3, r3)) *
                  stretch;
  const F swelling_reach = p0.mobility * dot(c0, c0) + p1.mobility * dot(c1, c1) + p2.mobility * dot(c2, c2) +
                           p3.mobility * dot(c3, c3);
  // The two parts add up, and together they must not go far past the rest shape.
  const F shear = hn::Min(step_of(own.value(9) * squared_duration, reach), all(0.35F) / safe(reach));
  const F swell =
      (dot(u, across_u) - all(1)) *
      hn::Min(step_of(own.value(10) * squared_duration, swelling_reach), all(0.75F) / safe(swelling_reach));
  const V g1 = (u * r1.x + v * r1.y + w * r1.z - c1) * shear + c1 * swell,
          g2 = (u * r2.x + v * r2.y + w * r2.z - c2) * shear + c2 * swell,
          g3 = (u * r3.x + v * r3.y + w * r3.z - c3) * shear + c3 * swell;
  return {(g1 + g2 + g3) * p0.mobility, g1 * hn::Neg(p1.mobility), g2 * hn::Neg(p2.mobility),
          g3 * hn::Neg(p3.mobility)};
}

template <class B>
HWY_NOINLINE void solve_all(const std::vector<B>& batches, const Quad* base, Quad* shift, float duration) {
  const F squared_duration = all(duration * duration);
  for (const B& batch : batches) {
    // Narrow vectors take a batch in parts, and must not move a repeated element again.
    for (size_t first = 0;
         first < batch_size && (first == 0 || batch.points[0][first] != batch.points[0][first - 1]);
         first += lanes) {
      const auto moves = moves_of(Lanes<B>{batch, first}, base, shift, squared_duration);
#pragma GCC unroll 4
      for (size_t i = 0; i < moves.size(); ++i) move_point(shift, &batch.points[i][first], moves[i]);
    }
  }
}

}  // namespace

void solve_task(const Task& task, const Quad* base, Quad* shift, float duration) {
  solve_all(task.flat_bends, base, shift, duration);
  solve_all(task.hinges, base, shift, duration);
  solve_all(task.membranes, base, shift, duration);
  solve_all(task.solids, base, shift, duration);
}

}  // namespace scree::matter::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace scree::matter {
namespace {
HWY_EXPORT(solve_task);
}  // namespace

void solve(const Task& task, const Quad* base, Quad* shift, float duration) {
  HWY_DYNAMIC_DISPATCH(solve_task)(task, base, shift, duration);
}

}  // namespace scree::matter
#endif
