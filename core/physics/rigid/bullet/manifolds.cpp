#include "core/physics/rigid/bullet/manifolds.hpp"

#include <BulletCollision/NarrowPhaseCollision/btGjkEpaPenetrationDepthSolver.h>
#include <BulletCollision/NarrowPhaseCollision/btGjkPairDetector.h>
#include <BulletCollision/NarrowPhaseCollision/btPointCollector.h>

#include <algorithm>

namespace scree::physics::bullet {
namespace {

/// The widest gap that a body's contacts span.
btScalar gap_of(const RigidBody& body) { return std::clamp<btScalar>(0.01 * body.size, 0.004, contact_gap); }

/// The plane that the other piece is, as far as this one can tell: also a box's face that it is wholly over.
/// Gives its normal and a point on it.
std::optional<std::pair<btVector3, btVector3>> plane_under(const Piece& own, const Piece& other) {
  if (other.shape->isInfinite()) return std::pair(other.pose.getBasis().getColumn(2), other.pose.getOrigin());
  if (other.shape->getShapeType() != BOX_SHAPE_PROXYTYPE) return std::nullopt;
  const btVector3 half = static_cast<const btBoxShape*>(other.shape)->getHalfExtentsWithMargin();
  btVector3 min, max;
  own.shape->getAabb(other.pose.inverseTimes(own.pose), min, max);
  const btVector3 middle = (min + max) / 2, beyond = middle.absolute() + (max - middle) - half;
  const int axis = beyond.maxAxis();
  if (std::abs(middle[axis]) <= half[axis] || std::max(beyond[(axis + 1) % 3], beyond[(axis + 2) % 3]) > 0)
    return std::nullopt;
  const btVector3 up = other.pose.getBasis().getColumn(axis) * (middle[axis] < 0 ? -1 : 1);
  return std::pair(up, other.pose.getOrigin() + up * half[axis]);
}

btPointCollector nearest_points(const Piece& own, const Piece& other, btScalar gap) {
  const auto& convex = static_cast<const btConvexShape&>(*own.shape);
  btPointCollector nearest;
  if (const auto plane = plane_under(own, other)) {
    const auto& [up, origin] = *plane;
    const btVector3 lowest = own.pose * convex.localGetSupportingVertex(-up * own.pose.getBasis());
    const btScalar height = up.dot(lowest - origin);
    nearest.addContactPoint(up, lowest - up * height, height);
    return nearest;
  }
  const auto& obstacle = static_cast<const btConvexShape&>(*other.shape);
  btVoronoiSimplexSolver simplex;
  // By default it takes corners a centimeter apart for the same.
  simplex.setEqualVertexThreshold(1e-14);
  btGjkEpaPenetrationDepthSolver depths;
  btGjkPairDetector::ClosestPointInput input;
  input.m_transformA = own.pose;
  input.m_transformB = other.pose;
  const btScalar reach = convex.getMargin() + obstacle.getMargin() + gap;
  input.m_maximumDistanceSquared = reach * reach;
  btGjkPairDetector(&convex, &obstacle, &simplex, &depths).getClosestPoints(input, nearest, nullptr);
  return nearest;
}

/// Keeps what lies on the side of the plane that `inward` points to.
void clip(Face& face, Face& spare, const btVector3& point, const btVector3& inward) {
  spare.clear();
  const bool is_open = face.size() == 2;
  for (size_t i = 0, last = face.size() - 1; i < face.size(); last = i++) {
    const btScalar from = inward.dot(face[last] - point), to = inward.dot(face[i] - point);
    if ((from < 0) != (to < 0) && !(is_open && i == 0))
      spare.push_back(face[last].lerp(face[i], from / (from - to)));
    if (to >= 0) spare.push_back(face[i]);
  }
  face.swap(spare);
}

/// Clips to what lies over `window`, seen along the normal. Gives the normal of the window's own plane, on
/// the same side, or nothing if the two cannot lie flat on each other.
std::optional<btVector3> clip_to(Face& face, Face& spare, const Face& window, const btVector3& normal) {
  btVector3 across(0, 0, 0);
  if (window.size() == 2) {
    const btVector3 along = window[1] - window[0], own = face[1] - face[0];
    if (along.cross(own).length2() > 1e-3 * along.length2() * own.length2()) return std::nullopt;
    clip(face, spare, window[0], along);
    clip(face, spare, window[1], -along);
    across = along.cross(normal).cross(along);
  } else {
    for (size_t i = 2; i < window.size(); ++i)
      across += (window[i - 1] - window[0]).cross(window[i] - window[0]);
    const btVector3 up = across.dot(normal) < 0 ? -normal : normal;
    for (size_t i = 0, last = window.size() - 1; i < window.size(); last = i++)
      clip(face, spare, window[i], up.cross(window[i] - window[last]));
  }
  if (!(std::abs(across.dot(normal)) > 0.1 * across.length())) return std::nullopt;
  return across / across.dot(normal);
}

}  // namespace

bool FreshManifolds::takes(const RigidBody& a, const RigidBody& b) {
  if (a.settings.trigger || b.settings.trigger) return false;
  return !a.is_dynamic() || !b.is_dynamic() || a.rolls_on_a_line || b.rolls_on_a_line ||
         a.owner() == several || b.owner() == several;
}

void FreshManifolds::end_substep(FunctionRef<bool(BodySlot)> is_awake) {
  std::erase_if(pairs_, [&](const auto& entry) {
    return entry.second.substep != substep_ && (is_awake(entry.first[0]) || is_awake(entry.first[1]));
  });
}

void FreshManifolds::find_hits(const RigidBody& body, std::span<RigidBody* const> others) {
  hit_count_ = 0;
  seams_.reset(body.settings.collider->inner_radius);
  const btScalar gap = gap_of(body);
  const btVector3 margin(gap, gap, gap);
  for (const RigidBody* other : others) {
    btVector3 min = other->getBroadphaseHandle()->m_aabbMin, max = other->getBroadphaseHandle()->m_aabbMax;
    visit_pieces(body, min - margin, max + margin, [&](const Piece& own) {
      own.shape->getAabb(own.pose, min, max);
      visit_pieces(*other, min - margin, max + margin,
                   [&](const Piece& piece) { add_hit(body, own, *other, piece, gap); });
    });
  }
}

bool FreshManifolds::meets_awake(const RigidBody& body, std::span<RigidBody* const> others) {
  find_hits(body, others);
  return std::ranges::any_of(std::span(hits_.data(), hit_count_),
                             [](const Hit& hit) { return hit.other->awake; });
}

void FreshManifolds::collide(const RigidBody& body, std::span<RigidBody* const> others,
                             std::vector<btPersistentManifold*>& manifolds) {
  find_hits(body, others);
  const btScalar gap = gap_of(body);
  for (size_t i = 0; i < hit_count_;) {
    const Hit& first = hits_[i];
    const RigidBody& other = *first.other;
    patches_.clear();
    for (; i < hit_count_ && hits_[i].other == &other && hits_[i].pieces == first.pieces; ++i) {
      const Hit& hit = hits_[i];
      if (const auto cover = other.is_dynamic() || hit.is_plane ? std::nullopt : seams_.cover_of(i)) {
        if (cover->is_alike)
          add_overlap(hit, patches_.patch_of(cover->normal), to_bullet(cover->normal), cover->depth, gap);
        continue;
      }
      const size_t patch = patches_.patch_of(from_bullet(hit.normal));
      if (hit.depth > add_overlap(hit, patch, hit.normal, hit.depth, gap) + Patches::noise)
        patches_.add(patch, from_bullet(hit.point - hit.normal * hit.depth), float(hit.depth));
    }
    store(body, first, manifolds);
  }
}

void FreshManifolds::add_hit(const RigidBody& body, const Piece& own, const RigidBody& other,
                             const Piece& piece, btScalar gap) {
  const bool are_parted = body.owner() == several || other.owner() == several;
  if (are_parted && !filter_.allows_owners(body.owner(own.part), other.owner(piece.part))) return;
  const btPointCollector nearest = nearest_points(own, piece, gap);
  if (!nearest.m_hasResult || !(nearest.m_distance <= gap)) return;
  if (hit_count_ == hits_.size()) hits_.emplace_back();
  Hit& hit = hits_[hit_count_++];
  const btVector3& center = body.getCenterOfMassPosition();
  hit.other = &other;
  hit.pieces = are_parted ? std::pair(own.part, piece.part) : std::pair(0, 0);
  hit.point = nearest.m_pointInWorld - center;
  hit.normal = nearest.m_normalOnBInWorld;
  hit.depth = -nearest.m_distance;
  hit.is_plane = piece.shape->isInfinite();
  find_face(own, -hit.normal, center, hit.own_face);
  find_face(piece, hit.normal, center, hit.other_face);
  if (other.is_dynamic()) return;

  corners_.clear();
  for (const btVector3& corner : hit.other_face) corners_.push_back(from_bullet(corner));
  if (hit.is_plane) {
    for (const btVector3& side : {piece.pose.getBasis().getColumn(0), piece.pose.getBasis().getColumn(1)})
      corners_.push_back(from_bullet(hit.point + side));
    corners_.push_back(from_bullet(hit.point));
  }
  seams_.add(own.part, from_bullet(hit.point), from_bullet(hit.normal), float(hit.depth), corners_);
}

btScalar FreshManifolds::add_overlap(const Hit& hit, size_t patch, const btVector3& normal,
                                     btScalar most_depth, btScalar gap) {
  btScalar deepest = -SIMD_INFINITY;
  if (hit.own_face.size() < 2 || (hit.other_face.size() < 2 && !hit.is_plane)) return deepest;
  const bool through_own = !hit.is_plane && hit.other_face.size() == 2 && hit.own_face.size() > 2;
  const Face& window = through_own ? hit.own_face : hit.other_face;
  clipped_ = through_own ? hit.other_face : hit.own_face;
  const std::optional<btVector3> slope = hit.is_plane ? normal : clip_to(clipped_, spare_, window, normal);
  if (!slope) return deepest;
  for (const btVector3& corner : clipped_) {
    const btScalar above = slope->dot(corner - (hit.is_plane ? hit.point : window[0]));
    const btScalar depth = through_own ? above : -above;
    if (depth < -gap) continue;
    deepest = std::max(deepest, depth);
    patches_.add(patch, from_bullet(through_own ? corner - normal * depth : corner),
                 float(std::min<btScalar>(depth, most_depth + Patches::noise)));
  }
  return deepest;
}

void FreshManifolds::store(const RigidBody& body, const Hit& first,
                           std::vector<btPersistentManifold*>& manifolds) {
  const RigidBody& other = *first.other;
  Pair& pair = pairs_[{body.slot, other.slot, first.pieces.first, first.pieces.second}];
  const btVector3& center = body.getCenterOfMassPosition();
  const btScalar size = std::min(body.size, other.size);
  // The solver starts from the last impulses. Each goes to the nearest new point, so that their sum is kept.
  struct Impulse {
    btVector3 place, normal;
    btScalar size;
  };
  std::vector<Impulse> impulses;
  for (const btPersistentManifold& old : pair.manifolds) {
    for (int i = 0; i < old.getNumContacts(); ++i) {
      const btManifoldPoint& point = old.getContactPoint(i);
      if (point.m_appliedImpulse > 0)
        impulses.push_back(
            {point.m_positionWorldOnA - pair.center, point.m_normalWorldOnB, point.m_appliedImpulse});
    }
  }
  pair.substep = substep_;
  pair.center = center;
  pair.manifolds.clear();
  patches_.visit(float(size), [&](size_t, Vector rounded, std::span<const Patches::Point*> points) {
    const btVector3 normal = to_bullet(rounded).normalized();
    btPersistentManifold& manifold =
        pair.manifolds.emplace_back(&body, &other, 0, contact_gap, BT_LARGE_FLOAT);
    for (const Patches::Point* chosen : points) {
      btManifoldPoint point({0, 0, 0}, {0, 0, 0}, normal, -chosen->depth);
      point.m_positionWorldOnA = center + to_bullet(chosen->place);
      point.m_positionWorldOnB = point.m_positionWorldOnA + normal * chosen->depth;
      std::tie(point.m_index0, point.m_index1) = first.pieces;
      manifold.addManifoldPoint(point, true);
    }
  });
  for (const Impulse& impulse : impulses) {
    btManifoldPoint* nearest = nullptr;
    btScalar least = size * size / 16;
    for (btPersistentManifold& manifold : pair.manifolds) {
      for (int i = 0; i < manifold.getNumContacts(); ++i) {
        btManifoldPoint& point = manifold.getContactPoint(i);
        const btScalar distance = (point.m_positionWorldOnA - center).distance2(impulse.place);
        if (distance >= least || point.m_normalWorldOnB.dot(impulse.normal) < 0.95) continue;
        least = distance;
        nearest = &point;
      }
    }
    if (nearest != nullptr) nearest->m_appliedImpulse += impulse.size;
  }
  for (btPersistentManifold& manifold : pair.manifolds) manifolds.push_back(&manifold);
}

}  // namespace scree::physics::bullet
