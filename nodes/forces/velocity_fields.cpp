// The force fields that bring a thing's velocity toward that of the air around it.
#include "core/field/build/noise.hpp"
#include "nodes/forces/force_field.hpp"

namespace scree::forces {
namespace {

class VelocityField : public RangedField {
 public:
  VelocityField(const char* name, const char* summary, const char* formula) : RangedField(name, summary) {
    details = fmt::format(
        "{} The factor on velocity is capped at mass / `delta_time`, so that it can stop a light thing but "
        "never fling it back.",
        formula);
  }

 protected:
  static VectorField velocity() { return field::attribute<Vector>(builtin::velocity); }

  /// The noise's time, for one that swings this often a second.
  FloatField phase(const Call& call, const Input<FloatField>& frequency) const {
    return call.get(frequency) * call.get(now_);
  }

  Push toward(const Call& call, const VectorField& air, const FloatField& factor,
              const VectorField& offset) const {
    const float step = call.get(step_);
    const FloatField capped =
        step > 0 ? field::min(factor, field::attribute<float>(builtin::mass) * (1 / step)) : factor;
    return {(air - velocity()) * capped, field::length(offset)};
  }

 private:
  Input<float> now_{this, "now", hidden("time"), ""};
  Input<float> step_{this, "step", hidden("delta_time"), ""};
};

struct DragField final : VelocityField {
  DragField()
      : VelocityField("drag_field", "Slows things down.",
                      "At speed s the force is `linear`·s + `square`·s², against the velocity.") {}
  Input<FloatField> linear{this, "linear", "0", "The force per unit of speed."};
  Input<FloatField> square{this, "square", "0", "The force per unit of speed squared, as in air."};
  Input<FloatField> minimum_speed{this, "minimum_speed", "-1", "There is no drag below this speed."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const FloatField speed = field::length(velocity()), slowest = call.get(minimum_speed);
    FloatField factor = plus(call.get(linear), times(call.get(square), speed));
    if (slowest.constant().value_or(1) > 0) factor = field::select(speed >= slowest, factor, 0.0F);
    return toward(call, Vector{}, factor, offset);
  }
};

struct WindField final : VelocityField {
  WindField()
      : VelocityField("wind_field", "Blows things along, with gusts.",
                      "The force is `drag`·(w − v). The wind w has the speed max(0, average + "
                      "variation·n(t)) and the direction normalize(average + variation·n(t)), where n is "
                      "noise from -1 to 1.") {}
  Input<FloatField> drag{this, "drag", "1", "The force per unit of speed relative to the wind."};
  Input<FloatField> average_speed{this, "average_speed", "1", "In m/s."};
  Input<FloatField> speed_variation{this, "speed_variation", "0", "The most that gusts add or take away."};
  Input<FloatField> speed_frequency{this, "speed_frequency", "1", "About how many gusts come a second."};
  Input<VectorField> average_direction{this, "average_direction", "[1, 0, 0]", "Where it blows to."};
  Input<VectorField> direction_variation{this, "direction_variation", "0",
                                         "The most that is added to the direction on each axis."};
  Input<FloatField> direction_frequency{this, "direction_frequency", "1",
                                        "About how often a second the direction swings."};
  Input<IntField> seed{this, "seed", "0", "Picks the gusts."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    // Far enough apart that the speed and the direction have nothing in common.
    constexpr Vector speed_track{0.5F, 0.5F, 0.5F}, direction_track{40.5F, 0.5F, 0.5F};
    const FloatField gust = field::noise(speed_track, phase(call, speed_frequency), call.get(seed));
    const FloatField speed = plus(call.get(average_speed), times(call.get(speed_variation), gust));
    const VectorField veer =
        field::noise_vector(direction_track, phase(call, direction_frequency), call.get(seed));
    const VectorField variation = call.get(direction_variation);
    const VectorField direction =
        variation.constant() == Vector{}
            ? axis_of(call, average_direction)
            : to_world(call, field::normalize(call.get(average_direction) + variation * veer));
    return toward(call, direction * field::max(speed, 0.0F), call.get(drag), offset);
  }
};

struct NoiseField final : VelocityField {
  NoiseField()
      : VelocityField("noise_field", "Stirs things about, smoothly in space and time.",
                      "The force is `drag`·(`amplitude`·n(p, t) − v), where n is noise from -1 to 1 on each "
                      "axis and p is measured from the field.") {}
  Input<FloatField> drag{this, "drag", "1", "The force per unit of speed relative to the noise."};
  Input<VectorField> amplitude{this, "amplitude", "1", "The noise's greatest speed on each axis, in m/s."};
  Input<FloatField> frequency{this, "frequency", "1", "About how often it swings in a second."};
  Input<FloatField> spatial_frequency{this, "spatial_frequency", "1",
                                      "About how often it swings in a meter."};
  Input<IntField> seed{this, "seed", "0", "Picks the noise."};

  Push push_at(const Call& call, const VectorField& offset) const override {
    const VectorField place = times(to_own_axes(call, offset), call.get(spatial_frequency));
    const VectorField air = field::noise_vector(place, phase(call, frequency), call.get(seed));
    return toward(call, to_world(call, air * call.get(amplitude)), call.get(drag), offset);
  }
};

}  // namespace

void add_velocity_fields(Registry& registry) {
  registry.add<DragField>();
  registry.add<WindField>();
  registry.add<NoiseField>();
}

}  // namespace scree::forces
