#include "core/physics/matter/collisions.hpp"

#include <deque>

#include "core/base/parallel.hpp"

namespace scree::matter {
namespace {

constexpr size_t batches_per_run = 32;
constexpr int contact_rounds = 4, zone_rounds = 64;
/// A pair never ends a substep nearer than this share of its thickness, unless it began so.
constexpr float least_share = 0.1F;
/// Nearer than this share, it is not known which side a point is on, and the pair is left alone.
constexpr float lost_share = 1e-3F;
/// In each substep a pair mends this share of its overlap, at no more than this speed in m/s. With more,
/// friction makes a cloth tremble on a sharp corner.
constexpr float pair_share = 0.01F, pair_speed = 0.3F;

}  // namespace

/// The work of one substep.
class Collisions::Round {
 public:
  Round(Collisions& owner, Points& points, Obstacles& obstacles, float duration)
      : owner_(owner),
        search_(owner.search_),
        points_(points),
        obstacles_(obstacles),
        solver_(points, obstacles),
        duration_(duration) {}

  void run() {
    for_each_range([&](SolidContacts& range) { range.find(points_, obstacles_, duration_); });
    if (owner_.has_pairs_) find_pairs();
    for (SolidContacts& range : owner_.solids_) take(range.felt);
    if (contacts_.empty() && !owner_.has_pairs_) return;
    find_squeezes();
    for (int round = 0; round < (squeezes_.empty() ? 2 : 4) && !contacts_.empty(); ++round)
      solve_all(round % 2 != 0);
    for (const Contact* contact : contacts_) solver_.ease(*contact);
    if (!contacts_.empty()) {
      for_each_range([&](const SolidContacts& range) {
        for (const Contact& contact : range.resting) solver_.ease_back(contact);
      });
    }
    if (owner_.has_pairs_) prevent_crossings();
    for (const Contact* contact : contacts_) {
      if (contact->obstacle >= 0 && contact->push > 0)
        obstacles_.count(contact->obstacle, contact->arm, -(contact->normal * contact->push + contact->drag));
    }
  }

 private:
  template <class Visit>
  void for_each_range(const Visit& visit) {
    if (!obstacles_.pieces.empty())
      parallel_for(owner_.solids_.size(), 1,
                   [&](size_t range, size_t /*end*/) { visit(owner_.solids_[range]); });
  }

  /// Calls `visit(list, findings)`, side by side if there is enough to do.
  template <class Visit>
  void for_each_list(const Visit& visit) {
    size_t pairs = 0;
    for (const PairList& list : search_.lists) pairs += list.size;
    parallel_for(search_.lists.size(), pairs > 1000 ? 1 : search_.lists.size(),
                 [&](size_t begin, size_t end) {
                   for (size_t i = begin; i < end; ++i) visit(search_.lists[i], owner_.findings_[i]);
                 });
  }

  void take(std::vector<Contact>& contacts) {
    for (Contact& contact : contacts) contacts_.push_back(&contact);
  }

  /// Null for a pair within matter.
  const Piece* piece_of(const std::array<int32_t, 4>& pair) const {
    const auto last = size_t(std::max(pair[0], pair[3]));
    return last < points_.count ? nullptr
                                : &obstacles_.pieces[search_.outposts.posts[last - points_.count].piece];
  }

  /// To the matter's place, from the center of the piece's mover.
  Quad arm_of(const Approach& approach, const Piece& piece) const {
    Quad arm{};
    for (size_t i = 0; i < 4; ++i) {
      if (size_t(approach.points[i]) < points_.count)
        arm += obstacles_.mover_of(piece.obstacle).arm_to(points_, approach.points[i]) *
               std::abs(approach.weights[i]);
    }
    return arm;
  }

  /// Its clearance is left to the caller.
  std::optional<Contact> contact_of(const Approach& approach) const {
    const Piece* piece = piece_of(approach.points);
    const float sign = size_t(approach.points[0]) < points_.count ? 1 : -1;
    const auto friction_at = [&](int32_t point) {
      return size_t(point) < points_.count ? owner_.fabric_.points[point].friction
                                           : obstacles_.all[piece->obstacle].friction;
    };
    Contact contact{
        .normal = approach.normal * sign,
        .friction = friction_between(friction_at(approach.points[0]), friction_at(approach.points[3]))};
    for (size_t i = 0; i < 4; ++i) {
      const int32_t point = approach.points[i];
      const float weight = approach.weights[i] * sign;
      if (size_t(point) >= points_.count) {
        contact.drift -= points_.moved(point) * weight;
      } else {
        contact.add(points_, point, weight);
      }
    }
    if (piece != nullptr)
      contact.set_body(obstacles_, piece->obstacle, arm_of(approach, *piece), piece->relief->ends.empty());
    // Right beside a pin, a contact would need a huge move of the points that are free.
    float most = 0;
    for (uint32_t i = 0; i < contact.count; ++i)
      most = std::max(most, points_.mobility(contact.points[i]) * std::abs(contact.weights[i]));
    contact.give = std::max(contact.give, most / 4);
    return contact.give + contact.body_give > 0 ? std::optional(contact) : std::nullopt;
  }

  /// Of the matter's place over a convex piece with sharp edges, in the world's axes. Otherwise zero.
  Quad elevation_of(const Approach& approach) const {
    const Piece* piece = piece_of(approach.points);
    if (piece == nullptr || !piece->relief->is_solid() || piece->relief->radius > 0) return Quad{};
    const Quad local =
        piece->relief->elevation(piece->to_local(arm_of(approach, *piece)), piece->relief->planes);
    return piece->axes.to_world(local) + Quad{0, 0, 0, local[3]};
  }

  void add_contact(const Approach& approach, float thickness, std::vector<Contact>& contacts) const {
    const Quad elevation = elevation_of(approach);
    const bool is_inside = elevation[3] < 0;
    Quad moved{};
    for (size_t i = 0; i < 4; ++i) moved += points_.moved(approach.points[i]) * approach.weights[i];
    if (!is_inside && approach.distance + dot(moved, approach.normal) >= 1.05F * thickness) return;
    std::optional<Contact> contact = contact_of(approach);
    if (!contact || approach.distance < lost_share * thickness) return;
    // An edge or a corner that has got through is let out again, and does not hold the matter inside.
    if (is_inside && (contact->count < 2 || dot(elevation, contact->normal) > -0.3F)) return;
    if (is_inside) contact->normal = -contact->normal;
    const float clearance = (is_inside ? -approach.distance : approach.distance) - thickness;
    if (is_inside) {
      contact->set_clearance(clearance, duration_);
    } else {
      // Layers that were eased apart under a load would never come to rest. They part like a damped spring.
      contact->slack = std::max({clearance, clearance * pair_share, -pair_speed * duration_});
    }
    // Round a corner they part by themselves as they slide. Without this, each seam of a flat mesh would be a
    // bump.
    if (clearance > 0 && std::ranges::count(approach.weights, 0.0F) > 0) {
      const Quad slide = moved - approach.normal * dot(moved, approach.normal);
      contact->slack += std::min(dot(slide, slide) / (2 * approach.distance), approach.distance / 2);
    }
    contacts.push_back(*contact);
  }

  void find_pairs() {
    search_.update(points_, obstacles_);
    owner_.measured_ = points_.shift;
    for_each_list([&](const PairList& list, Findings& findings) {
      findings.contacts.clear();
      findings.leeways.clear();
      std::array<Closeness, batches_per_run>
          results;  // NOLINT(cppcoreguidelines-pro-type-member-init): it is written first.
      for (size_t batch = 0; batch < list.batches.size(); ++batch) {
        if (batch % batches_per_run == 0) {
          measure(
              list.kind,
              std::span(list.batches).subspan(batch, std::min(batches_per_run, list.batches.size() - batch)),
              points_.base.data(), points_.start.data(), points_.shift.data(), results.data());
        }
        const Closeness& own = results[batch % batches_per_run];
        float leeway = INFINITY;
        for (size_t lane = 0; lane < std::min(batch_size, list.size - batch * batch_size); ++lane) {
          const float thickness = list.batches[batch].values[0][lane];
          leeway = std::min(leeway, own.gap[lane] - least_share * thickness);
          if (std::min(own.gap[lane], own.distance[lane]) < 1.05F * thickness)
            add_contact(Approach(list.kind, list.batches[batch][lane].points, own, lane), thickness,
                        findings.contacts);
        }
        findings.leeways.push_back(leeway);
      }
    });
    for (Findings& findings : owner_.findings_) take(findings.contacts);
  }

  void find_squeezes() {
    const auto is_uneven = [&](const Contact* contact) {
      const auto [least, most] = std::minmax(
          {points_.mobility(contact->points[0]), points_.mobility(contact->points[contact->count - 1])});
      return contact->obstacle >= 0 ? contact->body_give > 0 : most > 8 * least;
    };
    if (std::ranges::none_of(contacts_, is_uneven)) return;
    std::vector<int32_t> backed;
    const auto consider = [&](Contact& contact) {
      if (contact.obstacle < 0 || contact.count != 1) return;
      Contact*& back = owner_.backs_[contact.points[0]];
      if (back == nullptr) backed.push_back(contact.points[0]);
      if (back == nullptr ||
          std::pair(contact.body_give, contact.slack) < std::pair(back->body_give, back->slack))
        back = &contact;
    };
    for (SolidContacts& range : owner_.solids_) std::ranges::for_each(range.resting, consider);
    for (Contact* contact : contacts_) consider(*contact);
    for (Contact* contact : contacts_) {
      if (!is_uneven(contact)) continue;
      ContactSolver::Squeeze squeeze{contact, {}};
      for (uint32_t i = 0; i < contact->count; ++i) squeeze.backs[i] = owner_.backs_[contact->points[i]];
      if (solver_.is_squeeze(squeeze)) squeezes_.push_back(squeeze);
    }
    for (const int32_t point : backed) owner_.backs_[point] = nullptr;
    std::vector<float> counts(obstacles_.movers.size());
    const auto count_of = [&](const ContactSolver::Squeeze& squeeze) -> float& {
      return counts[obstacles_.all[squeeze.contact->obstacle].mover];
    };
    for (const ContactSolver::Squeeze& squeeze : squeezes_) {
      if (squeeze.contact->obstacle >= 0) ++count_of(squeeze);
    }
    for (ContactSolver::Squeeze& squeeze : squeezes_) {
      if (squeeze.contact->obstacle >= 0) squeeze.sharers = std::max(count_of(squeeze) / 3, 1.0F);
    }
  }

  void solve_all(bool backwards) {
    for (size_t i = 0; i < squeezes_.size(); ++i)
      solver_.solve(squeezes_[backwards ? squeezes_.size() - 1 - i : i]);
    for (size_t i = 0; i < contacts_.size(); ++i)
      solver_.solve(*contacts_[backwards ? contacts_.size() - 1 - i : i]);
    for_each_range([&](SolidContacts& range) {
      for (Contact& contact : range.resting) solver_.solve(contact);
    });
  }

  /// How much a pair's gap may have shrunk since it was measured.
  float most_change() const {
    float most = 0;
    for (size_t i = 0; i < points_.shift.size(); ++i) {
      const Quad change = points_.shift[i] - owner_.measured_[i];
      most = std::max(most, dot(change, change));
    }
    return 2 * std::sqrt(most);
  }

  /// Returns whether there are any.
  bool find_crossings() {
    if (search_.update(points_, obstacles_)) has_leeways_ = false;
    const float change = has_leeways_ ? most_change() : 0;
    for_each_list([&](const PairList& list, Findings& findings) {
      findings.crossings.clear();
      Closeness own{};
      for (size_t batch = 0; batch < list.batches.size(); ++batch) {
        if (has_leeways_ && findings.leeways[batch] > change) continue;
        measure(list.kind, {&list.batches[batch], 1}, points_.base.data(), points_.start.data(),
                points_.shift.data(), &own);
        for (size_t lane = 0; lane < std::min(batch_size, list.size - batch * batch_size); ++lane) {
          const float thickness = list.batches[batch].values[0][lane], distance = own.distance[lane];
          const float least = std::min(least_share * thickness, 0.98F * distance);
          if (own.gap[lane] >= least || distance < lost_share * thickness) continue;
          const std::array<int32_t, 4> pair = list.batches[batch][lane].points;
          if (elevation_of(Approach(list.kind, pair, own, lane))[3] < 0) continue;
          if (const std::optional<Approach> found = crossing_of(list.kind, pair, points_, least))
            findings.crossings.emplace_back(*found, std::min(distance, 3 * least_share * thickness));
        }
      }
    });
    return std::ranges::any_of(owner_.findings_,
                               [](const Findings& findings) { return !findings.crossings.empty(); });
  }

  void prevent_crossings() {
    for (int round = 0; round < contact_rounds + zone_rounds && find_crossings(); ++round) {
      bool goes_on = round < contact_rounds;
      for (const Findings& findings : owner_.findings_) {
        for (const auto& [approach, wanted] : findings.crossings) {
          if (round >= contact_rounds) {
            goes_on = zones_.join(approach.points) || goes_on;
          } else if (std::optional<Contact> contact = contact_of(approach)) {
            contact->slack = dot(approach.way(points_, points_.start), approach.normal) - wanted;
            contacts_.push_back(&stops_.emplace_back(*contact));
          }
        }
      }
      if (!goes_on) return;
      if (round >= contact_rounds) zones_.move(points_);
      for (int pass = 0; pass < 4 && round < contact_rounds; ++pass) {
        for (Contact& stop : stops_) solver_.solve(stop);
      }
    }
  }

  Collisions& owner_;
  PairSearch& search_;
  Points& points_;
  Obstacles& obstacles_;
  ContactSolver solver_;
  float duration_;
  /// All but the resting ones.
  std::vector<Contact*> contacts_;
  std::vector<ContactSolver::Squeeze> squeezes_;
  /// Those that were added against crossings.
  std::deque<Contact> stops_;
  ImpactZones zones_;
  bool has_leeways_ = true;
};

Collisions::Collisions(const Fabric& fabric)
    : fabric_(fabric), search_(fabric), findings_(search_.lists.size()), backs_(fabric.points.size()) {
  constexpr size_t range = points_per_task / 2;
  for (size_t begin = 0; begin < fabric.points.size(); begin += range)
    solids_.emplace_back(fabric, begin, std::min(begin + range, fabric.points.size()));
}

void Collisions::begin(Points& points, const Obstacles& obstacles) {
  search_.forget(points);
  has_pairs_ = search_.is_needed(obstacles);
  for (SolidContacts& range : solids_) {
    range.resting.clear();
    range.felt.clear();
  }
}

void Collisions::resolve(Points& points, Obstacles& obstacles, float duration) {
  Round(*this, points, obstacles, duration).run();
}

}  // namespace scree::matter
