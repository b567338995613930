#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {

bool SolidContacts::has_strayed(const Points& points) const {
  bool has = false;
  for (size_t i = 0; i < origins_.size(); ++i) {
    const Quad way = points.shift[begin_ + i] - origins_[i];
    has |= dot(way, way) > way[3] * way[3];
  }
  return has;
}

void SolidContacts::consider(const Points& points, const Obstacles& obstacles, int32_t point, int32_t piece) {
  const Fabric::Point& own = fabric_->points[point];
  const Piece& other = obstacles.pieces[piece];
  const Obstacle& obstacle = obstacles.all[other.obstacle];
  const Mover& mover = obstacles.movers[obstacle.mover];
  if (!collides(own, obstacle) || points.mobility(point) + mover.mobility == 0) return;
  const Quad place = other.to_local(mover.arm_to(points, point));
  const float reach = origins_[point - begin_][3] + other.travel,
              height = other.relief->elevation(place, other.relief->planes)[3];
  if (!(height < 2 * own.radius + reach)) return;
  const size_t first = planes_.size();
  for (const Quad plane : other.relief->planes) {
    if (dot(plane, place) - plane[3] >= height - 2 * reach) planes_.push_back(plane);
  }
  near_.push_back({point, piece, uint32_t(first), uint32_t(planes_.size() - first), own.radius,
                   friction_between(own.friction, obstacle.friction)});
}

void SolidContacts::gather(const Points& points, const Obstacles& obstacles, float duration) {
  constexpr size_t run_length = 16;
  constexpr float spare_speed = 1;
  const auto remaining = float(obstacles.substeps - obstacles.done);
  near_.clear();
  planes_.clear();
  for (size_t first = begin_, end = begin_ + origins_.size(); first < end; first += run_length) {
    const size_t last = std::min(first + run_length, end);
    Span bounds;
    for (size_t point = first; point < last; ++point) {
      const float reach = (1.5F * length(points.moved(point)) + spare_speed * duration) * remaining;
      origins_[point - begin_] = quad(vector_of(points.start[point]), reach);
      bounds.add(Span{points.place(point), points.place(point)}.widened(
          2 * (reach + fabric_->points[point].radius)));
    }
    obstacles.tree.visit(bounds.box(), [&](int32_t piece) {
      for (size_t point = first; point < last && obstacles.pieces[piece].relief->is_solid(); ++point)
        consider(points, obstacles, int32_t(point), piece);
    });
  }
}

void SolidContacts::find(Points& points, Obstacles& obstacles, float duration) {
  if (obstacles.done == 0 || has_strayed(points)) gather(points, obstacles, duration);
  resting.clear();
  felt.clear();
  const ContactSolver solver(points, obstacles);
  for (const Near& near : near_) {
    const Piece& piece = obstacles.pieces[near.piece];
    const Obstacle& obstacle = obstacles.all[piece.obstacle];
    const Mover& mover = obstacles.movers[obstacle.mover];
    // All of the piece lies behind the plane that is found at the start, so no speed takes a point through
    // it.
    const Quad arm = mover.arm_to(points, near.point);
    const Quad elevation = piece.relief->elevation(
        piece.to_local(arm), std::span(planes_).subspan(near.first_plane, near.plane_count));
    const Quad normal = piece.axes.to_world(elevation);
    const float clearance = elevation[3] - near.radius;
    if (!(clearance + dot(normal, points.moved(near.point) - mover.moved_at(arm)) < near.radius)) continue;
    Contact& contact =
        (obstacle.feels ? felt : resting).emplace_back(Contact{.normal = normal, .friction = near.friction});
    contact.add(points, near.point, 1);
    contact.set_clearance(clearance, duration);
    contact.set_body(obstacles, piece.obstacle, arm, true);
    if (obstacle.feels) continue;
    solver.solve(contact);
    solver.ease(contact);
  }
}

}  // namespace scree::matter
