#include "core/physics/matter/contact.hpp"

namespace scree::matter {
namespace {

/// The share of a change, at most 1, that keeps a contact's friction within its limit.
float share_within(const Contact& contact, Quad change) {
  const double limit = double(contact.friction) * std::max(contact.push, 0.0F), size = length(change);
  if (size == 0) return 1;
  const double along = dot(contact.drag, change) / size, drag = length(contact.drag);
  return float(std::clamp(
      (std::sqrt(std::max(along * along + limit * limit - drag * drag, 0.0)) - along) / size, 0.0, 1.0));
}

}  // namespace

void Contact::set_body(const Obstacles& obstacles, int32_t number, Quad at, bool is_rigid) {
  const Mover& own = obstacles.mover_of(number);
  obstacle = number;
  arm = at;
  if (is_rigid && own.moves) mover = obstacles.all[number].mover;
  if (own.mobility == 0) return;
  body_give = own.mobility_at(arm, normal);
  most_body_give = own.mobility_at(arm);
}

bool ContactSolver::is_squeeze(Squeeze& squeeze) const {
  const Contact& contact = *squeeze.contact;
  float held = 0, free = contact.body_give;
  for (uint32_t i = 0; i < contact.count; ++i) {
    Contact*& back = squeeze.backs[i];
    const float weight = contact.weights[i], give = points_.mobility(contact.points[i]) * weight * weight;
    if (back != nullptr && (back->obstacle == contact.obstacle ||
                            dot(back->normal, contact.normal) * weight > -0.5F * std::abs(weight)))
      back = nullptr;
    if (back != nullptr) held += give;
    free += back != nullptr ? back->body_give * std::abs(weight) : give;
  }
  return free > 0 && held > 8 * free;
}

// The contact and those behind it get impulses that cancel on the points between them.
void ContactSolver::solve(const Squeeze& squeeze) const {
  Contact& contact = *squeeze.contact;
  std::array<float, 4> shares{};
  std::array<Quad, 4> grips{};
  Quad slip = moved(contact);
  float clearance = contact.slack + dot(slip, contact.normal), give = contact.body_give * squeeze.sharers,
        most_give = contact.most_body_give * squeeze.sharers, least = -contact.push;
  for (uint32_t i = 0; i < contact.count; ++i) {
    const float weight = contact.weights[i], mobility = points_.mobility(contact.points[i]);
    Quad left = contact.normal * weight;
    if (const Contact* back = squeeze.backs[i]) {
      const Quad way = moved(*back);
      shares[i] = -dot(back->normal, left);
      left += back->normal * shares[i];
      // In a slight wedge, friction keeps the point from being shot out.
      if (length(left) <= back->friction * shares[i]) grips[i] = -std::exchange(left, Quad{});
      slip -= way * weight;
      clearance += (back->slack + dot(way, back->normal)) * shares[i];
      give += back->body_give * shares[i];
      most_give += back->most_body_give * std::abs(weight);
      least = std::max(least, -back->push / shares[i]);
    }
    // The impulses cancel only to a float's precision, so they must not be too large for the point.
    const float own = mobility * (dot(left, left) + 3e-5F * weight * weight);
    give += own;
    most_give += own;
  }
  const float push = std::max(-clearance / give, std::min(least, 0.0F));
  if (push == 0 && contact.push == 0) return;
  const auto for_each_back = [&](const auto& visit) {
    for (uint32_t i = 0; i < contact.count; ++i) {
      if (squeeze.backs[i] != nullptr) visit(*squeeze.backs[i], i);
    }
  };
  apply(contact, push, Quad{});
  for_each_back([&](Contact& back, uint32_t i) { apply(back, push * shares[i], grips[i] * push); });

  const Quad drag = (contact.normal * dot(slip, contact.normal) - slip) / most_give;
  float share = share_within(contact, drag);
  for_each_back([&](const Contact& back, uint32_t i) {
    share = std::min(share, share_within(back, drag * -contact.weights[i]));
  });
  apply(contact, 0, drag * share);
  for_each_back([&](Contact& back, uint32_t i) { apply(back, 0, drag * (-contact.weights[i] * share)); });
}

}  // namespace scree::matter
