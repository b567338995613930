#include "core/physics/matter/pair_search.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/physics/matter/pair_finder.hpp"

namespace scree::matter {
namespace {

constexpr size_t patches_per_task = 32;
constexpr float margin_per_spacing = 0.12F;

}  // namespace

void PairList::remove_with(std::span<const uint8_t> is_gone) {
  const auto has_gone = [&](size_t i) {
    const auto& points = batches[i / batch_size].points;
    const size_t lane = i % batch_size;
    return (is_gone[points[0][lane]] | is_gone[points[1][lane]] | is_gone[points[2][lane]] |
            is_gone[points[3][lane]]) != 0;
  };
  for (size_t i = size; i-- > 0;) {
    if (has_gone(i)) batches[i / batch_size].set(i % batch_size, (*this)[--size]);
  }
  batches.resize(range_count(size, batch_size));
}

PairSearch::PairSearch(const Fabric& fabric) : fabric_(fabric), hide_(fabric) {
  rests_.reserve(fabric.points.size());
  radii_.reserve(fabric.points.size());
  margins_.reserve(fabric.points.size());
  for (size_t point = 0; point < fabric.points.size(); ++point) {
    const float spacing = hide_.spacings[point], radius = fabric.points[point].radius;
    radii_.push_back(radius);
    margins_.push_back(margin_per_spacing * spacing);
    rests_.push_back(quad(fabric.points[point].rest));
    roundest_ = std::max(roundest_, spacing * spacing / (3 * radius));
  }
  for (size_t task = 0; task < range_count(hide_.large.patches.size(), patches_per_task); ++task)
    lists.insert(lists.end(), {{PairKind::PointAndFace}, {PairKind::Edges}});
}

bool PairSearch::needs_facets(const Piece& piece) const {
  return !piece.relief->facets.empty() && piece.relief->radius < roundest_;
}

bool PairSearch::is_needed(const Obstacles& obstacles) const {
  return hide_.meets_matter ||
         std::ranges::any_of(obstacles.pieces, [&](const Piece& piece) { return needs_facets(piece); });
}

void PairSearch::forget(Points& points) {
  first_ = end_ = 0;
  outposts.clear(points);
}

bool PairSearch::find_strays(const Points& points, int done) {
  const float share = float(done + 1 - first_) / float(end_ - first_);
  std::atomic<bool> has = false;
  parallel_for(points.shift.size(), 2 * points_per_task, [&](size_t begin, size_t end) {
    const Quad *shifts = points.shift.data(), *firsts = first_shifts_.data(), *lasts = last_shifts_.data();
    const float* margins = margins_.data();
    uint8_t *is_new = is_new_.data(), any = 0;
    for (size_t i = begin; i < end; ++i) {
      const Quad off = shifts[i] - firsts[i] - (lasts[i] - firsts[i]) * share;
      any |= is_new[i] = uint8_t(dot(off, off) > margins[i] * margins[i]);
    }
    if (any != 0) has.store(true, std::memory_order_relaxed);
  });
  return has;
}

void PairSearch::start_over(Points& points, const Obstacles& obstacles) {
  constexpr size_t sample_step = 16;
  outposts.clear(points);
  radii_.resize(points.count);
  margins_.resize(points.count);
  is_new_.assign(points.count, 1);
  for (PairList& list : lists) list.clear();
  const auto samples = float(range_count(points.count, sample_step));
  common_ = Quad{};
  for (size_t i = 0; i < points.count; i += sample_step) common_ += points.moved(i) / samples;
  // Paths that are longer than the edges would find far more pairs than ever touch.
  float pace = 0;
  for (size_t i = 0; i < points.count; i += sample_step)
    pace += length(points.moved(i) - common_) / (hide_.spacings[i] * samples);
  origin_ = first_ = obstacles.done;
  end_ = std::min(obstacles.substeps, first_ + 3 + (pace > 1e-4F ? int(0.4F / pace) : obstacles.substeps));
}

bool PairSearch::update(Points& points, const Obstacles& obstacles) {
  outposts.place(points, obstacles);
  if (obstacles.done >= end_) {
    start_over(points, obstacles);
  } else if (!find_strays(points, obstacles.done)) {
    return false;
  }
  plan_paths(points, obstacles.done, 0);
  search(points, obstacles);
  return true;
}

void PairSearch::plan_paths(const Points& points, int done, size_t begin) {
  const size_t end = points.base.size();
  for (Quads* values : {&first_shifts_, &last_shifts_, &rests_}) values->resize(end);
  bounds_.resize(end);
  is_new_.resize(end, 1);
  const float share = float(done - first_) / float(end_ - first_);
  first_ = done;
  parallel_for(end - begin, points_per_task, [&](size_t first, size_t last) {
    for (size_t i = begin + first; i < begin + last; ++i) {
      if (is_new_[i] == 0) {
        first_shifts_[i] += (last_shifts_[i] - first_shifts_[i]) * share;
      } else {
        first_shifts_[i] = points.start[i];
        last_shifts_[i] = points.start[i] + points.moved(i) * float(end_ - first_);
        if (!(dot(last_shifts_[i], last_shifts_[i]) < 1e30F) && i < points.count)
          throw Trouble::out_of_bounds(i);
      }
      const Quad from =
          without_fourth(points.base[i]) + (first_shifts_[i] - common_ * float(first_ - origin_));
      const Quad to = without_fourth(points.base[i]) + (last_shifts_[i] - common_ * float(end_ - origin_));
      bounds_[i] = Span{lesser(from, to), greater(from, to)}.widened(radii_[i] + margins_[i]);
    }
  });
}

void PairSearch::find_hits(const Obstacles& obstacles, size_t begin, size_t end,
                           std::vector<Hit>& hits) const {
  const auto swept = [&](Span bounds) {
    const Quad way = common_ * float(end_ - origin_);
    bounds.add({bounds.low + way, bounds.high + way});
    return bounds;
  };
  const bool has_new_posts = std::ranges::count(std::span(is_new_).subspan(fabric_.points.size()), 1) > 0;
  for (const Hide::Patch& whole : std::span(hide_.large.patches).subspan(begin, end - begin)) {
    if (!whole.is_new && !has_new_posts) continue;
    obstacles.tree.visit(swept(whole.bounds).box(), [&](int32_t number) {
      const Piece& piece = obstacles.pieces[number];
      if (!needs_facets(piece)) return;
      // The bounds are taken into the axes that the piece had at first.
      Axes back;
      for (Quad* axis : {&back.x, &back.y, &back.z}) *axis = piece.first_axes.to_local(*axis);
      const Quad origin = obstacles.mover_of(piece.obstacle).origin + piece.first_center;
      for (int32_t patch = whole.begin; patch < whole.end; ++patch) {
        if (!hide_.small.patches[patch].is_new && !has_new_posts) continue;
        const Span bounds = swept(hide_.small.patches[patch].bounds);
        const Box box =
            placed({bounds.low - origin, bounds.high - origin}, back, Quad{}).widened(piece.travel).box();
        piece.relief->tree.visit(box, [&](int32_t facet) { hits.push_back({patch, number, facet}); });
      }
    });
  }
}

void PairSearch::search(Points& points, const Obstacles& obstacles) {
  hide_.follow({points.base, first_shifts_, last_shifts_}, bounds_, is_new_);
  const std::vector<Hide::Patch>& patches = hide_.large.patches;
  std::vector<std::vector<Hit>> hits(lists.size() / 2);
  parallel_for(patches.size(), patches_per_task, [&](size_t begin, size_t end) {
    find_hits(obstacles, begin, end, hits[begin / patches_per_task]);
  });
  const size_t planned = points.base.size();
  for (std::vector<Hit>& own : hits) {
    for (Hit& hit : own) {
      const Piece& piece = obstacles.pieces[hit.piece];
      hit.facet = outposts.add(points, obstacles, hit.piece, hit.facet);
      const float margin = margins_[hide_.facets[hide_.small.patches[hit.patch].begin].points[0]];
      radii_.resize(points.base.size(), piece.relief->radius);
      margins_.resize(points.base.size(), obstacles.mover_of(piece.obstacle).moves ? margin : margin / 100);
    }
  }
  plan_paths(points, obstacles.done, planned);

  std::vector<Box> boxes;
  for (const Hide::Patch& patch : hide_.meets_matter ? patches : std::span<const Hide::Patch>())
    boxes.push_back(patch.bounds.box());
  // A few patches are tested against all sooner than a tree is built.
  const bool are_many = std::ranges::count(patches, true, &Hide::Patch::is_new) > 150;
  const OverlapTree tree = are_many ? OverlapTree(boxes) : OverlapTree();
  parallel_for(patches.size(), patches_per_task, [&](size_t begin, size_t end) {
    const size_t task = begin / patches_per_task;
    Finder finder(*this, points, std::span(lists).subspan(2 * task, 2));
    for (auto a = int32_t(begin); size_t(a) < std::min(end, boxes.size()); ++a) {
      if (!patches[a].is_new) continue;
      const auto consider = [&](int32_t b) {
        // Each takes half of its pairs, so that the tasks are alike.
        if ((a == b || !patches[b].is_new || (a < b) == ((a + b) % 2 == 0)) && hide_.large.may_touch(a, b))
          finder.between_patches(a, b);
      };
      if (are_many) tree.visit(boxes[a], consider);
      for (size_t b = 0; b < patches.size() && !are_many; ++b) {
        if (patches[a].bounds.meets(patches[b].bounds)) consider(int32_t(b));
      }
    }
    for (const Hit& hit : hits[task]) {
      const Piece& piece = obstacles.pieces[hit.piece];
      finder.with_body(hit.patch, outposts.facets[hit.facet], obstacles.all[piece.obstacle],
                       piece.relief->is_solid());
    }
    finder.finish();
  });
}

}  // namespace scree::matter
