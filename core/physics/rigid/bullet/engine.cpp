// Bullet's broad phase, narrow phase and solver, called in turn. btDiscreteDynamicsWorld would wake every
// body whose bounds meet an awake one's, and take its friction rules from process-wide callbacks.
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <LinearMath/btTransformUtil.h>

#include <algorithm>

#include "core/physics/rigid/bullet/bounds.hpp"
#include "core/physics/rigid/bullet/entry.hpp"
#include "core/physics/rigid/bullet/manifolds.hpp"

namespace scree::physics::bullet {
namespace {

constexpr int default_iterations = 20;
/// A manifold's bytes are its own, and for each point those of the solver's three rows, with room to grow.
constexpr size_t bytes_per_body = sizeof(RigidBody) + 1000, bytes_per_pair = 200, bytes_per_joint = 6000,
                 bytes_per_manifold = sizeof(btPersistentManifold),
                 bytes_per_point = 4 * sizeof(btSolverConstraint);

btCollisionObjectWrapper wrapper_of(const RigidBody& body) {
  return {nullptr, body.getCollisionShape(), &body, body.getWorldTransform(), -1, -1};
}

class BulletEngine final : public Engine {
 public:
  BulletEngine(const PairFilter& filter, Limits& limits)
      : filter_(filter), limits_(limits), solver_(limits), fresh_(filter) {}
  ~BulletEngine() override {
    // Otherwise every body would search all the pairs for its own.
    btBroadphasePairArray& pairs = pair_cache().getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) pair_cache().cleanOverlappingPair(pairs[i], &dispatcher_);
    pairs.resize(0);
    for (const auto& body : bodies_) {
      // One that was being added when the run had to stop has no place yet.
      if (body && body->getBroadphaseHandle() != nullptr)
        broadphase_.destroyProxy(body->getBroadphaseHandle(), &dispatcher_);
    }
  }

  void set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) override {
    std::vector<BodySlot> reshaped;
    for (size_t i = 0; i < states.size(); ++i) {
      const BodySlot slot = states[i].slot;
      bodies_.resize(std::max(bodies_.size(), size_t(slot) + 1));
      if (!bodies_[slot]) bodies_[slot] = std::make_unique<RigidBody>(slot);
      RigidBody& body = *bodies_[slot];
      if (i % 1024 == 0) hold();
      if (body.settings.collider &&
          (body.settings.collider != settings[i].collider || body.settings.motion != settings[i].motion))
        reshaped.push_back(slot);
    }
    forget_contacts(reshaped);
    for (size_t i = 0; i < states.size(); ++i) {
      RigidBody& body = *bodies_[states[i].slot];
      body.settings = settings[i];
      body.setCollisionShape(shape_of(*body.settings.collider, body.settings.motion));
      body.size = 2 * body.getCollisionShape()->getAngularMotionDisc();
      body.rolls_on_a_line =
          std::ranges::any_of(body.settings.collider->pieces, [](const Collider::Piece& piece) {
            return piece.kind == Shape::Kind::Cylinder || piece.kind == Shape::Kind::Capsule;
          });
      if (i % 64 == 0) limits_.check();
      body.setMassProps(body.is_dynamic() ? body.settings.mass : 0,
                        to_bullet(body.is_dynamic() ? body.settings.inertia : Vector{}));
      body.setCollisionFlags(body.is_dynamic() ? 0
                             : body.settings.motion == Motion::Static
                                 ? btCollisionObject::CF_STATIC_OBJECT
                                 : btCollisionObject::CF_KINEMATIC_OBJECT);
    }
    set_states(states);
  }

  void set_states(std::span<const BodyState> states) override {
    for (const BodyState& state : states) {
      RigidBody& body = *bodies_[state.slot];
      body.rotation = state.pose.rotation;
      body.setLinearVelocity(to_bullet(state.velocity));
      body.setAngularVelocity(to_bullet(state.angular_velocity));
      body.awake = state.awake;
      place(body, to_bullet(state.pose));
    }
  }

  void remove_bodies(std::span<const BodySlot> slots) override {
    for (const BodySlot slot : slots) {
      limits_.check();
      broadphase_.destroyProxy(bodies_[slot]->getBroadphaseHandle(), &dispatcher_);
      bodies_[slot].reset();
    }
  }

  void set_joints(std::span<const Joint> joints) override {
    if (!joints.empty()) joints_.resize(std::max(joints_.size(), size_t(joints.back().index) + 1));
    hold();
    for (const Joint& joint : joints) {
      joints_.resize(std::max(joints_.size(), size_t(joint.index) + 1));
      std::unique_ptr<JointRows>& held = joints_[joint.index];
      auto made = std::make_unique<JointRows>(joint, joint.base == the_world ? ground_ : *bodies_[joint.base],
                                              *bodies_[joint.body]);
      if (held && held->joint.base == joint.base && held->joint.body == joint.body)
        made->impulses = held->impulses;
      held = std::move(made);
    }
  }

  void remove_joints(std::span<const int32_t> indices) override {
    for (const int32_t index : indices) joints_[index].reset();
  }

  bool step(const Substep& substep, std::span<const Drive> drives, std::vector<Touch>* touches) override {
    for (const Drive& drive : drives) {
      RigidBody& body = *bodies_[drive.slot];
      body.setLinearVelocity(to_bullet(drive.velocity));
      body.setAngularVelocity(to_bullet(drive.angular_velocity));
      body.applyCentralForce(to_bullet(drive.force));
      // Bullet's friction does not see the turning that a torque adds in the same substep.
      body.added_spin = body.getInvInertiaTensorWorld() * to_bullet(drive.torque) * substep.duration;
      body.setAngularVelocity(body.getAngularVelocity() + body.added_spin);
    }
    std::vector<btPersistentManifold*> manifolds;
    std::vector<btTypedConstraint*> joints;
    find_constraints(substep.duration, manifolds, joints, touches);

    std::vector<btCollisionObject*> moving;
    for (const auto& body : bodies_) {
      if (!body || !body->awake) continue;
      moving.push_back(body.get());
      if (body->is_dynamic()) body->applyCentralForce(to_bullet(substep.gravity) * body->settings.mass);
    }
    btContactSolverInfo info;
    info.m_timeStep = substep.duration;
    info.m_numIterations = substep.iterations > 0 ? substep.iterations : default_iterations;
    info.m_warmstartingFactor = solver_.warm_share = substep.warm ? substep.duration / last_duration_ : 0;
    info.m_splitImpulsePenetrationThreshold = 0;
    info.m_restitutionVelocityThreshold = least_bounce_speed;
    info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS | SOLVER_ENABLE_FRICTION_DIRECTION_CACHING;
    last_duration_ = substep.duration;
    solver_.solveGroup(moving.data(), int(moving.size()), manifolds.data(), int(manifolds.size()),
                       joints.data(), int(joints.size()), info, nullptr, &dispatcher_);
    pushes_.clear();
    for (const btPersistentManifold* manifold : manifolds) add_pushes(*manifold, pushes_);
    for (int pass = 0; pass < info.m_numIterations / 2 + 1; ++pass) {
      for (btTypedConstraint* joint : joints) static_cast<JointRows*>(joint)->close_gaps();
    }

    // Fast bodies go last, so that they meet the slow ones where those end up.
    const auto fast = std::stable_partition(
        moving.begin(), moving.end(),
        [&](const btCollisionObject* object) { return !is_fast(RigidBody::of(object), substep.duration); });
    for (auto at = moving.begin(); at != moving.end(); ++at)
      integrate(RigidBody::of(*at), substep.duration, at >= fast);
    return true;
  }

  void read_awake(std::vector<BodyState>& states) const override {
    states.clear();
    for (const auto& body : bodies_) {
      if (!body || !body->awake) continue;
      states.push_back({body->slot,
                        {from_bullet(body->getCenterOfMassPosition()), body->rotation},
                        from_bullet(body->getLinearVelocity()),
                        from_bullet(body->getAngularVelocity()),
                        true});
    }
  }

  void read_joints(std::span<const int32_t> indices, std::span<JointImpulse> impulses) const override {
    for (size_t i = 0; i < indices.size(); ++i) impulses[i] = joints_[indices[i]]->impulse();
  }

  void read_pushes(std::vector<Push>& pushes) const override {
    pushes.insert(pushes.end(), pushes_.begin(), pushes_.end());
  }

  void find_near(std::span<const BodySlot> slots, float gap, std::vector<BodySlot>& near) override {
    for (const BodySlot slot : slots) {
      const Bounds reach = bounds_of(*bodies_[slot]).widened(gap);
      for (const RigidBody* other : around(reach)) {
        if (stored_bounds(*other).widened(-margin_of(*other)).meets(reach)) near.push_back(other->slot);
      }
      keep_short(near, bodies_.size(), limits_);
    }
  }

  void find_touches(std::span<const BodySlot> slots, bool upward, float gap,
                    std::vector<Touch>& touches) override {
    for (const BodySlot slot : slots) {
      const RigidBody& body = *bodies_[slot];
      for (const RigidBody* other : around(stored_bounds(body))) {
        if (other == &body || (upward && other->slot < slot) || !may_collide(body, *other)) continue;
        btBroadphasePair pair(*bodies_[slot]->getBroadphaseHandle(),
                              *bodies_[other->slot]->getBroadphaseHandle());
        for (const btPersistentManifold* manifold : collide(pair)) {
          if (const Touch touch = touch_of(*manifold); touch.depth >= -gap && allows(touch))
            touches.push_back(touch);
        }
        pair_cache().cleanOverlappingPair(pair, &dispatcher_);
      }
    }
  }

  void find_crossed_triggers(BodySlot slot, Vector path, std::vector<Touch>& touches) override {
    const RigidBody& body = *bodies_[slot];
    const btTransform from(body.getWorldTransform().getBasis(),
                           body.getCenterOfMassPosition() - to_bullet(path));
    for (RigidBody* other : around(stored_bounds(body).swept(-to_bullet(path)))) {
      const bool senses =
          other->settings.trigger || (body.settings.trigger && (body.is_dynamic() || other->is_dynamic()));
      if (other == &body || !senses || !may_collide(body, *other)) continue;
      const SweepHit hit = sweep(body, from, to_bullet(path), *other, filter_, 0);
      if (hit.fraction < 1)
        touches.push_back(
            {hit.obstacle_owner, hit.owner, from_bullet(hit.position), from_bullet(hit.normal), 0});
    }
  }

  void cast_rays(std::span<const BodyRay> rays, BodyFilter counts, std::span<BodyHit> hits) const override {
    for (size_t i = 0; i < rays.size(); ++i) {
      hits[i] = {};
      for (RigidBody* body : along(rays[i])) {
        if (body->owner() != nobody) hits[i].keep_nearer(cast_ray(*body, rays[i], counts));
      }
    }
  }

  void find_nearest(std::span<const Vector> points, float reach, BodyFilter counts,
                    std::span<BodyHit> hits) const override {
    for (size_t i = 0; i < points.size(); ++i) {
      hits[i] = {};
      for (const RigidBody* body :
           around(Bounds{to_bullet(points[i]), to_bullet(points[i])}.widened(reach))) {
        if (body->owner() != nobody)
          hits[i].keep_nearer(bullet::find_nearest(*body, points[i], reach, counts));
      }
    }
  }

  void save(std::string&) const override {}
  bool restore(std::string_view) override { return false; }

 private:
  btOverlappingPairCache& pair_cache() { return *broadphase_.getOverlappingPairCache(); }

  bool may_collide(const RigidBody& a, const RigidBody& b) const {
    return filter_.allows_owners(a.owner(), b.owner());
  }
  bool allows(const Touch& touch) const { return filter_.allows_owners(touch.first, touch.second); }

  void hold() {
    held_pairs_ = pair_cache().getNumOverlappingPairs();
    limits_.hold(bytes_per_body * bodies_.size() + bytes_per_pair * held_pairs_ +
                 bytes_per_joint * joints_.size() / 2 +
                 bytes_per_manifold * (dispatcher_.getNumManifolds() + fresh_manifolds_) +
                 bytes_per_point * points_);
  }

  void place(RigidBody& body, const btTransform& pose) {
    // Each body that comes to a crowd makes a pair with all the others.
    if (size_t(pair_cache().getNumOverlappingPairs()) > held_pairs_ + 4096 || ++placed_ % 256 == 0) hold();
    body.setCenterOfMassTransform(pose);
    const Bounds bounds = bounds_of(body).widened(margin_of(body));
    if (body.getBroadphaseHandle() != nullptr)
      return broadphase_.setAabb(body.getBroadphaseHandle(), bounds.min, bounds.max, &dispatcher_);
    body.setBroadphaseHandle(
        broadphase_.createProxy(bounds.min, bounds.max, body.getCollisionShape()->getShapeType(),
                                static_cast<btCollisionObject*>(&body), 1, 1, &dispatcher_));
  }

  /// In the order of their slots. Bullet balances its tree by the nodes' addresses, so neither the order
  /// that it gives nor the loose boxes that it keeps may have any effect.
  /// Straight from the trees, since the broad phase's own ray test has one stack for all threads.
  std::vector<RigidBody*> along(const BodyRay& ray) const {
    struct Collect final : btDbvt::ICollide {
      void Process(const btDbvtNode* leaf) override {
        found.push_back(&RigidBody::of(static_cast<const btDbvtProxy*>(leaf->data)));
      }
      std::vector<RigidBody*> found;
    } collect;
    const btVector3 from = to_bullet(ray.origin), to = from + to_bullet(ray.direction) * ray.length;
    for (const btDbvt& tree : broadphase_.m_sets) btDbvt::rayTest(tree.m_root, from, to, collect);
    return std::move(collect.found);
  }

  std::vector<RigidBody*> around(const Bounds& bounds) const {
    struct Collect final : btBroadphaseAabbCallback {
      bool process(const btBroadphaseProxy* proxy) override {
        found.push_back(&RigidBody::of(proxy));
        return true;
      }
      std::vector<RigidBody*> found;
    } collect;
    broadphase_.aabbTest(bounds.min, bounds.max, collect);
    std::erase_if(collect.found, [&](const RigidBody* body) { return !stored_bounds(*body).meets(bounds); });
    std::sort(collect.found.begin(), collect.found.end(),
              [](const RigidBody* a, const RigidBody* b) { return a->slot < b->slot; });
    return std::move(collect.found);
  }

  void forget_contacts(std::vector<BodySlot> slots) {
    if (slots.empty()) return;
    std::sort(slots.begin(), slots.end());
    const auto listed = [&](const btBroadphaseProxy* proxy) {
      return std::binary_search(slots.begin(), slots.end(), RigidBody::of(proxy).slot);
    };
    btBroadphasePairArray& pairs = pair_cache().getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) {
      if (listed(pairs[i].m_pProxy0) || listed(pairs[i].m_pProxy1))
        pair_cache().cleanOverlappingPair(pairs[i], &dispatcher_);
    }
  }

  /// The pair's manifolds that have points. Valid until the next call.
  std::span<btPersistentManifold*> collide(btBroadphasePair& pair) {
    const btCollisionObjectWrapper a = wrapper_of(RigidBody::of(pair.m_pProxy0)),
                                   b = wrapper_of(RigidBody::of(pair.m_pProxy1));
    if (pair.m_algorithm == nullptr)
      pair.m_algorithm = dispatcher_.findAlgorithm(&a, &b, nullptr, BT_CONTACT_POINT_ALGORITHMS);
    btManifoldResult result(&a, &b);
    pair.m_algorithm->processCollision(&a, &b, dispatch_, &result);
    found_.resize(0);
    pair.m_algorithm->getAllContactManifolds(found_);
    if (found_.size() == 0) return {};
    btPersistentManifold** begin = &found_[0];
    return {begin, std::remove_if(begin, begin + found_.size(), [](const btPersistentManifold* manifold) {
              return manifold->getNumContacts() == 0;
            })};
  }

  /// The pairs that may touch, in the order of their slots.
  std::vector<btBroadphasePair*> close_pairs() {
    broadphase_.calculateOverlappingPairs(&dispatcher_);
    std::vector<std::pair<std::pair<BodySlot, BodySlot>, btBroadphasePair*>> sorted;
    btBroadphasePairArray& pairs = pair_cache().getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) {
      if (i % 65536 == 0) limits_.check();
      const RigidBody &a = RigidBody::of(pairs[i].m_pProxy0), &b = RigidBody::of(pairs[i].m_pProxy1);
      const bool watched = a.is_dynamic() || b.is_dynamic() ||
                           (a.isKinematicObject() && b.settings.trigger) ||
                           (b.isKinematicObject() && a.settings.trigger);
      if (watched && stored_bounds(a).meets(stored_bounds(b)) && may_collide(a, b)) {
        sorted.emplace_back(std::minmax(a.slot, b.slot), &pairs[i]);
      } else {
        pair_cache().cleanOverlappingPair(pairs[i], &dispatcher_);
      }
    }
    std::sort(sorted.begin(), sorted.end());
    std::vector<btBroadphasePair*> result;
    for (const auto& entry : sorted) result.push_back(entry.second);
    return result;
  }

  /// Gathers the contacts and joints of the awake bodies, and of all that those wake in turn.
  void find_constraints(btScalar duration, std::vector<btPersistentManifold*>& manifolds,
                        std::vector<btTypedConstraint*>& joints, std::vector<Touch>* touches) {
    std::vector<btBroadphasePair*> pairs = close_pairs();
    // A body meets all that is not dynamic at once, so that the seams can be found.
    std::map<BodySlot, std::vector<RigidBody*>> grounds;
    std::erase_if(pairs, [&](btBroadphasePair* pair) {
      RigidBody &a = RigidBody::of(pair->m_pProxy0), &b = RigidBody::of(pair->m_pProxy1);
      if (a.is_dynamic() == b.is_dynamic() || !FreshManifolds::takes(a, b)) return false;
      grounds[a.is_dynamic() ? a.slot : b.slot].push_back(a.is_dynamic() ? &b : &a);
      return true;
    });
    std::vector<JointRows*> waiting;
    for (const auto& joint : joints_) {
      if (joint) waiting.push_back(joint.get());
    }
    const bool has_turntables = !waiting.empty() || std::ranges::any_of(bodies_, [](const auto& body) {
      return body && body->awake && !body->is_dynamic();
    });
    fresh_.begin_substep();
    points_ = fresh_manifolds_ = 0;
    for (bool woke = true; std::exchange(woke, false);) {
      const auto wake = [&](RigidBody& a, RigidBody& b) {
        for (RigidBody* body : {&a, &b})
          woke = (body->is_dynamic() && !std::exchange(body->awake, true)) || woke;
      };
      const auto take = [&](btPersistentManifold& manifold) {
        RigidBody &a = RigidBody::of(manifold.getBody0()), &b = RigidBody::of(manifold.getBody1());
        if (touches != nullptr) {
          if (const Touch touch = touch_of(manifold); allows(touch)) touches->push_back(touch);
        }
        if (a.settings.trigger || b.settings.trigger) return;
        prepare_for_solver(manifold, filter_, duration, has_turntables);
        manifolds.push_back(&manifold);
        points_ += manifold.getNumContacts();
        if (manifolds.size() % 256 == 0) hold();
        wake(a, b);
      };
      std::vector<btPersistentManifold*> found;
      const auto take_fresh = [&](const RigidBody& body, std::span<RigidBody* const> others) {
        found.clear();
        fresh_.collide(body, others, found);
        fresh_manifolds_ += found.size();
        for (btPersistentManifold* manifold : found) take(*manifold);
      };
      std::erase_if(pairs, [&](btBroadphasePair* pair) {
        RigidBody *a = &RigidBody::of(pair->m_pProxy0), *b = &RigidBody::of(pair->m_pProxy1);
        if (!a->awake && !b->awake) return false;
        if (!FreshManifolds::takes(*a, *b)) {
          for (btPersistentManifold* manifold : collide(*pair)) take(*manifold);
        } else {
          if (a->slot > b->slot) std::swap(a, b);
          take_fresh(*a, {&b, 1});
        }
        return true;
      });
      std::erase_if(grounds, [&](const auto& entry) {
        const auto& [slot, ground] = entry;
        if (!bodies_[slot]->awake && std::ranges::none_of(ground, &RigidBody::awake)) return false;
        // A sleeper stays one until the kinematic body that is near it touches it.
        if (!bodies_[slot]->awake && !fresh_.meets_awake(*bodies_[slot], ground)) return false;
        take_fresh(*bodies_[slot], ground);
        return true;
      });
      std::erase_if(waiting, [&](JointRows* joint) {
        RigidBody &a = RigidBody::of(&joint->getRigidBodyA()), &b = RigidBody::of(&joint->getRigidBodyB());
        if (!a.awake && !b.awake) return false;
        joint->prepare(duration);
        joints.push_back(joint);
        wake(a, b);
        return true;
      });
    }
    fresh_.end_substep([&](BodySlot slot) { return !bodies_[slot] || bodies_[slot]->awake; });
  }

  static bool is_fast(const RigidBody& body, btScalar duration) {
    return body.is_dynamic() && body.settings.continuous && !body.settings.trigger &&
           body.getLinearVelocity().length() * duration > 0.5F * body.settings.collider->inner_radius;
  }

  /// How much of its path a fast body can go. It stops just inside what it meets and keeps its speed, so
  /// that the next substep finds an ordinary impact.
  btScalar free_share(const RigidBody& body, const btVector3& path, btScalar duration) {
    const btScalar radius = body.settings.collider->inner_radius;
    // A body that is a little in the ground would meet its seams.
    const btTransform from(body.getWorldTransform().getBasis(), body.getCenterOfMassPosition() + body.lift);
    btScalar share = 1;
    for (RigidBody* other : around(stored_bounds(body).swept(path))) {
      if (other == &body || other->settings.trigger || !may_collide(body, *other)) continue;
      share = std::min(share, share_before_crossing(body, path, *other));
      const SweepHit hit = sweep(body, from, path, *other, filter_, radius / 4);
      const btScalar approach = -path.dot(hit.normal),
                     retreat = -other->getLinearVelocity().dot(hit.normal) * duration;
      if (hit.fraction >= 1 || approach * (1 - hit.fraction) - retreat <= radius / 4) continue;
      share = std::min(share, hit.fraction + std::min<btScalar>(0.002, radius / 4) / approach);
    }
    return share;
  }

  void integrate(RigidBody& body, btScalar duration, bool sweeps) {
    body.clearForces();
    body.added_spin.setZero();
    const auto limited = [&](const btVector3& rate, btScalar most) {
      return body.is_dynamic() && rate.length2() > most * most ? rate * (most / rate.length()) : rate;
    };
    body.setLinearVelocity(limited(body.getLinearVelocity(), max_speed));
    body.setAngularVelocity(limited(body.getAngularVelocity(), max_angular_speed));
    const btVector3 path = body.getLinearVelocity() * duration + std::exchange(body.shift, {0, 0, 0});
    btQuaternion rotation = body.getOrientation();
    // One after the other, since a fast spin would carry the closing of joints round with it.
    for (const btVector3& turn :
         {body.getAngularVelocity() * duration, std::exchange(body.turn, {0, 0, 0})}) {
      if (!turn.fuzzyZero()) rotation = (btQuaternion(turn, turn.length()) * rotation).normalized();
    }
    const Rotation before = body.rotation;
    if (rotation.dot(btQuaternion(before.x, before.y, before.z, before.w)) < 0) rotation = -rotation;
    body.rotation = {float(rotation.x()), float(rotation.y()), float(rotation.z()), float(rotation.w())};
    const btVector3 position =
        body.getCenterOfMassPosition() + path * (sweeps ? free_share(body, path, duration) : 1);
    body.lift.setZero();
    if (std::isfinite(position.length2() + rotation.length2())) {
      place(body, btTransform(rotation, position));
    } else {
      body.rotation.w = infinity;
    }
  }

  const PairFilter& filter_;
  Limits& limits_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDispatcherInfo dispatch_;
  /// Its queries change nothing, but are not const.
  mutable btDbvtBroadphase broadphase_;
  Solver solver_;
  FreshManifolds fresh_;
  btManifoldArray found_;
  std::vector<Push> pushes_;
  /// What `hold` counts, of the last substep or so far of this one.
  size_t points_ = 0, fresh_manifolds_ = 0, held_pairs_ = 0, placed_ = 0;
  btScalar last_duration_ = 1;
  RigidBody ground_{the_world};
  /// By slot and by index; null where there is none.
  std::vector<std::unique_ptr<RigidBody>> bodies_;
  std::vector<std::unique_ptr<JointRows>> joints_;
};

}  // namespace

Engine* make_engine(const PairFilter& filter, Limits& limits) { return new BulletEngine(filter, limits); }

}  // namespace scree::physics::bullet
