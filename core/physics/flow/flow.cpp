#include "core/physics/flow/flow.hpp"

#include <map>

namespace scree::matter {
namespace {

constexpr float lowest_flow_rate = 120;
constexpr size_t most_swarms = 16;
/// The largest grain of a swarm is at most this many times the smallest, since they share one search.
constexpr float widest_ratio = 3;
/// In each second, the stiffness's rate rises or falls by at most this share. A sudden change would shake
/// what lies still.
constexpr float stiffening = 30, softening = 1.5F;

/// Near the middle of the particles, whatever a few of them have done. It is zero in an ordinary scene.
Quad origin_among(const Attributes& points, std::span<const int32_t> rows) {
  const Vectors places(points, last_position);
  Quad origin{};
  for (int axis = 0; axis < 3; ++axis) {
    std::array<float, 31> values{};
    for (size_t i = 0; i < values.size(); ++i)
      values[i] = places[rows[i * rows.size() / values.size()]][axis];
    std::ranges::sort(values);
    origin[axis] = 8 * std::round(values[values.size() / 2] / 8);
  }
  return origin;
}

/// The grains by size, and then the liquid by its spacing.
std::vector<std::vector<int32_t>> swarms_among(const Attributes& points, const Traits& traits,
                                               std::span<const int32_t> rows) {
  const Column<int32_t> stuffs(points, stuff);
  const auto is_liquid = [&](int32_t row) { return Stuff(stuffs[row]) == Stuff::Liquid; };
  if (!stuffs.varies_among(rows) && !traits.radii.varies_among(rows)) return {{rows.begin(), rows.end()}};
  float least = INFINITY;
  for (const int32_t row : rows) least = is_liquid(row) ? least : std::min(least, traits.radii[row]);
  std::map<std::pair<bool, float>, std::vector<int32_t>> swarms;
  auto own = swarms.end();
  for (const int32_t row : rows) {
    std::pair key(is_liquid(row), is_liquid(row) ? traits.radii[row] : least);
    while (!key.first && key.second * widest_ratio < traits.radii[row]) key.second *= widest_ratio;
    if (own == swarms.end() || own->first != key) own = swarms.try_emplace(key).first;
    own->second.push_back(row);
    if (swarms.size() > most_swarms)
      throw Error(
          fmt::format("the particles come in more than {} sizes, the last at {}", most_swarms,
                      point_label(points, row)),
          "a liquid's radius is half its spacing: to draw it otherwise, set the radius after the simulation");
  }
  std::vector<std::vector<int32_t>> lists;
  for (auto& [key, list] : swarms) lists.push_back(std::move(list));
  return lists;
}

}  // namespace

Flow::Flow(const Attributes& points, std::span<const int32_t> rows, Recollections recollections,
           const physics::Step& step, bool is_disturbed)
    : traits_(points),
      origin_(origin_among(points, rows)),
      up_(-normalize(limited(quad(step.gravity), most_acceleration))) {
  const Array ids = read(points, builtin::id);
  for (const std::vector<int32_t>& own : swarms_among(points, traits_, rows)) {
    const Recollection known = members_.size() < recollections.size()
                                   ? recollections[members_.size()]
                                   : Recollection{0, std::make_shared<Grips>()};
    Member& member = members_.emplace_back(points, traits_, own, origin_, step);
    member.rate = known.rate;
    member.medium =
        Stuff(column(points, stuff).ints()[own[0]]) == Stuff::Liquid
            ? liquid_medium(member.swarm, is_disturbed, own.size() < rows.size())
            : grain_medium(member.swarm, known.grips, find_formers(*known.grips, member.swarm, ids));
  }
}

float Flow::mass() const {
  float sum = 0;
  for (const Member& member : members_) sum += member.swarm.mass;
  return sum;
}

void Flow::survey() {
  for (Member& member : members_) member.survey = member.swarm.survey(up_, floor_, is_alone_);
}

void Flow::add_regions(const physics::Step& step, float speed, std::vector<Box>& regions) {
  if (!std::exchange(is_surveyed_, true)) {
    for (Member& member : members_) member.swarm.aim_pins(step.duration * float(step.remaining));
    survey();
  }
  for (const Member& member : members_) {
    const Survey& own = member.survey;
    const float fastest =
        2 * std::max(std::min(own.top_speed, most_speed), speed) + 1 + own.weight * step.duration;
    regions.push_back(Span{own.bounds.low + origin_, own.bounds.high + origin_}
                          .widened(4 * member.swarm.most_radius + fastest * step.duration)
                          .box());
  }
}

int Flow::plan(const physics::Step& step, const Obstacles& obstacles, bool has_cloths) {
  is_surveyed_ = false;
  const auto lowest_of = [&](const Span& span) {
    return dot(lesser(span.low * up_, span.high * up_), Quad{1, 1, 1});
  };
  Span bounds, bodies;
  for (const Member& member : members_) bounds.add(member.survey.bounds);
  body_speed_ = 0;
  for (const Piece& piece : obstacles.pieces) {
    bodies.add({piece.bounds.low - origin_, piece.bounds.high - origin_});
    body_speed_ = std::max(body_speed_, obstacles.speed_of(piece, (bounds.low + bounds.high) / 2 + origin_,
                                                           length(bounds.high - bounds.low) / 2));
  }
  const bool was_alone =
      std::exchange(is_alone_, obstacles.pieces.empty() && !has_cloths && members_.size() == 1);
  const float before =
      std::exchange(floor_, obstacles.pieces.empty() || has_cloths ? -INFINITY : lowest_of(bodies) - 1);
  if (was_alone != is_alone_ || std::max(before, floor_) > lowest_of(bounds)) survey();

  const float load = 1 + std::min(obstacles.movable_mass() / mass(), 1.0F),
              most = std::max(highest_rate, 1 / step.duration);
  float rate = lowest_flow_rate;
  for (Member& member : members_) {
    Survey own = member.survey;
    own.head *= load;
    own.speed = std::max(own.speed, body_speed_);
    const float needed = std::clamp(member.medium->rate_for(own), lowest_flow_rate, most);
    // What lies still keeps its stiffness, or it would never be done sinking.
    const float least = member.rate * (own.stir > 0.05F ? 1 - std::min(softening * step.duration, 1.0F) : 1);
    member.rate =
        member.rate == 0
            ? needed
            : std::min(std::clamp(needed, least, member.rate * (1 + stiffening * step.duration)), most);
    rate = std::max({rate, needed, member.rate});
  }
  return std::max(int(std::min(std::ceil(rate * step.duration - 0.01F), 1e9F)), 1);
}

void Flow::begin(const physics::Step& step, Obstacles& obstacles, std::optional<Cloths> cloths) {
  duration_ = step.duration / float(obstacles.substeps);
  cloths_.reset();
  if (cloths) cloths_.emplace(*cloths);
  reactions_.emplace(obstacles, quad(step.gravity), duration_);
  next_look_ = 0;
  is_last_ = step.remaining == 1;
}

void Flow::look_round(Obstacles& obstacles) {
  if (obstacles.done > 0) {
    for (Member& member : members_) member.walls.guard(obstacles, 0);
    survey();
  }
  const int remaining = obstacles.substeps - obstacles.done;
  int substeps = remaining;
  for (Member& member : members_) {
    const float stride = member.medium->stride();
    member.speed =
        std::max(member.survey.speed, body_speed_) + member.survey.weight * duration_ * float(remaining) / 2;
    const auto substeps_left = [&] {
      return std::min((stride - member.travel) / std::max(member.speed * duration_, 1e-20F),
                      float(remaining));
    };
    // A little early, if that spares looking round twice.
    if (substeps_left() < 1 || (substeps_left() < float(remaining) && member.travel > 0.6F * stride)) {
      member.medium->search(member.survey.bounds);
      member.travel = 0;
    }
    substeps = std::min(substeps, substeps_left() > 1 ? int(substeps_left()) : 1);
  }
  next_look_ = obstacles.done + substeps;
  meetings_.clear();
  std::vector<Meetings::Party> parties;
  for (Member& member : members_) {
    const float travel = member.speed * duration_ * float(substeps), slack = 0.3F * member.swarm.least_radius;
    const Wetting wetting = member.medium->wetting(std::min(member.rate, 1 / duration_));
    member.travel += travel;
    member.walls.gather(obstacles, wetting, duration_, substeps,
                        slack + std::min(travel, member.medium->stride()) / 4);
    const Meetings::Party party{&member.swarm, member.survey.bounds,
                                slack + std::min(travel, 8 * member.medium->stride()), wetting.is_wet};
    for (const Meetings::Party& other : parties) {
      const bool is_smaller = party.swarm->most_radius < other.swarm->most_radius;
      meetings_.add(is_smaller ? party : other, is_smaller ? other : party);
    }
    if (cloths_) meetings_.add(party, *cloths_, substeps);
    parties.push_back(party);
  }
}

void Flow::advance(Obstacles& obstacles) {
  constexpr int most_rounds = 6;
  if (obstacles.done == next_look_) look_round(obstacles);
  for (Member& member : members_)
    member.medium->accelerate(member.walls, std::min(member.rate, 1 / duration_), duration_,
                              is_last_ && obstacles.done + 1 == obstacles.substeps);
  meetings_.solve(cloths_, duration_);
  bool is_done = std::ranges::none_of(members_, [](const Member& member) { return member.walls.is_felt(); });
  for (int round = 0; round < most_rounds && !is_done; ++round) {
    for (Member& member : members_) member.walls.weigh(obstacles, *reactions_);
    is_done = reactions_->give_way();
  }
  for (Member& member : members_) member.walls.move(obstacles, *reactions_);
  reactions_->settle();
}

void Flow::catch_up(Obstacles& obstacles, const Coupling& coupling) {
  const float jump = obstacles.catch_up(coupling);
  for (Member& member : members_) member.walls.guard(obstacles, jump);
}

Recollections Flow::store(Attributes& points) {
  const Array ids = read(points, builtin::id);
  Recollections recollections;
  for (Member& member : members_) {
    Grips grips = member.medium->let_go();
    member.medium.reset();
    grips.ids = List<int32_t>(grips.ends.size());
    for (size_t i = 0; i < grips.ids.size(); ++i) grips.ids[i] = ids.ints()[member.swarm.rows[i]];
    recollections.push_back({member.rate, std::make_shared<Grips>(std::move(grips))});
    member.swarm.store(points);
  }
  // By the end of a step, all matter is where the graph sees it.
  place(points);
  return recollections;
}

}  // namespace scree::matter
