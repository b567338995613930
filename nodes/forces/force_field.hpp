// What the force fields share: where they stand, and the range in which they act.
#pragma once

#include "core/field/build/inputs.hpp"
#include "core/field/build/math.hpp"
#include "core/node/registry.hpp"

namespace scree::forces {

// Most sockets are zero, and most axes are X, Y or Z. These leave out the terms that are known to be zero,
// which plain arithmetic may not do because of infinities.
bool is_zero(const FloatField& value);
FloatField times(const FloatField& a, const FloatField& b);
FloatField plus(const FloatField& a, const FloatField& b);
VectorField times(const VectorField& a, const FloatField& b);
VectorField plus(const VectorField& a, const VectorField& b);
FloatField dot_product(const VectorField& a, const VectorField& b);
VectorField cross_product(const VectorField& a, const VectorField& b);
/// The vector where the condition holds, and zero elsewhere.
VectorField only_where(const BoolField& condition, const VectorField& vector);

class ForceField : public Node {
 public:
  using Node::Node;
  void run(Call& call) const final;

 protected:
  /// `offset` is from the field's position to the element.
  virtual VectorField force_at(const Call& call, const VectorField& offset) const = 0;

  /// From the field's own axes to the world's, and back.
  VectorField to_world(const Call& call, const VectorField& vector) const;
  VectorField to_own_axes(const Call& call, const VectorField& vector) const;
  /// A direction socket's value, of unit length and in the world's axes.
  VectorField axis_of(const Call& call, const Input<VectorField>& socket) const;

 private:
  Input<BoolField> enabled_{this, "enabled", "true", "Whether it acts."};
  Input<VectorField> position_{this, "position", "0", "Where the field stands."};
  Input<Transform> transform_{
      this, "transform", omissible(),
      "Its translation replaces `position`, and its rotation turns the field's axes."};
  Output<VectorField> force_{this, "force", "The force on each element, in newtons."};
};

class RangedField : public ForceField {
 public:
  using ForceField::ForceField;

 protected:
  struct Push {
    VectorField force;
    /// From the field's shape.
    FloatField distance;
  };
  virtual Push push_at(const Call& call, const VectorField& offset) const = 0;

 private:
  enum class RangeFrom : uint8_t { Position, Shape };
  VectorField force_at(const Call& call, const VectorField& offset) const final;

  Input<FloatField> min_range_{this, "min_range", "-1", "No force nearer than this. Negative is no bound."};
  Input<FloatField> max_range_{this, "max_range", "-1", "No force farther than this. Negative is no bound."};
  Input<RangeFrom> range_from_{
      this,
      "range_from",
      "position",
      "Whether the range is measured from `position`, or from the field's line, plane or circle.",
      {"position", "shape"}};
};

void add_apply_force_field(Registry& registry);
void add_distance_fields(Registry& registry);
void add_velocity_fields(Registry& registry);
void add_collection(Registry& registry);

}  // namespace scree::forces
