#include "core/physics/rigid/contacts.hpp"

#include <algorithm>

#include "core/base/execution.hpp"

namespace scree::physics {
namespace {

/// Wider than touching_gap, so that a resting contact does not flicker.
constexpr float parting_gap = 0.004F;

constexpr auto by_pair = [](const auto& a, const auto& b) { return a.pair() < b.pair(); };

/// Whether a step that takes time looks at this pair.
bool is_watched(const BodyValues& a, const BodyValues& b) {
  return a.motion == Motion::Dynamic || b.motion == Motion::Dynamic ||
         (a.motion == Motion::Kinematic && b.trigger != 0) ||
         (b.motion == Motion::Kinematic && a.trigger != 0);
}

}  // namespace

Contacts::List Contacts::contacts_of(std::span<const Touch> touches, float duration,
                                     const Bodies& bodies) const {
  List list;
  for (Touch touch : touches) {
    if (touch.first > touch.second) touch = reversed(touch);
    const BodyValues &first = bodies.values(touch.first), &second = bodies.values(touch.second);
    const Vector closing =
        bodies[touch.first].velocity_at(touch.position) - bodies[touch.second].velocity_at(touch.position);
    Contact contact{touch, std::max(0.0F, dot(closing, touch.normal)), 0, first.trigger | second.trigger};
    const float gap = -touch.depth - (contact.trigger != 0 ? 0 : contact.speed * duration);
    if (contact.trigger != 0 ? gap > 0 : gap > parting_gap) continue;
    if (gap > touching_gap && !std::binary_search(current_.begin(), current_.end(), contact, by_pair))
      continue;
    contact.touch.depth = std::max(0.0F, touch.depth);
    if (contact.trigger == 0 && contact.speed > 0) {
      const float both = bodies.mobility(touch.first, touch.position, touch.normal) +
                         bodies.mobility(touch.second, touch.position, touch.normal);
      const float bounce =
          contact.speed > least_bounce_speed ? std::max(first.restitution, second.restitution) : 0;
      if (both > 0) contact.impulse = (1 + bounce) * contact.speed / both;
    }
    list.push_back(contact);
  }
  // Engines report in thread order, so every field takes part in choosing a pair's patch.
  const auto rank = [](const Contact& c) {
    const Touch& t = c.touch;
    return std::array{t.depth,      c.impulse,  t.position.x, t.position.y,
                      t.position.z, t.normal.x, t.normal.y,   t.normal.z};
  };
  std::sort(list.begin(), list.end(), [&](const Contact& a, const Contact& b) {
    return a.pair() != b.pair() ? a.pair() < b.pair() : rank(a) > rank(b);
  });
  size_t kept = 0;
  for (const Contact& contact : list) {
    if (kept == 0 || list[kept - 1].pair() != contact.pair()) list[kept++] = contact;
    list[kept - 1].speed = std::max(list[kept - 1].speed, contact.speed);
    list[kept - 1].impulse = std::max(list[kept - 1].impulse, contact.impulse);
  }
  list.resize(kept);
  return list;
}

Contacts::List Contacts::find(std::span<const BodySlot> slots, bool all, const Bodies& bodies,
                              Engine& engine) const {
  constexpr size_t batch = 16;
  std::vector<Touch> touches;
  for (size_t i = 0; i < slots.size(); i += batch) {
    check_canceled();
    require_memory(2 * touches.size() * (sizeof(Touch) + sizeof(Contact)));
    engine.find_touches(slots.subspan(i, std::min(batch, slots.size() - i)), all, parting_gap, touches);
  }
  return contacts_of(touches, 0, bodies);
}

/// A pair that is in both keeps its hardest impact.
Contacts::List Contacts::merged(const List& older, const List& newer) {
  List both;
  both.reserve(older.size() + newer.size());
  auto old = older.begin();
  for (const Contact& contact : newer) {
    while (old != older.end() && old->pair() < contact.pair()) both.push_back(*old++);
    const bool again = old != older.end() && old->pair() == contact.pair();
    both.push_back(again && old->impulse > contact.impulse ? *old : contact);
    if (again) ++old;
  }
  both.insert(both.end(), old, older.end());
  return both;
}

void Contacts::begin_step(bool wanted, const Bodies& bodies, Engine& engine) {
  if (std::exchange(tracking_, wanted) == wanted) return;
  current_ = open_ = {};
  if (!wanted) return;
  current_ = find(bodies.rows().slots(), true, bodies, engine);
  std::erase_if(current_, [&](const Contact& contact) {
    return !is_watched(bodies.values(contact.touch.first), bodies.values(contact.touch.second));
  });
  open_ = current_;
}

void Contacts::follow(const Changes& changes, bool timed, const Bodies& bodies, Engine& engine) {
  if (!tracking_) return;
  if (!timed) {
    seen_ = current_ = find(bodies.rows().slots(), true, bodies, engine);
    return;
  }
  // A substep finds the touches of awake bodies only.
  std::vector<BodySlot> resting;
  for (const auto [slot, bits] : changes.changed) {
    if (!bodies.is_awake(slot) && (bits & (Bodies::Placement | Bodies::Presence | Bodies::Form)) != 0)
      resting.push_back(slot);
  }
  std::sort(resting.begin(), resting.end());
  const List found = find(resting, false, bodies, engine);
  const auto is_void = [&](BodySlot slot) {
    return bodies.rows().row(slot) < 0 || std::binary_search(resting.begin(), resting.end(), slot);
  };
  std::erase_if(current_,
                [&](const Contact& c) { return is_void(c.touch.first) || is_void(c.touch.second); });
  if (!found.empty()) current_ = merged(current_, found);
  std::erase_if(current_, [&](const Contact& contact) {
    return !is_watched(bodies.values(contact.touch.first), bodies.values(contact.touch.second));
  });
}

void Contacts::note(std::vector<Touch> touches, std::span<const BodyState> states, float duration,
                    const Bodies& bodies, Engine& engine) {
  if (!tracking_) return;
  std::vector<bool> simulated(bodies.rows().slot_count());
  for (const BodyState& state : states) {
    simulated[state.slot] = true;
    if (!bodies.has_triggers() || bodies.values(state.slot).continuous == 0) continue;
    const Vector path = state.pose.position - bodies[state.slot].pose.position;
    if (length(path) > bodies.collider(state.slot).inner_radius && is_finite(path))
      engine.find_crossed_triggers(state.slot, path, touches);
  }
  const List found = contacts_of(touches, duration, bodies);
  std::erase_if(current_,
                [&](const Contact& c) { return simulated[c.touch.first] || simulated[c.touch.second]; });
  for (Contact& resting : current_) resting.speed = resting.impulse = 0;
  current_ = merged(current_, found);
  seen_ = merged(seen_, current_);
}

Component Contacts::report(const Bodies& bodies) {
  enum Phase : Word { Begin = 1, Stay, End };
  struct Row {
    Contact contact;
    int32_t body1, body2, id1, id2;
    Phase phase;
  };
  for (Contact& contact : open_) contact.speed = contact.impulse = 0;
  std::vector<Row> rows;
  List still_open;
  for (Contact contact : merged(open_, std::exchange(seen_, {}))) {
    const auto in = [&](const List& list) {
      return std::binary_search(list.begin(), list.end(), contact, by_pair);
    };
    const Phase phase = !in(open_) ? Begin : in(current_) ? Stay : End;
    if (phase != End) still_open.push_back(contact);
    if (phase == End) contact.touch.depth = 0;
    BodySlot first = contact.touch.first, second = contact.touch.second;
    if (bodies.rows().row(first) > bodies.rows().row(second)) {
      std::swap(first, second);
      contact.touch.normal = -contact.touch.normal;
    }
    rows.push_back({contact, bodies.rows().row(first), bodies.rows().row(second), bodies.values(first).id,
                    bodies.values(second).id, phase});
  }
  open_ = std::move(still_open);
  std::stable_sort(rows.begin(), rows.end(), [](const Row& a, const Row& b) {
    return std::tie(a.body1, a.body2, a.id1, a.id2) < std::tie(b.body1, b.body2, b.id1, b.id2);
  });

  Component result(ComponentKind::Points, rows.size());
  const auto column = [&](std::string_view name, const auto& value_of) {
    using T = decltype(value_of(rows[0]));
    Array array(type_of<T>, rows.size());
    const EditView<T> out = array.edit<T>();
    for (size_t i = 0; i < rows.size(); ++i) out.set(i, value_of(rows[i]));
    result.points().set(name, std::move(array));
  };
  // Adding zero turns -0 into 0.
  column("position", [](const Row& row) { return row.contact.touch.position; });
  column("normal", [](const Row& row) { return row.contact.touch.normal + Vector{}; });
  column("body1", [](const Row& row) { return row.body1; });
  column("body2", [](const Row& row) { return row.body2; });
  column("id1", [](const Row& row) { return row.id1; });
  column("id2", [](const Row& row) { return row.id2; });
  column("depth", [](const Row& row) { return row.contact.touch.depth; });
  column("speed", [](const Row& row) { return row.contact.speed; });
  column("impulse", [](const Row& row) { return row.contact.impulse; });
  column("trigger", [](const Row& row) { return row.contact.trigger != 0; });
  Array phases(Type::String, rows.size());
  std::transform(rows.begin(), rows.end(), phases.edit_plane(), [](const Row& row) { return row.phase; });
  phases.share_table(Array::of(std::vector<std::string>{"begin", "stay", "end"}));
  result.points().set("phase", std::move(phases));
  return result;
}

void Contacts::transfer(Archive& archive, size_t slot_count) {
  archive(tracking_, current_, open_);
  for (const List* list : {&current_, &open_}) {
    for (const Contact& contact : *list)
      Archive::require(size_t(contact.touch.first) < slot_count && size_t(contact.touch.second) < slot_count);
  }
}

}  // namespace scree::physics
