#include "core/physics/flow/reactions.hpp"

#include <Eigen/Cholesky>

namespace scree::matter {
namespace {

using Matrix = Eigen::Matrix<double, 6, 6>;

Eigen::Vector3d precise(Quad q) { return {q[0], q[1], q[2]}; }

Eigen::Matrix3d from_rows(const std::array<Quad, 3>& rows) {
  Eigen::Matrix3d matrix;
  for (int row = 0; row < 3; ++row) matrix.row(row) = precise(rows[row]);
  return matrix;
}

/// How the reaction falls as the body moves and turns. Only the upper half is filled in.
Matrix stiffness_of(const Reaction& sum) {
  const Eigen::Matrix3d moments = from_rows(sum.moments), identity = Eigen::Matrix3d::Identity();
  const Quad arm = sum.masses;
  Matrix matrix = Matrix::Zero();
  matrix.topLeftCorner<3, 3>() = from_rows(sum.normals) + identity * sum.masses[3];
  matrix.topRightCorner<3, 3>() =
      from_rows(sum.mixed) +
      from_rows({Quad{0, arm[2], -arm[1]}, Quad{-arm[2], 0, arm[0]}, Quad{arm[1], -arm[0], 0}});
  matrix.bottomRightCorner<3, 3>() = from_rows(sum.levers) + identity * moments.trace() - moments;
  return matrix;
}

Quad momentum_of(const Mover& mover, Quad turn) {
  return mover.principal.to_world(mover.principal.to_local(turn) * quad(mover.given.moments));
}

float energy_of(const Mover& mover, Quad move, Quad turn) {
  return mover.given.mass * dot(move, move) + dot(turn, momentum_of(mover, turn));
}

}  // namespace

// A bucket that stands on the floor is not there to be pushed down, but a mover knows only the force that
// last held it up. So that force is made to grow as it sinks, and to fall as it rises, the more firmly the
// more it bears. While it stands still, the same keeps it from sliding and rocking, as far as friction surely
// would.
Reactions::Reactions(Obstacles& obstacles, Quad gravity, float duration)
    : obstacles_(obstacles), duration_(duration), accounts_(obstacles.movers.size()) {
  constexpr float still_speed = 0.05F;
  for (size_t i = 0; i < accounts_.size(); ++i) {
    const Mover& mover = obstacles.movers[i];
    if (mover.mobility == 0 || dot(mover.acceleration, gravity) >= 0) continue;
    Footing& footing = accounts_[i].footing = {normalize(gravity), mover.move, mover.turn};
    footing.firmness =
        -4 * mover.given.mass * dot(mover.acceleration, gravity) / std::max(dot(gravity, gravity), 1.0F);
    footing.grip =
        footing.firmness * std::max(1 - std::sqrt(energy_of(mover, mover.move, mover.turn) * mover.mobility) /
                                            (still_speed * duration),
                                    0.0F);
    footing.least_hold =
        mover.given.mass * dot(mover.acceleration - gravity, footing.down) * duration * duration;
  }
}

void Reactions::take(std::span<Reaction> reactions) {
  for (Reaction& one : reactions) {
    Reaction& sum = accounts_[obstacles_.all[one.obstacle].mover].sum;
    sum.obstacle = one.obstacle;
    sum.impulse += one.impulse;
    sum.turning_impulse += one.turning_impulse;
    sum.masses += one.masses;
    for (const auto part : {&Reaction::moments, &Reaction::normals, &Reaction::mixed, &Reaction::levers}) {
      for (size_t axis = 0; axis < 3; ++axis) (sum.*part)[axis] += (one.*part)[axis];
    }
    taken_.push_back({one.obstacle, {one.impulse, one.turning_impulse}});
    one = {one.obstacle};
  }
}

float Reactions::hold_of(size_t mover) const {
  const Footing& footing = accounts_[mover].footing;
  return footing.firmness * dot(footing.down, obstacles_.movers[mover].move - footing.first_move);
}

float Reactions::grip_of(size_t number) const {
  constexpr float least_friction = 0.2F;
  const Footing& footing = accounts_[number].footing;
  const Mover& mover = obstacles_.movers[number];
  const Quad gain = mover.move - footing.first_move;
  const float slip = std::sqrt(
      energy_of(mover, gain - footing.down * dot(gain, footing.down), mover.turn - footing.first_turn) *
      mover.mobility);
  return std::min(footing.grip, least_friction * std::max(hold_of(number) - footing.least_hold, 0.0F) /
                                    std::max(slip, 1e-20F));
}

std::array<Quad, 2> Reactions::balance_of(size_t number) const {
  const Account& account = accounts_[number];
  const Footing& footing = account.footing;
  const Mover& mover = obstacles_.movers[number];
  const float grip = grip_of(number);
  const Quad gain = mover.move - footing.first_move;
  const Quad held = footing.down * std::max(hold_of(number), footing.least_hold) +
                    (gain - footing.down * dot(gain, footing.down)) * grip;
  return {account.sum.impulse + account.owed - account.move * mover.given.mass - held,
          account.sum.turning_impulse + account.turning_owed -
              momentum_of(mover, account.turn + (mover.turn - footing.first_turn) * (grip * mover.mobility))};
}

bool Reactions::give_way() {
  bool is_done = true;
  for (size_t i = 0; i < accounts_.size(); ++i) {
    Account& account = accounts_[i];
    Mover& mover = obstacles_.movers[i];
    if (mover.mobility > 0 && account.sum.obstacle >= 0) {
      const Footing& footing = account.footing;
      const float grip = grip_of(i);
      const Matrix stiffness = stiffness_of(account.sum);
      const auto [impulse, turning_impulse] = balance_of(i);
      const bool is_held = hold_of(i) > footing.least_hold;
      Matrix mass = Matrix::Zero();
      mass.topLeftCorner<3, 3>() = Eigen::Matrix3d::Identity() * (mover.given.mass + grip) +
                                   precise(footing.down) * precise(footing.down).transpose() *
                                       ((is_held ? footing.firmness : 0) - grip);
      mass.bottomRightCorner<3, 3>() = from_rows({momentum_of(mover, Quad{1}), momentum_of(mover, Quad{0, 1}),
                                                  momentum_of(mover, Quad{0, 0, 1})}) *
                                       (1 + grip * mover.mobility);
      Eigen::Matrix<double, 6, 1> step;
      step << precise(impulse), precise(turning_impulse);
      step = Eigen::LDLT<Matrix, Eigen::Upper>(mass + stiffness).solve(step).eval();
      const Quad move{float(step[0]), float(step[1]), float(step[2])},
          turn{float(step[3]), float(step[4]), float(step[5])};
      mover.move += move;
      mover.turn += turn;
      account.move += move;
      account.turn += turn;
      const double lightness = (stiffness.diagonal().array() / mass.diagonal().array()).maxCoeff();
      is_done = is_done && is_held == (hold_of(i) > footing.least_hold) &&
                lightness * lightness * energy_of(mover, move, turn) <=
                    0.25 * energy_of(mover, account.move, account.turn);
    }
    account.sum = {};
  }
  taken_.clear();
  return is_done;
}

void Reactions::settle() {
  for (const auto& [obstacle, impulses] : taken_) {
    obstacles_.all[obstacle].impulse += impulses[0];
    obstacles_.all[obstacle].turning_impulse += impulses[1];
  }
  taken_.clear();
  for (size_t i = 0; i < accounts_.size(); ++i) {
    Account& account = accounts_[i];
    if (account.sum.obstacle >= 0 && obstacles_.movers[i].mobility > 0) {
      const auto [owed, turning_owed] = balance_of(i);
      // Much is left only where the rounds have not found the balance. The particles may be gone by the next
      // substep, so it would be a kick.
      const Mover& mover = obstacles_.movers[i];
      const float size = energy_of(mover, owed * mover.mobility, mover.turn_from(turning_owed)),
                  most = energy_of(mover, account.move, account.turn) / 4 +
                         energy_of(mover, Quad{0.1F * duration_}, Quad{});
      const float share = size > most ? std::sqrt(most / size) : 1;
      account.owed = owed * share;
      account.turning_owed = turning_owed * share;
      obstacles_.all[account.sum.obstacle].impulse -= owed - account.owed;
      obstacles_.all[account.sum.obstacle].turning_impulse -= turning_owed - account.turning_owed;
    }
    account.sum = {};
    account.move = account.turn = Quad{};
  }
}

}  // namespace scree::matter
