#include "core/concave/outside.hpp"

#include "core/base/cancel_poll.hpp"

namespace scree::concave {

Outside::Outside(const PlainMesh& mesh, float cell) : cell_(cell) {
  const auto [low, high] = bounds_of(mesh);
  low_ = low - Vector{1, 1, 1} * (1.5F * cell);
  for (int axis = 0; axis < 3; ++axis) counts_[axis] = int32_t((high[axis] - low_[axis]) / cell + 0.1F) + 2;
  states_ = List<State>(size_t(counts_[0]) * counts_[1] * counts_[2], Sealed);
  for (int32_t face = 0; face < mesh.face_count(); ++face) {
    if (face % 256 == 0) check_canceled();
    const auto points = mesh.points_of(face);
    mark({mesh.positions[points[0]], mesh.positions[points[1]], mesh.positions[points[2]]});
  }
  flood();
}

Outside::Cell Outside::cell_of(Vector place) const {
  const Vector steps = (place - low_) / cell_;
  return {std::clamp(int32_t(steps.x), 0, counts_[0] - 1), std::clamp(int32_t(steps.y), 0, counts_[1] - 1),
          std::clamp(int32_t(steps.z), 0, counts_[2] - 1)};
}

void Outside::mark(Facet facet) {
  if (longest_side_first(facet) > cell_) {
    for (const Facet& half : halves_of(facet)) mark(half);
    return;
  }
  const Cell a = cell_of(facet[0]), b = cell_of(facet[1]), c = cell_of(facet[2]);
  const auto span = [&](int axis) { return std::minmax({a[axis], b[axis], c[axis]}); };
  for (auto [z, last_z] = span(2); z <= last_z; ++z) {
    for (auto [y, last_y] = span(1); y <= last_y; ++y) {
      for (auto [x, last_x] = span(0); x <= last_x; ++x) states_[index_of({x, y, z})] = Surface;
    }
  }
}

/// A step off one side of the grid comes back on the other, where all is outside too.
void Outside::flood() {
  List<int32_t> waiting(1, 0);
  states_[0] = Reached;
  for (CancelPoll poll; !waiting.empty(); poll()) {
    const int32_t from = waiting.pop_back();
    for (const int32_t step : {1, counts_[0], counts_[0] * counts_[1]}) {
      for (const int32_t to : {from - step, from + step}) {
        if (to < 0 || to >= states_.count() || states_[to] != Sealed) continue;
        states_[to] = Reached;
        waiting.push_back(to);
      }
    }
  }
}

float longest_side_first(Facet& facet) {
  const auto [a, b, c] = facet;
  const float ab = dot(b - a, b - a), bc = dot(c - b, c - b), ca = dot(a - c, a - c);
  if (std::max(bc, ca) > ab) facet = bc >= ca ? Facet{b, c, a} : Facet{c, a, b};
  return std::sqrt(std::max({ab, bc, ca}));
}

std::array<Facet, 2> halves_of(const Facet& facet) {
  const Vector middle = (facet[0] + facet[1]) / 2;
  return {{{facet[0], middle, facet[2]}, {middle, facet[1], facet[2]}}};
}

}  // namespace scree::concave
