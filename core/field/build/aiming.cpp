#include "core/field/build/aiming.hpp"

#include <numbers>

namespace scree::field {
namespace {

constexpr Vector x_axis{1, 0, 0}, z_axis{0, 0, 1};
constexpr float degrees_per_radian = 180 / std::numbers::pi_v<float>;
/// A sine below this may be nothing but rounding.
constexpr float least_sine = 1e-6F;

}  // namespace

RotationField align(const VectorField& axis, const VectorField& direction) {
  const VectorField from = normalize(axis), to = normalize(direction);
  // These are cross(from, to) and 1 + dot(from, to), in forms that keep their digits near a half turn.
  const VectorField between = from + to, across = cross(from, between);
  const FloatField w = dot(between, between) / 2.0F;

  const VectorField spare = select(abs(component(from, 2)) < 0.9F, VectorField(z_axis), x_axis);
  const VectorField about = select(w < least_sine * least_sine / 2, spare - from * dot(from, spare), across);
  const RotationField turn = quaternion(component(about, 0), component(about, 1), component(about, 2), w);
  return select(length(from) > 0.0F, turn, Rotation{});
}

RotationField look_at(const VectorField& forward, const VectorField& up) {
  const RotationField aimed = align(x_axis, forward);
  const VectorField wanted = inverse(aimed) * normalize(up);
  const FloatField y = component(wanted, 1), z = component(wanted, 2);
  const BoolField decides = length(cross(normalize(forward), normalize(up))) > least_sine;
  return aimed * axis_angle(x_axis, select(decides, atan2(-y, z) * degrees_per_radian, 0.0F));
}

VectorField to_euler(const RotationField& rotation) {
  const FloatField x = component(rotation, 0), y = component(rotation, 1), z = component(rotation, 2),
                   w = component(rotation, 3);
  // In the plane, these point at the angles (Z + X) / 2 and (Z - X) / 2. One vanishes where Y is ±90.
  const VectorField sum = vec(w - y, z + x, 0.0F), difference = vec(w + y, z - x, 0.0F);
  const VectorField a = select(length(sum) > least_sine, sum, difference);
  const VectorField b = select(length(difference) > least_sine, difference, sum);
  const auto angle_to_a = [&](const VectorField& from) {
    return atan2(component(cross(from, a), 2), dot(from, a));
  };
  return vec(angle_to_a(b), atan2((w * y - x * z) * 2.0F, length(sum) * length(difference)),
             angle_to_a(b * VectorField(Vector{1, -1, 0}))) *
         FloatField(degrees_per_radian);
}

}  // namespace scree::field
