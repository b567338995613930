#include "core/concave/decompose.hpp"

#include "core/base/parallel.hpp"
#include "core/concave/merging.hpp"
#include "core/concave/planes.hpp"
#include "core/mesh/cover.hpp"
#include "core/mesh/cut.hpp"
#include "core/mesh/faces.hpp"
#include "core/mesh/mesh.hpp"
#include "core/spatial/closed_mesh.hpp"

namespace scree {
namespace {

using namespace concave;

/// Without attributes, and without points that are on no face.
Component bare_triangles(const Component& mesh) {
  const MeshView view(mesh);
  require_finite(view);
  std::vector<int32_t> corners, numbers(view.point_count, -1);
  std::vector<Vector> places;
  PolygonCover cutter;
  bool has_area = false;
  for_each_index(view.face_count(), [&](int32_t face) {
    const auto points = view.points_of(face);
    for (const auto& [a, b, c] : cutter.cut(view.positions, points)) {
      const std::array triangle{points[a], points[b], points[c]};
      has_area = has_area || length(precise_area(view.positions, triangle)) > 0;
      for (const int32_t point : triangle) {
        if (numbers[point] < 0) {
          numbers[point] = static_cast<int32_t>(places.size());
          places.push_back(view.positions[point]);
        }
        corners.push_back(numbers[point]);
      }
    }
  });
  if (!has_area)
    throw Error("a concave shape needs faces with an area, and the geometry has none",
                "for points alone, use convex_hull_shape");
  return make_mesh(Array::of(places), Array::filled(corners.size() / 3, int32_t{3}), Array::of(corners));
}

/// A part that may yet be cut.
struct Piece {
  Chunk chunk;
  Part part;
  bool can_be_cut = true;
};

class Splitter {
 public:
  Splitter(const Air& air, Goal goal) : air_(air), goal_(goal) {}

  std::vector<Piece> measured(std::vector<Chunk> chunks) const {
    return measured(std::move(chunks), goal_.slack, {.floor = goal_.depth, .probes_once_over = 48});
  }

  /// Cuts the worst pieces, until all keep to the goal or there are `most`. Islands may make it a few more.
  void split_up_to(std::vector<Piece>& pieces, size_t most) const {
    while (pieces.size() < most) {
      const auto need_of = [&](const Piece& piece) {
        return piece.can_be_cut && piece.part.excess.depth > goal_.depth ? piece.part.excess.depth : 0;
      };
      std::ranges::stable_sort(pieces, std::greater(), need_of);
      size_t count = 0;
      while (count < std::min(pieces.size(), most - pieces.size()) &&
             need_of(pieces[count]) > need_of(pieces[0]) / 2)
        ++count;
      if (count == 0) return;
      std::vector<std::vector<Piece>> children(count);
      parallel_for(count, 1, [&](size_t i, size_t /*end*/) { children[i] = measured(split(pieces[i])); });
      for (size_t i = 0; i < count; ++i) {
        pieces[i].can_be_cut = false;
        if (children[i].size() < 2) continue;
        pieces[i] = std::move(children[i][0]);
        std::move(children[i].begin() + 1, children[i].end(), std::back_inserter(pieces));
      }
    }
  }

 private:
  std::vector<Piece> measured(std::vector<Chunk> chunks, float slack, Search search) const {
    std::vector<Piece> pieces(chunks.size());
    parallel_for(chunks.size(), 1, [&](size_t i, size_t /*end*/) {
      std::vector<Vector> points(chunks[i].mesh.positions.size());
      for (size_t k = 0; k < points.size(); ++k) points[k] = chunks[i].mesh.positions.view<Vector>()[k];
      Wrap wrap = wrap_of(points, slack);
      const Excess excess = air_.excess_of(wrap, search);
      pieces[i] = {std::move(chunks[i]), {std::move(wrap), excess}};
    });
    return pieces;
  }

  static std::vector<Chunk> cut(const Chunk& chunk, const CutPlane& plane) {
    auto halves = cut_in_two(chunk.mesh, plane.normal * plane.offset, plane.normal, chunk.is_solid);
    std::vector<Chunk> chunks;
    if (!halves) return chunks;
    for (LeanMesh& half : *halves) {
      Chunk whole{std::move(half), chunk.is_solid};
      std::vector<Chunk> islands = islands_of(whole);
      if (islands.empty()) islands.push_back(std::move(whole));
      std::ranges::move(islands, std::back_inserter(chunks));
    }
    // A crumb would be too small for an engine, and its neighbors reach as far.
    std::erase_if(chunks, [](const Chunk& one) {
      const auto [low, high] = one.mesh.bounds;
      return length(high - low) < least_tolerance;
    });
    return chunks;
  }

  /// A guess at how many parts the pieces will come to: halving an arc leaves a quarter of its depth. Their
  /// share of the volume stands for the hollows that are not the deepest.
  double cost_of(const std::vector<Piece>& pieces, const Part& whole) const {
    const double per_volume =
        4 * std::sqrt(whole.excess.depth / goal_.depth) / std::max(whole.wrap.volume, 1e-12);
    double cost = 0;
    for (const Piece& piece : pieces) {
      const double over = piece.part.excess.depth / goal_.depth;
      cost += 1 + (over > 1 ? std::sqrt(over) : over / 10) + per_volume * piece.part.wrap.volume;
    }
    return cost;
  }

  /// Tries a few planes on rough hulls, and fewer where the mesh is large.
  std::vector<Chunk> split(const Piece& piece) const {
    std::vector<Chunk> chunks = islands_of(piece.chunk);
    if (!chunks.empty()) return chunks;
    const size_t tries = std::clamp<size_t>(100'000 / piece.chunk.mesh.faces.size(), 1, 3);
    const std::vector<CutPlane> planes =
        promising_planes(piece.chunk, piece.part.wrap, piece.part.excess.place, air_, tries);
    if (planes.size() == 1) return cut(piece.chunk, planes[0]);
    std::vector<std::vector<Piece>> trials(planes.size());
    std::vector<double> costs(planes.size());
    parallel_for(planes.size(), 1, [&](size_t i, size_t /*end*/) {
      trials[i] = measured(cut(piece.chunk, planes[i]), 8 * goal_.slack, {goal_.depth / 2, 48});
      costs[i] =
          trials[i].size() < 2 ? INFINITY : cost_of(trials[i], piece.part) * (1 - 0.2 * planes[i].score);
    });
    for (Piece& child : trials[std::ranges::min_element(costs) - costs.begin()])
      chunks.push_back(std::move(child.chunk));
    return chunks;
  }

  const Air& air_;
  Goal goal_;
};

/// The parts, and the depth of the worst.
struct Outcome {
  Outcome(const std::vector<Piece>& pieces, const Air& air, Goal goal, size_t most) {
    for (const Piece& piece : pieces) parts.push_back(piece.part);
    merge_parts(parts, air, goal, most);
    Search search{goal.depth / 10};
    for (const Part& part : parts) search.floor = std::max(search.floor, part.excess.depth);
    std::vector<float> depths(parts.size());
    parallel_for(parts.size(), 1, [&](size_t i, size_t /*end*/) {
      // One that was found to keep to the goal need not be looked at again, unless the error is well below
      // that.
      const bool is_known = parts[i].excess.depth <= goal.depth && search.floor > 0.9F * goal.depth;
      depths[i] = std::max(parts[i].excess.depth, is_known ? 0 : air.excess_of(parts[i].wrap, search).depth);
    });
    error = std::ranges::max(depths);
  }

  std::vector<Part> parts;
  float error;
};

}  // namespace

Decomposition decompose(const Component& given, float tolerance, size_t max_parts) {
  Decomposition result;
  Component mesh = bare_triangles(given);
  // Joining seams can leave nothing of a mesh of slivers, which then counts as the open mesh that it was.
  const bool is_closed = mend(mesh) && mesh[Domain::Face].size() > 0;
  if (mesh[Domain::Face].size() == 0) mesh = bare_triangles(given);
  if (is_closed && bulk_of(mesh).volume < 0)
    apply(flip_faces(MeshView(mesh), Array::filled(mesh[Domain::Face].size(), true)), mesh);
  if (is_closed) result.solid = mesh;

  const auto [low, high] = bounds_of(MeshView(mesh));
  const Precise middle = (Precise(low) + high) * 0.5;
  const double diagonal = length(Precise(high) - low);
  const EditView<Vector> positions = materialize(mesh.points(), builtin::position).edit<Vector>();
  for_each_index(mesh.points().size(), [&](int32_t point) {
    positions.set(point, ((Precise(positions[point]) - middle) * (1 / diagonal)).rounded());
  });

  tolerance = std::clamp(tolerance, least_tolerance, 1.0F);
  const Goal goal(tolerance);
  Air air(mesh, is_closed, tolerance);
  const Splitter splitter(air, goal);
  std::vector<Piece> pieces = splitter.measured(
      solids_and_shells(mesh, is_closed, air, {.floor = goal.depth, .probes_once_over = 0}));
  result.has_shells = !pieces.back().chunk.is_solid;
  splitter.split_up_to(pieces, max_parts);
  Outcome best(pieces, air, goal, max_parts);
  // Merging frees room, so more cuts often come out better in the end.
  if (best.error > tolerance && max_parts > 1) {
    splitter.split_up_to(pieces, 2 * max_parts);
    if (Outcome finer(pieces, air, goal, max_parts); finer.error < best.error) best = std::move(finer);
  }

  result.error = best.error;
  // A lone speck would be too small for an engine.
  const auto is_speck = [](const Part& part) {
    return length(part.wrap.high - part.wrap.low) < least_tolerance;
  };
  if (!std::ranges::all_of(best.parts, is_speck)) std::erase_if(best.parts, is_speck);
  for (Part& part : best.parts) {
    for (Vector& corner : part.wrap.corners) corner = (Precise(corner) * diagonal + middle).rounded();
    result.parts.push_back(std::move(part.wrap.corners));
  }
  return result;
}

}  // namespace scree
