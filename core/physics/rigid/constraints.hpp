// A world's constraints: keeps the engine's joints in step with the edges, measures them and breaks them.
#pragma once

#include <optional>

#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {

/// In the order of builtin::kind's choices, and last the kind that only `glue` makes.
enum class ConstraintKind : uint32_t { Fixed, Ball, Hinge, Slider, ConeTwist, Distance, SixDof, Glue };

/// A constraint's attributes. Bools are words.
struct ConstraintValues {
  /// On each body, before its scale, or in the world.
  Pose anchor1, anchor2;
  BodySlot body1, body2;
  ConstraintKind kind;
  Word enabled, collide;
  float break_force, break_torque, applied_force, applied_torque;
  float min_limit, max_limit, swing_limit, twist_limit;
  Vector min_linear_limit, max_linear_limit, min_angular_limit, max_angular_limit;
  float spring_frequency, spring_damping, motor_speed, motor_force;

  bool motor_runs() const {
    return motor_force > 0 && motor_speed != 0 && kind != ConstraintKind::Fixed &&
           kind != ConstraintKind::Glue;
  }
};

/// What glue has beyond those: see core/shape/bonds.hpp.
struct BondValues {
  float strength = 0, area = 0;
  Vector outline;
  bool operator==(const BondValues&) const = default;
};

/// Engines know an angle only within one turn. So for a constraint whose range is near a whole turn or
/// beyond, the world counts the turns, and gives the engine just the stop that is near.
struct Winding {
  /// In radians since its creation. Not a number if its range needs no counting.
  double angle = std::numeric_limits<double>::quiet_NaN();
  /// The half turn that the engine allows, by its middle. Infinite while no stop is near.
  double window = infinity;

  /// Brings it up to date with the bodies, which have moved at their velocities for this long. Returns
  /// whether the joints have to be made again.
  bool follow(const ConstraintValues& values, const Bodies& bodies, float duration);
};

/// The one or two joints that do what the constraint asks, with the indices 2 * slot and the next.
void add_joints(BodySlot slot, const ConstraintValues& values, const Winding& winding, const Bodies& bodies,
                std::vector<Joint>& joints);

class Constraints {
 public:
  struct Load {
    BodySlot slot;
    float force, torque, stress = 0;
  };

  Constraints();

  void follow(Attributes& attributes, const Changes& of_bodies, Bodies& bodies, Engine& engine);
  /// Reads the joints among these awake bodies after a substep, and breaks the overloaded. Returns whether
  /// any broke.
  bool measure(std::span<const BodyState> awake, float duration, Bodies& bodies, Engine& engine);
  /// Counts the last measurement toward `applied_force` and `applied_torque`.
  void accept_measurement();
  void count_load(Load load);
  /// After the bodies have moved for this long.
  void follow_turns(float duration, Bodies& bodies, Engine& engine);
  void write(Attributes& attributes);
  /// A point for each constraint that broke since `follow`.
  Component broken(const Attributes& attributes, const Bodies& bodies) const;

  const MirrorBase& rows() const { return mirror_; }
  const ConstraintValues& values(BodySlot slot) const { return mirror_[slot]; }

  const BondValues& bond(BodySlot slot) const { return bonds_[slot]; }
  /// Whether it is glue that holds a dynamic body.
  bool is_holding_bond(BodySlot slot, const Bodies& bodies) const;
  void break_bond(const Load& load, Bodies& bodies);
  /// The bodies whose bonds have changed since the last call.
  std::vector<BodySlot> take_loosened() { return std::exchange(loosened_, {}); }

  void transfer(Archive& archive);
  /// Gives a new engine all the joints.
  void populate(Bodies& bodies, Engine& engine);

 private:
  /// What the engine and the bodies were last told.
  struct Link {
    BodySlot body1 = the_world, body2 = the_world;
    uint8_t joint_count = 0;
    bool excludes = false, unwritten = false, is_bond = false;
    /// Of a bond, until it is written.
    float stress = 0;
  };
  struct Break {
    Load load;
    Vector position;
  };
  struct JointEdits {
    std::vector<Joint> set;
    std::vector<int32_t> removed;
    void send(Engine& engine) const;
  };

  /// Brings a slot's joints and excluded pair up to date.
  void relink(BodySlot slot, Bodies& bodies, JointEdits& edits);
  void set_applied(const Load& load);
  void break_one(const Load& load, Bodies& bodies, JointEdits& edits);
  void check_values(BodySlot slot, const Bodies& bodies) const;
  std::string label_of(BodySlot slot, const Bodies& bodies) const;

  // In bonds.cpp.
  void follow_bonds(const Attributes& attributes, const Changes& changes, Bodies& bodies);
  /// Breaks the bonds whose bodies the graph has put apart.
  void break_parted_bonds(const Changes& changes, const Changes& of_bodies, Bodies& bodies);
  void loosen(BodySlot slot);
  void write_stresses(Attributes& attributes) const;

  Mirror<ConstraintValues> mirror_;
  std::vector<Link> links_;
  std::vector<Winding> windings_;
  /// By slot, once there has been glue.
  std::vector<BondValues> bonds_;
  std::array<uint64_t, 3> bond_versions_{};
  std::vector<BodySlot> loosened_;
  std::vector<Load> measured_;
  std::vector<Break> breaks_;
  std::vector<BodySlot> unwritten_;
  /// For each body. All zero between calls.
  std::vector<uint32_t> body_flags_;
};

}  // namespace scree::physics
