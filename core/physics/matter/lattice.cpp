#include "core/physics/matter/lattice.hpp"

#include "core/base/parallel.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/precise.hpp"
#include "core/physics/matter/facets.hpp"
#include "core/physics/matter/graphs.hpp"
#include "core/spatial/solid.hpp"

namespace scree::matter {
namespace {

constexpr double most_cells = 4e6;
constexpr uint8_t all_five = 31;
/// A cell's corners have X, Y and Z as their bits. Every other cell is mirrored, so that their faces match.
constexpr int five[5][4] = {{1, 2, 4, 7}, {0, 1, 2, 4}, {3, 2, 1, 7}, {5, 1, 4, 7}, {6, 4, 2, 7}};
/// Drawing a corner onto the surface leaves each tetrahedron at least this share of its volume.
constexpr double least_volume = 0.3;

}  // namespace

template <class Visit>
void Lattice::around(const Cell& cell, int32_t reach, const Visit& visit) const {
  for (int32_t z = std::max(cell[2] - reach, 0); z <= std::min(cell[2] + reach, counts_[2] - 1); ++z) {
    for (int32_t y = std::max(cell[1] - reach, 0); y <= std::min(cell[1] + reach, counts_[1] - 1); ++y) {
      for (int32_t x = std::max(cell[0] - reach, 0); x <= std::min(cell[0] + reach, counts_[0] - 1); ++x)
        visit(number_of({x, y, z}));
    }
  }
}

/// Which tetrahedra there are: those whose middles are inside, and whole cells round what is thinner than a
/// cell.
class Lattice::Choice {
 public:
  Choice(Lattice& lattice, const Component& mesh)
      : lattice_(lattice),
        counts_(lattice.counts_),
        chosen_(size_t(counts_[0]) * counts_[1] * counts_[2]),
        is_crossed_(chosen_.size()) {
    const scree::Solid solid(mesh);
    parallel_for(chosen_.size(), 256, [&](size_t begin, size_t end) {
      for (size_t cell = begin; cell < end; ++cell) {
        for (unsigned which = 0; which < 5; ++which) {
          Vector middle;
          for (const Cell& node : nodes_of(int32_t(cell), which)) middle = middle + place_of(node) / 4;
          if (solid.contains(middle)) chosen_[cell] |= uint8_t(1U << which);
        }
      }
    });
    mark_surface(mesh);
    std::vector<int32_t> thin;
    for_each_index(chosen_.size(), [&](int32_t cell) {
      bool is_thick = !is_crossed_[cell];
      if (!is_thick)
        lattice_.around(cell_at(cell), 1,
                        [&](int32_t other) { is_thick = is_thick || chosen_[other] == all_five; });
      if (!is_thick) thin.push_back(cell);
    });
    fill_around(thin);
    build();
    for (int round = 0; round < 3 && fill_around(loose_cells()); ++round) build();
  }

 private:
  Cell cell_at(int32_t number) const {
    return {number % counts_[0], number / counts_[0] % counts_[1], number / counts_[0] / counts_[1]};
  }
  Vector place_of(const Cell& node) const {
    return lattice_.low_ + Vector{float(node[0]), float(node[1]), float(node[2])} * lattice_.step_;
  }

  std::array<Cell, 4> nodes_of(int32_t number, unsigned which) const {
    const Cell cell = cell_at(number);
    std::array<Cell, 4> nodes{};
    for (size_t tip = 0; tip < 4; ++tip) {
      const unsigned corner = unsigned(five[which][tip]) ^ (unsigned(cell[0] + cell[1] + cell[2]) & 1U);
      for (unsigned axis = 0; axis < 3; ++axis)
        nodes[tip][axis] = cell[axis] + int32_t((corner >> axis) & 1U);
    }
    return nodes;
  }

  void mark_surface(const Component& mesh) {
    const MeshView view(mesh);
    const Vector step = lattice_.step_;
    for (const Triangle& triangle : triangulate(mesh)) {
      check_canceled();
      const Vector a = view.positions[triangle.points[0]], u = view.positions[triangle.points[1]] - a,
                   v = view.positions[triangle.points[2]] - a;
      const auto cells = [&](Vector way) {
        return length(Vector{way.x / step.x, way.y / step.y, way.z / step.z});
      };
      const int parts = 1 + int(3 * std::max(cells(u), cells(v)));
      for (int i = 0; i <= parts; ++i) {
        for (int j = 0; i + j <= parts; ++j)
          is_crossed_[lattice_.number_of(
              lattice_.cell_of(a + (u * float(i) + v * float(j)) / float(parts)))] = true;
      }
    }
  }

  /// Returns whether that added any.
  bool fill_around(std::span<const int32_t> cells) {
    bool adds = false;
    for (const int32_t cell : cells) {
      lattice_.around(cell_at(cell), 1, [&](int32_t other) {
        if (is_crossed_[other] && std::exchange(chosen_[other], all_five) != all_five) adds = true;
      });
    }
    return adds;
  }

  void build() {
    std::vector<int32_t> numbers(size_t(counts_[0] + 1) * (counts_[1] + 1) * (counts_[2] + 1), -1);
    lattice_.points.clear();
    lattice_.tetrahedra.clear();
    lattice_.starts_.assign(1, 0);
    for_each_index(chosen_.size(), [&](int32_t cell) {
      for (unsigned which = 0; which < 5; ++which) {
        if (((chosen_[cell] >> which) & 1U) == 0) continue;
        Tetrahedron& own = lattice_.tetrahedra.emplace_back();
        for (size_t tip = 0; const Cell& node : nodes_of(cell, which)) {
          int32_t& number =
              numbers[(size_t(node[2]) * (counts_[1] + 1) + node[1]) * (counts_[0] + 1) + node[0]];
          if (number < 0) {
            number = int32_t(lattice_.points.size());
            lattice_.points.push_back(place_of(node));
          }
          own[tip++] = number;
        }
        if (lattice_.volume_of(own) < 0) std::swap(own[2], own[3]);
      }
      lattice_.starts_.push_back(int32_t(lattice_.tetrahedra.size()));
    });
  }

  /// The cells of tetrahedra that hang on others by an edge or a corner alone, and would swing there.
  std::vector<int32_t> loose_cells() const {
    const std::vector<Tetrahedron>& all = lattice_.tetrahedra;
    const Adjacency tips_at = members_of({all.data()->data(), 4 * all.size()}, lattice_.points.size());
    std::vector<IndexPair> links;
    for_each_index(all.size(), [&](int32_t own) {
      for (const int32_t point : std::span(all[own]).first(2)) {
        for (const int32_t tip : tips_at.of(point)) {
          const auto is_shared = [&](int32_t other) { return std::ranges::count(all[own], other) > 0; };
          if (tip / 4 < own && std::ranges::count_if(all[tip / 4], is_shared) == 3)
            links.push_back({own, tip / 4});
        }
      }
    });
    const std::vector<int32_t> lumps = sweep_of(neighbors_of(all.size(), links), all.size()).parts.numbers;
    std::vector<int32_t> cells;
    for_each_index(all.size(), [&](int32_t own) {
      const auto is_hinge = [&](int32_t point) {
        return std::ranges::any_of(tips_at.of(point),
                                   [&](int32_t tip) { return lumps[tip / 4] != lumps[own]; });
      };
      if (std::ranges::any_of(all[own], is_hinge))
        cells.push_back(
            int32_t(std::ranges::upper_bound(lattice_.starts_, own) - lattice_.starts_.begin() - 1));
    });
    return cells;
  }

  Lattice& lattice_;
  Cell counts_;
  /// By cell: a bit for each of its five.
  std::vector<uint8_t> chosen_;
  std::vector<bool> is_crossed_;
};

Lattice::Lattice(const Component& mesh, float spacing) {
  const auto [low, high] = bounds_of(MeshView(mesh));
  const Vector size = high - low;
  std::array<double, 3> counts{};
  for (int axis = 0; axis < 3; ++axis) counts[axis] = std::max(std::round(double(size[axis]) / spacing), 1.0);
  if (const double cells = counts[0] * counts[1] * counts[2]; cells > most_cells)
    throw Error(fmt::format("a spacing of {:g} needs {:.3g} cells, and the most is {:.0f}", spacing, cells,
                            most_cells),
                "use a larger `spacing`");
  counts_ = {int32_t(counts[0]), int32_t(counts[1]), int32_t(counts[2])};
  low_ = low;
  step_ = {float(size.x / counts[0]), float(size.y / counts[1]), float(size.z / counts[2])};
  const Choice choice(*this, mesh);
  snap(mesh);
}

Lattice::Cell Lattice::cell_of(Vector place) const {
  Cell cell{};
  for (int axis = 0; axis < 3; ++axis)
    cell[axis] =
        int32_t(std::clamp((place[axis] - low_[axis]) / step_[axis], 0.0F, float(counts_[axis] - 1)));
  return cell;
}

double Lattice::volume_of(const Tetrahedron& tetrahedron) const {
  const auto edge = [&](int tip) { return Precise(points[tetrahedron[tip]]) - points[tetrahedron[0]]; };
  return dot(edge(1), cross(edge(2), edge(3))) / 6;
}

void Lattice::snap(const Component& mesh) {
  const TriangleScene scene(mesh);
  const Adjacency tips_at = members_of({tetrahedra.data()->data(), 4 * tetrahedra.size()}, points.size());
  std::vector<double> volumes;
  for (const Tetrahedron& tetrahedron : tetrahedra) volumes.push_back(volume_of(tetrahedron));
  std::vector<bool> is_outer(points.size());
  for (const Corners& face : outer_faces(tetrahedra, points.size())) {
    for (const int32_t point : face) is_outer[point] = true;
  }
  // In small moves, so that the first corners do not use up the room of the others.
  constexpr int rounds = 8;
  for (int round = 0; round < 2 * rounds; ++round) {
    for_each_index(points.size(), [&](int32_t point) {
      const Vector before = points[point];
      const std::optional<SurfaceHit> hit = is_outer[point] ? scene.nearest(before) : std::nullopt;
      if (!hit || hit->distance < 1e-4F * length(step_)) return;
      points[point] = before + (hit->position - before) / float(rounds - round % rounds);
      const auto is_flat = [&](int32_t tip) {
        return volume_of(tetrahedra[tip / 4]) < least_volume * volumes[tip / 4];
      };
      if (std::ranges::any_of(tips_at.of(point), is_flat)) points[point] = before;
    });
  }
}

Lattice::Seat Lattice::seat_of(Vector place) const {
  Seat best{-1, {}};
  double deepest = -INFINITY;
  for (int32_t reach = 0; best.tetrahedron < 0 || (reach < 2 && deepest < 0); ++reach) {
    around(cell_of(place), reach, [&](int32_t cell) {
      for (int32_t number = starts_[cell]; number < starts_[cell + 1]; ++number) {
        const Tetrahedron& own = tetrahedra[number];
        const Precise origin = points[own[0]], way = Precise(place) - origin,
                      a = Precise(points[own[1]]) - origin, b = Precise(points[own[2]]) - origin,
                      c = Precise(points[own[3]]) - origin;
        const Precise shares = Precise(dot(way, cross(b, c)), dot(way, cross(c, a)), dot(way, cross(a, b))) *
                               (1 / dot(a, cross(b, c)));
        const double depth = std::min({shares.x, shares.y, shares.z, 1 - shares.x - shares.y - shares.z});
        if (best.tetrahedron >= 0 && !(depth > deepest)) continue;
        deepest = depth;
        best = {number, shares.rounded()};
      }
    });
  }
  return best;
}

}  // namespace scree::matter
