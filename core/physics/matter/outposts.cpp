#include "core/physics/matter/outposts.hpp"

namespace scree::matter {

void Outposts::clear(Points& points) {
  for (Quads* values : {&points.base, &points.shift, &points.start}) values->resize(points.count);
  posts.clear();
  facets.clear();
  point_numbers_.clear();
  facet_numbers_.clear();
}

int32_t Outposts::add(Points& points, const Obstacles& obstacles, int32_t piece, int32_t facet) {
  const auto key = [&](int32_t element) { return uint64_t(piece) << 32U | uint32_t(element); };
  const auto [entry, is_new] = facet_numbers_.try_emplace(key(facet), int32_t(facets.size()));
  if (!is_new) return entry->second;
  const Piece& own = obstacles.pieces[piece];
  const size_t first = posts.size();
  for (int32_t& point : facets.emplace_back(own.relief->facets[facet]).points) {
    const auto [number, is_first] = point_numbers_.try_emplace(key(point), int32_t(points.base.size()));
    if (is_first) {
      posts.push_back({piece, obstacles.first_arm_of(own, point),
                       own.relief->ends.empty() ? Quad{} : obstacles.drift_of(*own.relief, point)});
      points.base.push_back(obstacles.mover_of(own.obstacle).origin + posts.back().first_arm);
      points.shift.emplace_back();
      points.start.emplace_back();
    }
    point = number->second;
  }
  place(points, obstacles, first);
  return entry->second;
}

void Outposts::place(Points& points, const Obstacles& obstacles, size_t first) const {
  for (size_t i = first; i < posts.size(); ++i) {
    const Post& post = posts[i];
    const Piece& piece = obstacles.pieces[post.piece];
    const Mover& mover = obstacles.mover_of(piece.obstacle);
    Quad &start = points.start[points.count + i], &shift = points.shift[points.count + i];
    if (!piece.relief->ends.empty()) {
      start = post.drift * float(obstacles.done);
      shift = start + post.drift;
    } else if (mover.moves) {
      start = mover.shift_at(post.first_arm);
      shift = start + mover.moved_at(mover.turned.to_world(post.first_arm));
    }
  }
}

}  // namespace scree::matter
