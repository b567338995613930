// The force fields that follow the distance from a point, a line, a plane or a circle.
#include <numbers>

#include "nodes/forces/force_field.hpp"

namespace scree::forces {
namespace {

bool is_coordinate_axis(const VectorField& axis) {
  const std::optional<Vector> known = axis.constant();
  return known && int(known->x == 0) + int(known->y == 0) + int(known->z == 0) == 2;
}

VectorField across(const VectorField& axis, const VectorField& offset) {
  if (is_coordinate_axis(axis)) {
    const auto kept = [&](int i) { return (*axis.constant())[i] != 0 ? 0.0F : field::component(offset, i); };
    return field::vec(kept(0), kept(1), kept(2));
  }
  return offset - axis * dot_product(axis, offset);
}

FloatField length_of(const VectorField& vector) { return field::sqrt(dot_product(vector, vector)); }

/// 1 / r, and 0 on the shape. What rounding leaves of a projection's r has no direction worth following.
FloatField reciprocal(const FloatField& r, const FloatField& rounding) {
  return field::select(r > rounding, 1.0F / r, 0.0F);
}
/// Its cube still has a reciprocal.
constexpr float least_distance = 1e-10F;

FloatField rounding_of(const VectorField& offset) {
  const auto size = [&](int i) { return field::abs(field::component(offset, i)); };
  return (size(0) + size(1) + size(2)) * 4e-7F + least_distance;
}

/// In a projection along this axis or across it.
FloatField rounding_of(const VectorField& axis, const VectorField& offset) {
  return is_coordinate_axis(axis) ? least_distance : rounding_of(offset);
}

class DistanceField : public RangedField {
 public:
  DistanceField(const char* name, const char* summary, const char* formula) : RangedField(name, summary) {
    details = fmt::format(
        "{} f(r) = `constant` + `linear`·r + `inverse_square`/r², and there is no force at r = 0.", formula);
  }

 protected:
  /// f(r) along `direction`, whose length is r.
  Push push_along(const Call& call, const VectorField& direction, const FloatField& r,
                  const FloatField& rounding) const {
    // A spring needs no root or division, which take most of the time.
    if (is_zero(call.get(constant_)) && is_zero(call.get(inverse_square_))) {
      return {times(direction, call.get(linear_)), r};
    }
    const FloatField per_meter = reciprocal(r, rounding);
    const FloatField strength = plus(plus(call.get(constant_), times(call.get(linear_), r)),
                                     times(times(call.get(inverse_square_), per_meter), per_meter));
    return {times(direction, per_meter * strength), r};
  }

 private:
  Input<FloatField> constant_{this, "constant", "0", "The force at any distance. Positive repels."};
  Input<FloatField> linear_{this, "linear", "0", "The force per meter of distance. Negative is a spring."};
  Input<FloatField> inverse_square_{this, "inverse_square", "0",
                                    "The force at one meter, falling with the square of the distance."};
};

struct SphericalField final : DistanceField {
  SphericalField()
      : DistanceField("spherical_field", "Pushes things away from a point, or pulls them in.",
                      "The force is f(r) away from the point.") {}

  Push push_at(const Call& call, const VectorField& offset) const override {
    return push_along(call, offset, field::length(offset), least_distance);
  }
};

struct LinearField final : DistanceField {
  LinearField()
      : DistanceField("linear_field", "Pushes things away from a line, or pulls them in.",
                      "The force is f(r) away from the line.") {}
  Input<VectorField> direction{this, "direction", "[0, 0, 1]", "Along the line."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField axis = axis_of(call, direction), away = across(axis, offset);
    return push_along(call, away, length_of(away), rounding_of(axis, offset));
  }
};

struct PlanarField final : DistanceField {
  PlanarField()
      : DistanceField("planar_field", "Pushes things away from a plane, or pulls them in.",
                      "The force is f(r) away from the plane, on both sides.") {}
  Input<VectorField> normal{this, "normal", "[0, 0, 1]", "At right angles to the plane."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField up = axis_of(call, normal);
    const FloatField height = dot_product(up, offset);
    return push_along(call, times(up, height), field::abs(height), rounding_of(up, offset));
  }
};

struct SpinField final : DistanceField {
  SpinField()
      : DistanceField("spin_field", "Drives things around an axis.",
                      "The force is f(r) around the axis, right-handed, with r measured from the axis.") {}
  Input<VectorField> axis{this, "axis", "[0, 0, 1]", "What things go around."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField up = axis_of(call, axis), around = cross_product(up, offset);
    return push_along(call, around, length_of(around), rounding_of(up, offset));
  }
};

struct ConicalField final : DistanceField {
  ConicalField()
      : DistanceField("conical_field", "Pushes things away from an apex, within a cone, as a fan does.",
                      "The force is f(r) away from the apex, scaled linearly with the angle from 1 on the "
                      "axis to `rim`.") {}
  Input<VectorField> direction{this, "direction", "[0, 0, 1]", "The cone's axis."};
  Input<FloatField> angle{this, "angle", "30", "From the axis to the cone's side, in degrees."};
  Input<FloatField> rim{this, "rim", "1", "The share of the force that is left at the cone's side."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField axis = axis_of(call, direction);
    const FloatField half_angle = call.get(angle) * (std::numbers::pi_v<float> / 180), at_rim = call.get(rim);
    const FloatField along = dot_product(axis, offset), r = field::length(offset);
    auto [force, distance] = push_along(call, offset, r, least_distance);
    if (at_rim.constant() != 1.0F) {
      const FloatField off_axis = field::atan2(length_of(across(axis, offset)), along);
      force = force * field::mix(1.0F, at_rim, field::min(off_axis / half_angle, 1.0F));
    }
    // The cone's side counts as inside, whichever way the cosine rounds.
    const FloatField cosine = field::cos(field::min(half_angle, std::numbers::pi_v<float>)) - 2e-7F;
    return {only_where(half_angle >= 0.0F && along >= r * cosine, force), distance};
  }
};

struct RingField final : DistanceField {
  RingField()
      : DistanceField("ring_field",
                      "Pushes things away from a circle or pulls them in, and drives them along it.",
                      "The force is f(r) away from the circle, plus `spin` along it. On the axis, where the "
                      "whole circle is as near, only the part along the axis is left.") {}
  Input<VectorField> normal{this, "normal", "[0, 0, 1]", "At right angles to the circle."};
  Input<FloatField> radius{this, "radius", "1", "The circle's radius."};
  Input<FloatField> spin{this, "spin", "0", "The force along the circle, right-handed about the normal."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField up = axis_of(call, normal), flat = across(up, offset);
    const FloatField from_axis = length_of(flat);
    const VectorField outward = times(flat, reciprocal(from_axis, rounding_of(up, offset)));
    const FloatField height = dot_product(up, offset), beyond = from_axis - field::abs(call.get(radius));
    const FloatField r = field::sqrt(beyond * beyond + height * height);
    const Push push =
        push_along(call, plus(times(outward, beyond), times(up, height)), r, rounding_of(offset));
    return {plus(push.force, times(cross_product(up, outward), call.get(spin))), r};
  }
};

struct VortexField final : ForceField {
  VortexField() : ForceField("vortex_field", "Bends the paths of moving things into a swirl.") {
    details =
        "The swirl bends moving things but starts none. With p measured from the vortex and û the unit "
        "vector away from its axis, a local vortex gives `amplitude`·w·(v × `axis`) + 5·`radial`·û, and "
        "nothing where t = |p| / `range` is above 1. w is (1 − t)^`decay`, or t^(−`decay`) for a negative "
        "decay. A global one gives `amplitude` / (1 + |p|³) · (`radial`·p̂ + v × p).";
  }
  Input<VectorField> axis{this, "axis", "[0, 0, 1]", "What a local vortex swirls about."};
  Input<FloatField> amplitude{this, "amplitude", "1", "The strength of the swirl."};
  Input<FloatField> radial{this, "radial", "0", "The push outward. Negative draws things in."};
  Input<BoolField> local{this, "local", "false", "Whether it acts only within `range`."};
  Input<FloatField> range{this, "range", "1", "How far a local vortex reaches from its position."};
  Input<FloatField> decay{this, "decay", "0",
                          "Positive makes a local swirl strongest at the center, and negative at the edge."};

  VectorField force_at(const Call& call, const VectorField& offset) const override {
    const VectorField velocity = field::attribute<Vector>(builtin::velocity), up = axis_of(call, axis);
    const FloatField distance = field::length(offset), reach = call.get(range), power = call.get(decay);
    const FloatField t = distance / reach;
    const FloatField weight =
        is_zero(power) ? 1.0F : field::pow(field::select(power >= 0.0F, 1.0F - t, t), field::abs(power));
    const VectorField away = across(up, offset);
    const VectorField outward = times(away, reciprocal(length_of(away), rounding_of(up, offset)));
    const VectorField near = plus(times(cross_product(velocity, up), times(call.get(amplitude), weight)),
                                  times(outward, call.get(radial) * 5.0F));
    const VectorField everywhere =
        plus(times(field::normalize(offset), call.get(radial)), field::cross(velocity, offset)) *
        (call.get(amplitude) / (1.0F + distance * distance * distance));
    return field::select(call.get(local), only_where(distance <= reach, near), everywhere);
  }
};

}  // namespace

void add_distance_fields(Registry& registry) {
  registry.add<SphericalField>();
  registry.add<LinearField>();
  registry.add<PlanarField>();
  registry.add<SpinField>();
  registry.add<ConicalField>();
  registry.add<RingField>();
  registry.add<VortexField>();
}

}  // namespace scree::forces
