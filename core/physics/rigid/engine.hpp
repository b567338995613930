// The seam between the world and a physics engine. An engine finds contacts, solves and integrates. It
// wakes a body that an awake one touches or pulls, and never puts one to sleep. All policy lies above.
//
// Here a body's origin is its center of mass, and its axes are its principal axes of inertia. An engine
// may be a separately loaded module, so it calls nothing of ours that is not defined in a header.
#pragma once

#include <array>
#include <atomic>
#include <limits>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/function_ref.hpp"
#include "core/shape/shape.hpp"

namespace scree::physics {

/// A body's number in the world. The numbers are dense, and used again after their bodies have gone.
using BodySlot = int32_t;
inline constexpr BodySlot the_world = -1;
/// What an engine's body may stand for in place of one slot: nothing that collides, or glued bodies.
inline constexpr BodySlot nobody = -2, several = -3;

inline constexpr float infinity = std::numeric_limits<float>::infinity();
inline constexpr float max_speed = 10000, max_angular_speed = 1000;
/// Bodies this close are touching.
inline constexpr float touching_gap = 0.001F;
/// Engines make contacts across gaps up to this wide.
inline constexpr float widest_gap = 0.02F;
/// A touch lies amid the points that are no further than this above the deepest.
inline constexpr float patch_depth = 0.002F;
/// Slower impacts do not bounce.
inline constexpr float least_bounce_speed = 0.2F;

struct Pose {
  Vector position;
  Rotation rotation;
  bool operator==(const Pose&) const = default;
};

/// An engine's own form of something, made at its first use. The forks of a world share it, on any threads.
class Built {
 public:
  Built() = default;
  /// A copy is about to become something else.
  Built(const Built&) {}
  Built& operator=(const Built&) = delete;

  template <class Make>
  const auto& get(Make make) const {
    using Form = decltype(make());
    if (!is_made_.load(std::memory_order_acquire)) {
      const std::lock_guard lock(mutex_);
      if (!form_) form_ = std::make_shared<Form>(make());
      is_made_.store(true, std::memory_order_release);
    }
    return *static_cast<const Form*>(form_.get());
  }

 private:
  mutable std::atomic<bool> is_made_ = false;
  mutable std::mutex mutex_;
  mutable std::shared_ptr<void> form_;
};

/// The corners of a hull, or a mesh that is solid from both sides. Bodies of any scale share one.
struct Surface {
  std::vector<Vector> points;
  std::vector<int32_t> triangles;
  /// As for a collider.
  Built rounded, sharp;
};

/// A shape at a body's scale.
struct Collider {
  struct Piece {
    Shape::Kind kind;
    /// As in Shape::Part. For a hull or a mesh, the scale of its surface, which is positive.
    Vector size;
    std::shared_ptr<const Surface> surface;
    Pose pose;
  };

  /// Whom a body in this slot stands for as a whole, and with one of its pieces.
  BodySlot owner(BodySlot slot) const {
    return owners.empty() ? slot : owners.size() == 1 ? owners[0] : several;
  }
  BodySlot owner(BodySlot slot, size_t piece) const {
    return owners.size() > 1 ? owners[piece] : owner(slot);
  }

  std::vector<Piece> pieces;
  /// None for a body that stands for itself. Otherwise one for all the pieces, or one for each. Filters,
  /// touches, pushes and hits name the owners.
  std::vector<BodySlot> owners;
  /// Half the thickness of the thinnest piece. With several owners, of the thickest owner.
  float inner_radius = 0;
  /// The engine's forms of it. Engines round the edges of a dynamic body for speed, and keep those of other
  /// bodies sharp, since round ones would leave a groove between flush neighbors.
  Built rounded, sharp;
};

/// In the order of builtin::motion's choices.
enum class Motion : uint32_t { Dynamic, Static, Kinematic };

struct BodyState {
  BodySlot slot;
  Pose pose;
  Vector velocity, angular_velocity;
  /// A kinematic body is awake while it moves, and a static one never.
  bool awake;
};

struct BodySettings {
  /// Tells the body from the earlier ones in its slot.
  uint32_t generation;
  std::shared_ptr<const Collider> collider;
  Motion motion;
  float mass;
  Vector inertia;
  float friction, restitution;
  bool continuous, trigger;
  /// Whether `read_pushes` tells of its contacts.
  bool feels = false;
};

/// What an awake body starts a substep with. An engine adds no gyroscopic torque of its own, and leaves what
/// gravity and these loads add in a substep out of that substep's bounces.
struct Drive {
  BodySlot slot;
  Vector velocity, angular_velocity, force, torque;
};

/// Holds a frame on one body relative to a frame on its base.
struct Joint {
  enum class Form : uint8_t {
    Axes,
    Cone,      ///< The same, but the last two axes have one limit, on the angle between the frames' X.
    Distance,  ///< The first axis is the distance. A spring makes its limits soft.
  };

  /// In meters or radians. Equal limits are both 0, except on a distance, and those of angles are
  /// symmetric and well short of a whole turn, except a cone's. No axis has both a spring and a motor, and no
  /// distance both limits and a motor.
  struct Axis {
    float min = -infinity, max = infinity;
    /// Of a spring that pulls toward 0.
    float stiffness = 0, damping = 0;
    /// Of a motor.
    float speed = 0, force = 0;
  };

  /// Dense, like a slot.
  int32_t index = 0;
  BodySlot base = the_world, body = 0;
  Pose base_frame, body_frame;
  Form form = Form::Axes;
  /// Along X, Y and Z of the base's frame, then the twist about X and the swings about Y and Z.
  std::array<Axis, 6> axes;
};

/// What a joint gave its body in the last substep, about its frame. The base got the reverse.
struct JointImpulse {
  /// The magnitudes.
  float linear, angular;
  /// In the world's axes.
  Vector push, turn;
};

/// A patch where two bodies touch or nearly do. A pair may have several.
struct Touch {
  BodySlot first, second;
  /// The normal points from the first to the second.
  Vector position, normal;
  /// Negative across a gap.
  float depth;
};

inline Touch reversed(const Touch& touch) {
  return {touch.second, touch.first, touch.position, -touch.normal, touch.depth};
}

/// One point of a contact, and the impulse that the second body got there.
struct Push {
  Touch touch;
  Vector impulse;
};

struct BodyRay {
  /// The direction has a length of 1, and `length` is finite.
  Vector origin, direction;
  float length;
};

/// A place on a body's surface, with the normal that points out of it.
struct BodyHit {
  /// Of equal ones the lowest slot, so that the order in which an engine finds them does not show.
  void keep_nearer(const BodyHit& other) {
    if (other.distance < distance || (other.distance == distance && other.slot < slot)) *this = other;
  }

  /// `the_world` if nothing was found.
  BodySlot slot = the_world;
  Vector position, normal;
  float distance = infinity;
};

using BodyFilter = FunctionRef<bool(BodySlot)>;

struct Substep {
  float duration;
  Vector gravity;
  /// 0 is the engine's own number.
  int iterations;
  /// Whether the solver may start from its last result.
  bool warm;
};

/// Engines ask it from any thread.
class PairFilter {
 public:
  struct Finish {
    float friction, restitution;
  };

  virtual bool allows(BodySlot a, BodySlot b) const = 0;
  /// For the pieces of a body that has several owners.
  virtual Finish finish_of(BodySlot owner) const = 0;

  /// For what Collider::owner gives. Where that is `several`, it has to be asked again about each piece.
  bool allows_owners(BodySlot a, BodySlot b) const {
    return a != nobody && b != nobody && (a == several || b == several || (a != b && allows(a, b)));
  }

 protected:
  ~PairFilter() = default;
};

/// The run's limits, which an engine has to keep within a substep too. It is of no use after one has thrown.
class Limits {
 public:
  /// Before the engine grows: the bytes that it will have in all, apart from shapes. Also does `check`.
  virtual void hold(size_t bytes) = 0;
  /// From any thread: whether the run is canceled or out of time. It stays so.
  virtual bool must_stop() noexcept = 0;
  /// Throws the reason if it must stop.
  virtual void check() = 0;

 protected:
  ~Limits() = default;
};

/// For a list of slots that grows with the number of pairs: drops the repeats once it is long.
inline void keep_short(std::vector<BodySlot>& slots, size_t slot_count, Limits& limits) {
  if (slots.size() <= 8 * slot_count) return;
  limits.check();
  std::vector<bool> listed(slot_count);
  std::erase_if(slots, [&](BodySlot slot) {
    const bool again = listed[slot];
    listed[slot] = true;
    return again;
  });
}

/// Lists come back in any order, but what they hold is the same at any thread count.
class Engine {
 public:
  virtual ~Engine() = default;

  /// Adds the bodies whose slots are empty, and changes the others in place.
  virtual void set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) = 0;
  virtual void set_states(std::span<const BodyState> states) = 0;
  /// Their joints have been removed.
  virtual void remove_bodies(std::span<const BodySlot> slots) = 0;
  /// Adds or replaces.
  virtual void set_joints(std::span<const Joint> joints) = 0;
  virtual void remove_joints(std::span<const int32_t> indices) = 0;

  /// Appends the touches of awake bodies at its start, and those that it stopped fast bodies at. Returns
  /// false if it ran out of room and has made more: the caller then resets the bodies and tries again.
  virtual bool step(const Substep& substep, std::span<const Drive> drives, std::vector<Touch>* touches) = 0;
  virtual void read_awake(std::vector<BodyState>& states) const = 0;
  virtual void read_joints(std::span<const int32_t> indices, std::span<JointImpulse> impulses) const = 0;
  /// Appends the last substep's contacts of the bodies that feel them, also those that did not push.
  virtual void read_pushes(std::vector<Push>& pushes) const = 0;

  // The queries append to their lists, and have no effect on later steps.

  /// The bodies whose bounds come within `gap` of those of any of these. It names slots, and no owners.
  virtual void find_near(std::span<const BodySlot> slots, float gap, std::vector<BodySlot>& near) = 0;
  /// What these bodies touch now, across at most `gap`, whatever their motion. With `upward`, only among
  /// the bodies in higher slots.
  virtual void find_touches(std::span<const BodySlot> slots, bool upward, float gap,
                            std::vector<Touch>& touches) = 0;
  /// The triggers that a body met if it came to where it is by this straight path.
  virtual void find_crossed_triggers(BodySlot slot, Vector path, std::vector<Touch>& touches) = 0;

  // These two give a hit for each query. Between steps, any number of threads may ask at once.

  /// Where each ray first enters a body that counts. A ray that starts inside a convex part may miss it.
  virtual void cast_rays(std::span<const BodyRay> rays, BodyFilter counts, std::span<BodyHit> hits) const = 0;
  /// The nearest surface within reach of each point. The distance is negative inside a convex part.
  virtual void find_nearest(std::span<const Vector> points, float reach, BodyFilter counts,
                            std::span<BodyHit> hits) const = 0;

  /// Appends what else it needs to continue bit for bit, if it can.
  virtual void save(std::string& bytes) const = 0;
  /// For a new engine that has been given the same bodies and joints. False if the bytes do not fit them.
  virtual bool restore(std::string_view bytes) = 0;
};

/// The caller owns the result.
using MakeEngine = Engine*(const PairFilter& filter, Limits& limits);

}  // namespace scree::physics
