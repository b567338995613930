// Stands between the world and its engine. To the world each glued body is one of its own, and to the engine
// those that hang together are one. What is anchored is static there, or kinematic like its anchor. In a
// world without glue it passes everything on.
//
// The bodies' own velocities are the truth. Their cluster starts each substep with the momentum that they
// have.
#pragma once

#include <map>

#include "core/physics/rigid/constraints.hpp"
#include "core/physics/rigid/glue/structure.hpp"

namespace scree::physics {

/// To a structure, a kinematic body weighs this many times as much.
inline constexpr float immovable = 1000;

struct Cluster {
  bool is_anchored() const { return motion != Motion::Dynamic; }

  /// Each in the order of their slots. The anchors are bodies that are not dynamic.
  std::vector<BodySlot> members, bonds, anchors;
  Motion motion = Motion::Dynamic;
  std::shared_ptr<const Collider> collider;
  float linear_damping = 0, angular_damping = 0;
  /// Made when it is first needed.
  std::unique_ptr<Structure> structure;

  /// Before the substep in hand and after it. Whether they are awake is as the world sees it.
  BodyState before{}, after{};
  /// Seat::recent_load for each member, once that substep is accepted.
  std::vector<Screw> recent_loads;
};

class Clusters final : public Engine {
 public:
  /// A joint with a glued body at an end.
  struct Pull {
    const Joint* joint;
    JointImpulse impulse;
  };

  Clusters(std::unique_ptr<Engine> engine, Bodies& bodies) : engine_(std::move(engine)), bodies_(bodies) {}

  /// From now on, new dynamic bodies wait for `regroup`, which knows whether the engine needs them.
  void expect_glue() { expects_glue_ = true; }
  bool expects_glue() const { return expects_glue_; }
  /// Brings the clusters up to date. `loosened` bodies have other bonds or settings, and `reformed` ones
  /// another pose, mass or shape. Gives the touches between bodies that were in one cluster and are no
  /// longer.
  std::vector<Touch> regroup(const Constraints& constraints, std::span<const BodySlot> loosened,
                             std::span<const BodySlot> reformed);
  /// For a new engine, after the bodies and the joints: the clusters as they were saved.
  void populate(const Constraints& constraints);
  /// After the bodies have taken over a substep.
  void accept();

  /// By leader.
  std::map<BodySlot, Cluster>& all() { return clusters_; }
  /// Of the last substep.
  std::span<const Push> pushes() const { return pushes_; }
  std::vector<Pull> pulls() const;

  void set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) override;
  void set_states(std::span<const BodyState> states) override;
  void remove_bodies(std::span<const BodySlot> slots) override;
  void set_joints(std::span<const Joint> joints) override;
  void remove_joints(std::span<const int32_t> indices) override;
  bool step(const Substep& substep, std::span<const Drive> drives, std::vector<Touch>* touches) override;
  void read_awake(std::vector<BodyState>& states) const override;
  void read_joints(std::span<const int32_t> indices, std::span<JointImpulse> impulses) const override;
  void read_pushes(std::vector<Push>& pushes) const override;
  void find_near(std::span<const BodySlot> slots, float gap, std::vector<BodySlot>& near) override;
  void find_touches(std::span<const BodySlot> slots, bool upward, float gap,
                    std::vector<Touch>& touches) override;
  void find_crossed_triggers(BodySlot slot, Vector path, std::vector<Touch>& touches) override;
  void cast_rays(std::span<const BodyRay> rays, BodyFilter counts, std::span<BodyHit> hits) const override {
    engine_->cast_rays(rays, counts, hits);
  }
  void find_nearest(std::span<const Vector> points, float reach, BodyFilter counts,
                    std::span<BodyHit> hits) const override {
    engine_->find_nearest(points, reach, counts, hits);
  }
  void save(std::string& bytes) const override { engine_->save(bytes); }
  bool restore(std::string_view bytes) override { return engine_->restore(bytes); }

 private:
  class Regrouping;
  struct KnownJoint {
    std::optional<Joint> joint;
    bool is_sent = false;
  };

  /// A body that the engine has.
  struct Held {
    /// As Collider::owner gives it, but a cluster's is its leader. `the_world` if there is none.
    BodySlot owner = the_world;
    /// Kept only for one that the world has no record of.
    Vector position;
  };

  Seating& seating() const { return bodies_.seating; }
  /// The slot under which the engine has it.
  BodySlot stand_in(BodySlot slot) const {
    return seating().is_glued(slot) ? seating().leader_of(slot) : slot;
  }
  bool is_held(BodySlot slot) const { return size_t(slot) < held_.size() && held_[slot].owner != the_world; }
  /// Whether the engine moves it.
  bool is_free(BodySlot slot) const;
  /// The engine's slots for these, each once.
  std::vector<BodySlot> stand_ins(std::span<const BodySlot> slots) const;
  void send_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings);
  void send_joints(std::span<const int32_t> indices);
  /// From its members.
  BodyState state_of(const Cluster& cluster) const;
  /// As the engine is to have it.
  static BodyState for_engine(const Cluster& cluster, BodyState state) {
    state.awake = state.awake && cluster.motion != Motion::Static;
    return state;
  }

  // In substep.cpp.
  std::vector<Drive> drives_for_engine(std::span<const Drive> drives, float duration);
  void meet_kinematics(std::span<const Drive> drives, float duration, std::vector<Touch>* touches);
  void wake_anchored();

  std::unique_ptr<Engine> engine_;
  Bodies& bodies_;
  std::map<BodySlot, Cluster> clusters_;
  bool expects_glue_ = false;
  /// By slot.
  std::vector<Held> held_;
  /// New bodies that the engine has not been given, and glued ones that have gone.
  std::vector<BodySlot> waiting_;
  /// By index, as the world gave them.
  std::vector<KnownJoint> joints_;
  std::vector<BodyState> awake_;
  std::vector<Push> pushes_;
};

}  // namespace scree::physics
