// Bullet's broad phase, narrow phase and solver, called in turn. btDiscreteDynamicsWorld would wake every
// body whose bounds meet an awake one's, and take its friction rules from process-wide callbacks.
#include <BulletCollision/CollisionDispatch/btCollisionObjectWrapper.h>
#include <LinearMath/btTransformUtil.h>

#include <algorithm>

#include "core/physics/bullet/bullet.hpp"
#include "core/physics/bullet/entry.hpp"

namespace scree::physics::bullet {
namespace {

constexpr int default_iterations = 20;
/// The widest gap that a contact spans, as for other engines.
constexpr btScalar contact_gap = 0.02;

struct Bounds {
  btVector3 min, max;

  Bounds widened(btScalar gap) const {
    return {min - btVector3(gap, gap, gap), max + btVector3(gap, gap, gap)};
  }
  Bounds swept(const btVector3& path) const {
    Bounds both = *this;
    both.min.setMin(min + path);
    both.max.setMax(max + path);
    return both;
  }
  bool meets(const Bounds& other) const { return TestAabbAgainstAabb2(min, max, other.min, other.max); }
};

Bounds bounds_of(const RigidBody& body) {
  Bounds bounds;
  body.getCollisionShape()->getAabb(body.getWorldTransform(), bounds.min, bounds.max);
  if (body.settings.collider->pieces[0].kind == Shape::Kind::Plane &&
      body.settings.collider->pieces.size() == 1) {
    const btTransform plane = body.getWorldTransform() * to_bullet(body.settings.collider->pieces[0].pose);
    btTransformAabb({-plane_reach, -plane_reach, -plane_reach}, {plane_reach, plane_reach, 0}, 0, plane,
                    bounds.min, bounds.max);
  }
  return bounds;
}

Bounds stored_bounds(const RigidBody& body) {
  return {body.getBroadphaseHandle()->m_aabbMin, body.getBroadphaseHandle()->m_aabbMax};
}

btCollisionObjectWrapper wrapper_of(const RigidBody& body) {
  return {nullptr, body.getCollisionShape(), &body, body.getWorldTransform(), -1, -1};
}

Touch touch_of(const btPersistentManifold& manifold) {
  int deepest = 0;
  for (int i = 1; i < manifold.getNumContacts(); ++i) {
    if (manifold.getContactPoint(i).getDistance() < manifold.getContactPoint(deepest).getDistance())
      deepest = i;
  }
  const btManifoldPoint& lowest = manifold.getContactPoint(deepest);
  btVector3 sum(0, 0, 0);
  btScalar weight = 0;
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    const btManifoldPoint& point = manifold.getContactPoint(i);
    if (point.getDistance() > lowest.getDistance() + patch_depth) continue;
    sum += point.getPositionWorldOnA() + point.getPositionWorldOnB();
    weight += 2;
  }
  return {RigidBody::of(manifold.getBody1()).slot, RigidBody::of(manifold.getBody0()).slot,
          from_bullet(sum / weight), from_bullet(lowest.m_normalWorldOnB), float(-lowest.getDistance())};
}

void set_materials(btPersistentManifold& manifold, btScalar duration) {
  const RigidBody &a = RigidBody::of(manifold.getBody0()), &b = RigidBody::of(manifold.getBody1());
  for (int i = 0; i < manifold.getNumContacts(); ++i) {
    btManifoldPoint& point = manifold.getContactPoint(i);
    point.m_combinedFriction = std::sqrt(a.settings.friction * b.settings.friction);
    point.m_combinedRestitution = std::max(a.settings.restitution, b.settings.restitution);
    if (point.m_combinedRestitution == 0 || point.getDistance() <= 0) continue;
    // Bullet would take the speed that closes a gap out of the bounce.
    const auto velocity = [&](const RigidBody& body) {
      return body.getVelocityInLocalPoint(point.getPositionWorldOnB() - body.getCenterOfMassPosition());
    };
    const btScalar closing = (velocity(b) - velocity(a)).dot(point.m_normalWorldOnB);
    if (closing > least_bounce_speed && closing * duration > point.getDistance()) {
      point.setDistance(0);
    } else {
      point.m_combinedRestitution = 0;
    }
  }
}

class BulletEngine final : public Engine {
 public:
  explicit BulletEngine(const PairFilter& filter) : filter_(filter) {
    // A contact otherwise gains one point a substep, and a face that lands flat is kicked from a corner.
    configuration_.setPlaneConvexMultipointIterations(4, 3);
  }
  ~BulletEngine() override {
    // Otherwise every body would search all the pairs for its own.
    btBroadphasePairArray& pairs = pair_cache().getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) pair_cache().cleanOverlappingPair(pairs[i], &dispatcher_);
    pairs.resize(0);
    for (const auto& body : bodies_) {
      if (body) broadphase_.destroyProxy(body->getBroadphaseHandle(), &dispatcher_);
    }
  }

  void set_bodies(std::span<const BodyState> states, std::span<const BodySettings> settings) override {
    std::vector<Slot> reshaped;
    for (size_t i = 0; i < states.size(); ++i) {
      const Slot slot = states[i].slot;
      bodies_.resize(std::max(bodies_.size(), size_t(slot) + 1));
      if (!bodies_[slot]) bodies_[slot] = std::make_unique<RigidBody>(slot);
      RigidBody& body = *bodies_[slot];
      if (body.settings.collider && body.settings.collider != settings[i].collider) reshaped.push_back(slot);
    }
    forget_contacts(reshaped);
    for (size_t i = 0; i < states.size(); ++i) {
      RigidBody& body = *bodies_[states[i].slot];
      body.settings = settings[i];
      body.setCollisionShape(shape_of(*body.settings.collider));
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

  void remove_bodies(std::span<const Slot> slots) override {
    for (const Slot slot : slots) {
      broadphase_.destroyProxy(bodies_[slot]->getBroadphaseHandle(), &dispatcher_);
      bodies_[slot].reset();
    }
  }

  void set_joints(std::span<const Joint> joints) override {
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
      body.applyTorqueImpulse(to_bullet(drive.torque) * substep.duration);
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
    info.m_solverMode |= SOLVER_USE_2_FRICTION_DIRECTIONS;
    last_duration_ = substep.duration;
    solver_.solveGroup(moving.data(), int(moving.size()), manifolds.data(), int(manifolds.size()),
                       joints.data(), int(joints.size()), info, nullptr, &dispatcher_);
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

  void find_near(std::span<const Slot> slots, float gap, std::vector<Slot>& near) override {
    for (const Slot slot : slots) {
      for (const RigidBody* other : around(bounds_of(*bodies_[slot]).widened(gap - contact_gap / 2)))
        near.push_back(other->slot);
    }
  }

  void find_touches(std::span<const Slot> slots, bool upward, float gap,
                    std::vector<Touch>& touches) override {
    for (const Slot slot : slots) {
      const RigidBody& body = *bodies_[slot];
      for (const RigidBody* other : around(stored_bounds(body))) {
        if (other == &body || (upward && other->slot < slot) || !filter_.allows(slot, other->slot)) continue;
        btBroadphasePair pair(*bodies_[slot]->getBroadphaseHandle(),
                              *bodies_[other->slot]->getBroadphaseHandle());
        for (const btPersistentManifold* manifold : collide(pair)) {
          if (const Touch touch = touch_of(*manifold); touch.depth >= -gap) touches.push_back(touch);
        }
        pair_cache().cleanOverlappingPair(pair, &dispatcher_);
      }
    }
  }

  void find_crossed_triggers(Slot slot, Vector path, std::vector<Touch>& touches) override {
    const RigidBody& body = *bodies_[slot];
    const btTransform from(body.getWorldTransform().getBasis(),
                           body.getCenterOfMassPosition() - to_bullet(path));
    for (RigidBody* other : around(stored_bounds(body).swept(-to_bullet(path)))) {
      const bool senses =
          other->settings.trigger || (body.settings.trigger && (body.is_dynamic() || other->is_dynamic()));
      if (other == &body || !senses || !filter_.allows(slot, other->slot)) continue;
      const SweepHit hit = sweep(body, from, to_bullet(path), *other, 0);
      if (hit.fraction < 1)
        touches.push_back({other->slot, slot, from_bullet(hit.position), from_bullet(hit.normal), 0});
    }
  }

  void save(std::string&) const override {}
  bool restore(std::string_view) override { return false; }

 private:
  btOverlappingPairCache& pair_cache() { return *broadphase_.getOverlappingPairCache(); }

  void place(RigidBody& body, const btTransform& pose) {
    body.setCenterOfMassTransform(pose);
    const Bounds bounds = bounds_of(body).widened(contact_gap / 2);
    if (body.getBroadphaseHandle() != nullptr)
      return broadphase_.setAabb(body.getBroadphaseHandle(), bounds.min, bounds.max, &dispatcher_);
    body.setBroadphaseHandle(
        broadphase_.createProxy(bounds.min, bounds.max, body.getCollisionShape()->getShapeType(),
                                static_cast<btCollisionObject*>(&body), 1, 1, &dispatcher_));
  }

  /// In the order of their slots. Bullet balances its tree by the nodes' addresses, so neither the order
  /// that it gives nor the loose boxes that it keeps may have any effect.
  std::vector<RigidBody*> around(const Bounds& bounds) {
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

  void forget_contacts(std::vector<Slot> slots) {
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
    std::vector<std::pair<std::pair<Slot, Slot>, btBroadphasePair*>> sorted;
    btBroadphasePairArray& pairs = pair_cache().getOverlappingPairArray();
    for (int i = 0; i < pairs.size(); ++i) {
      const RigidBody &a = RigidBody::of(pairs[i].m_pProxy0), &b = RigidBody::of(pairs[i].m_pProxy1);
      const bool watched = a.is_dynamic() || b.is_dynamic() ||
                           (a.isKinematicObject() && b.settings.trigger) ||
                           (b.isKinematicObject() && a.settings.trigger);
      if (watched && stored_bounds(a).meets(stored_bounds(b)) && filter_.allows(a.slot, b.slot)) {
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
    std::vector<JointRows*> waiting;
    for (const auto& joint : joints_) {
      if (joint) waiting.push_back(joint.get());
    }
    for (bool woke = true; std::exchange(woke, false);) {
      const auto wake = [&](RigidBody& a, RigidBody& b) {
        for (RigidBody* body : {&a, &b})
          woke = (body->is_dynamic() && !std::exchange(body->awake, true)) || woke;
      };
      std::erase_if(pairs, [&](btBroadphasePair* pair) {
        RigidBody &a = RigidBody::of(pair->m_pProxy0), &b = RigidBody::of(pair->m_pProxy1);
        if (!a.awake && !b.awake) return false;
        for (btPersistentManifold* manifold : collide(*pair)) {
          if (touches != nullptr) touches->push_back(touch_of(*manifold));
          if (a.settings.trigger || b.settings.trigger) continue;
          set_materials(*manifold, duration);
          manifolds.push_back(manifold);
          wake(a, b);
        }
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
  }

  static bool is_fast(const RigidBody& body, btScalar duration) {
    return body.is_dynamic() && body.settings.continuous && !body.settings.trigger &&
           body.getLinearVelocity().length() * duration > 0.5F * body.settings.collider->inner_radius;
  }

  /// How much of its path a fast body can go. It stops just inside what it meets and keeps its speed, so
  /// that the next substep finds an ordinary impact.
  btScalar free_share(const RigidBody& body, const btVector3& path, btScalar duration) {
    const btScalar radius = body.settings.collider->inner_radius;
    btScalar share = 1;
    for (RigidBody* other : around(stored_bounds(body).swept(path))) {
      if (other == &body || other->settings.trigger || !filter_.allows(body.slot, other->slot)) continue;
      share = std::min(share, share_before_crossing(body, path, *other));
      const SweepHit hit = sweep(body, body.getWorldTransform(), path, *other, radius / 4);
      const btScalar approach = -path.dot(hit.normal),
                     retreat = -other->getLinearVelocity().dot(hit.normal) * duration;
      if (hit.fraction >= 1 || approach * (1 - hit.fraction) - retreat <= radius / 4) continue;
      share = std::min(share, hit.fraction + std::min<btScalar>(0.002, radius / 4) / approach);
    }
    return share;
  }

  void integrate(RigidBody& body, btScalar duration, bool sweeps) {
    body.clearForces();
    const auto limited = [&](const btVector3& rate, btScalar most) {
      return body.is_dynamic() && rate.length2() > most * most ? rate * (most / rate.length()) : rate;
    };
    body.setLinearVelocity(limited(body.getLinearVelocity(), max_speed));
    body.setAngularVelocity(limited(body.getAngularVelocity(), max_angular_speed));
    const btVector3 path = body.getLinearVelocity() * duration + std::exchange(body.shift, {0, 0, 0}),
                    turn = body.getAngularVelocity() * duration + std::exchange(body.turn, {0, 0, 0});
    btQuaternion rotation = body.getOrientation();
    if (!turn.fuzzyZero()) rotation = (btQuaternion(turn, turn.length()) * rotation).normalized();
    const Rotation before = body.rotation;
    if (rotation.dot(btQuaternion(before.x, before.y, before.z, before.w)) < 0) rotation = -rotation;
    body.rotation = {float(rotation.x()), float(rotation.y()), float(rotation.z()), float(rotation.w())};
    const btVector3 position =
        body.getCenterOfMassPosition() + path * (sweeps ? free_share(body, path, duration) : 1);
    if (std::isfinite(position.length2() + rotation.length2())) {
      place(body, btTransform(rotation, position));
    } else {
      body.rotation.w = infinity;
    }
  }

  const PairFilter& filter_;
  btDefaultCollisionConfiguration configuration_;
  btCollisionDispatcher dispatcher_{&configuration_};
  btDispatcherInfo dispatch_;
  btDbvtBroadphase broadphase_;
  Solver solver_;
  btManifoldArray found_;
  btScalar last_duration_ = 1;
  RigidBody ground_{the_world};
  /// By slot and by index; null where there is none.
  std::vector<std::unique_ptr<RigidBody>> bodies_;
  std::vector<std::unique_ptr<JointRows>> joints_;
};

}  // namespace

Engine* make_engine(const PairFilter& filter) { return new BulletEngine(filter); }

}  // namespace scree::physics::bullet
