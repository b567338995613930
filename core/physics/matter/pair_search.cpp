#include "core/physics/matter/pair_search.hpp"

#include <atomic>

#include "core/base/parallel.hpp"
#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {
namespace {

constexpr size_t patches_per_task = 32, most_pairs_per_task = 1U << 20U, batches_per_run = 32;
constexpr float margin_per_spacing = 0.2F;

}  // namespace

/// Fills the lists of one task.
class PairSearch::Finder {
 public:
  Finder(const PairSearch& search, const Points& points, std::span<PairList> lists)
      : search_(search), hide_(search.hide_), all_(search.fabric_.points), points_(points), lists_(lists) {
    for (PairList& list : lists) list.clear();
  }

  void between_patches(int32_t a, int32_t b) {
    const Hide::Patch &first = hide_.large.patches[a], &second = hide_.large.patches[b];
    for (int32_t i = first.begin; i < first.end; ++i) {
      if (!hide_.small.patches[i].bounds.meets(second.bounds)) continue;
      for (int32_t j = a == b ? i : second.begin; j < second.end; ++j) {
        if (hide_.small.may_touch(i, j))
          between_small_patches(hide_.small.patches[i], hide_.small.patches[j]);
      }
    }
  }

  void with_body(int32_t patch, const Facet& other, const Obstacle& obstacle, bool is_solid) {
    Span bounds;
    for (const int32_t point : other.points) bounds.add(search_.bounds_[point]);
    for (int32_t i = hide_.small.patches[patch].begin; i < hide_.small.patches[patch].end; ++i) {
      const Facet& own = hide_.facets[i];
      if (hide_.bounds[i].meets(bounds) && !(is_solid && own.size == 1) &&
          std::ranges::all_of(own.points, [&](int32_t point) { return collides(all_[point], obstacle); }))
        between_facets(own, hide_.bounds[i], other, bounds);
    }
  }

  void finish() {
    sift(0);
    sift(1);
  }

 private:
  void between_small_patches(const Hide::Patch& first, const Hide::Patch& second) {
    for (int32_t i = first.begin; i < first.end; ++i) {
      if (!hide_.bounds[i].meets(second.bounds)) continue;
      const Fabric::Point& own = all_[hide_.facets[i].points[0]];
      for (int32_t j = &first == &second ? i + 1 : second.begin; j < second.end; ++j) {
        if (!hide_.bounds[i].meets(hide_.bounds[j])) continue;
        const Fabric::Point& other = all_[hide_.facets[j].points[0]];
        if ((own.group & other.mask) != 0 && (other.group & own.mask) != 0 &&
            (first.part != second.part || (own.meets_itself && other.meets_itself)))
          between_facets(hide_.facets[i], hide_.bounds[i], hide_.facets[j], hide_.bounds[j]);
      }
    }
  }

  void points_on(const Facet& own, const Facet& face, const Span& bounds) {
    // Where both have edges, those stand for the points of a segment.
    if (face.size < 3 && own.size > 1) return;
    const auto [a, b, c] = face.points;
    for (size_t corner = 0; corner < 3; ++corner) {
      const int32_t point = own.points[corner];
      if (own.owns_point(corner) && point != a && point != b && point != c &&
          search_.bounds_[point].meets(bounds))
        note(0, {point, a, b, c});
    }
  }

  Span bounds_of(IndexPair side) const {
    Span bounds = search_.bounds_[side.first];
    bounds.add(search_.bounds_[side.second]);
    return bounds;
  }

  void between_facets(const Facet& first, const Span& first_bounds, const Facet& second,
                      const Span& second_bounds) {
    points_on(first, second, second_bounds);
    if (first.size + second.size > 2) points_on(second, first, first_bounds);
    for (size_t i = 0; i < 3 && second.own_sides != 0; ++i) {
      if (!first.owns_side(i)) continue;
      const auto [a, b] = first.side(i);
      const Span bounds = bounds_of({a, b});
      for (size_t j = 0; j < 3; ++j) {
        const auto [c, d] = second.side(j);
        if (second.owns_side(j) && a != c && a != d && b != c && b != d && bounds.meets(bounds_of({c, d})))
          note(1, {a, b, c, d});
      }
    }
  }

  void note(size_t kind, const std::array<int32_t, 4>& points) {
    raw_[kind].add({points, {}});
    if (raw_[kind].size == batches_per_run * batch_size) sift(kind);
  }

  /// Keeps the pairs that come near enough.
  void sift(size_t kind) {
    PairList& raw = raw_[kind];
    const size_t split = raw.split();
    const auto both = [&](const std::vector<float>& values, const std::array<int32_t, 4>& of) {
      return std::max(values[of[0]], values[of[split - 1]]) +
             std::max({values[of[split]], values[of[2]], values[of[3]]});
    };
    measure(raw.kind, raw.batches, points_.base.data(), search_.first_shifts_.data(),
            search_.last_shifts_.data(), now_.data());
    measure(raw.kind, raw.batches, search_.rests_.data(), search_.no_shifts_.data(),
            search_.no_shifts_.data(), at_rest_.data());
    for (size_t i = 0; i < raw.size; ++i) {
      const std::array<int32_t, 4> own = raw[i].points;
      const size_t batch = i / batch_size, lane = i % batch_size;
      const float nearest = std::min(now_[batch].distance[lane], now_[batch].gap[lane]) -
                            both(search_.margins_, own),
                  full = both(search_.radii_, own);
      if (!(nearest < full)) continue;
      float thickness = full;
      if (size_t(std::max(own[0], own[3])) < points_.count) {
        const auto is_sewn = [&](int32_t point) { return all_[point].is_sewn; };
        if (std::any_of(own.begin(), own.begin() + split, is_sewn) &&
            std::any_of(own.begin() + split, own.end(), is_sewn))
          continue;
        // Neighbors that are nearer than their thickness at rest must be free to stay so.
        const std::vector<int32_t>& parts = search_.fabric_.sweep.parts.numbers;
        if (parts[own[0]] == parts[own[3]]) thickness = std::min(full, 0.6F * at_rest_[batch].distance[lane]);
      }
      if (nearest < thickness && thickness > 0.01F * full) lists_[kind].add({own, {thickness}});
    }
    if (lists_[kind].size > most_pairs_per_task) {
      throw Trouble(std::ranges::min(raw[0].points), "is crowded by too many faces and edges",
                    "look for matter that is crushed or stretched far, or that is much thicker than its "
                    "edges are long");
    }
    check_canceled();
    raw.clear();
  }

  const PairSearch& search_;
  const Hide& hide_;
  const std::vector<Fabric::Point>& all_;
  const Points& points_;
  std::span<PairList> lists_;
  std::array<PairList, 2> raw_{{{PairKind::PointAndFace}, {PairKind::Edges}}};
  std::array<Closeness, batches_per_run> now_{}, at_rest_{};
};

PairSearch::PairSearch(const Fabric& fabric) : fabric_(fabric), hide_(fabric) {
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

bool PairSearch::has_strayed(const Points& points, int done) const {
  const float share = float(done + 1 - first_) / float(end_ - first_);
  std::atomic<bool> has = false;
  parallel_for(points.shift.size(), 2 * points_per_task, [&](size_t begin, size_t end) {
    bool any = false;
    for (size_t i = begin; i < end; ++i) {
      const Quad off = points.shift[i] - first_shifts_[i] - (last_shifts_[i] - first_shifts_[i]) * share;
      any |= dot(off, off) > margins_[i] * margins_[i];
    }
    if (any) has.store(true, std::memory_order_relaxed);
  });
  return has;
}

bool PairSearch::update(Points& points, const Obstacles& obstacles) {
  outposts.place(points, obstacles);
  const int done = obstacles.done;
  if (done < end_ && !has_strayed(points, done)) return false;
  // Where paths change soon, a search over long ones is wasted.
  end_ = end_ == 0 ? obstacles.substeps : std::min(obstacles.substeps, done + 2 * (done - first_) + 1);
  first_ = done;
  search(points, obstacles);
  return true;
}

void PairSearch::plan_paths(const Points& points, size_t begin, size_t end) {
  for (Quads* values : {&from_, &to_, &first_shifts_, &last_shifts_, &rests_, &no_shifts_})
    values->resize(end);
  bounds_.resize(end);
  parallel_for(end - begin, points_per_task, [&](size_t first, size_t last) {
    for (size_t i = begin + first; i < begin + last; ++i) {
      first_shifts_[i] = points.start[i];
      last_shifts_[i] = points.start[i] + points.moved(i) * float(end_ - first_);
      from_[i] = without_fourth(points.base[i]) + first_shifts_[i];
      to_[i] = without_fourth(points.base[i]) + (last_shifts_[i] - common_);
      bounds_[i] = Span{lesser(from_[i], to_[i]), greater(from_[i], to_[i])}.widened(radii_[i] + margins_[i]);
    }
  });
}

void PairSearch::find_hits(const Obstacles& obstacles, size_t begin, size_t end,
                           std::vector<Hit>& hits) const {
  const auto swept = [&](Span bounds) {
    bounds.add({bounds.low + common_, bounds.high + common_});
    return bounds;
  };
  for (const Hide::Patch& whole : std::span(hide_.large.patches).subspan(begin, end - begin)) {
    obstacles.tree.visit(swept(whole.bounds).box(), [&](int32_t number) {
      const Piece& piece = obstacles.pieces[number];
      if (!needs_facets(piece)) return;
      // The bounds are taken into the axes that the piece had at first.
      Axes back;
      for (Quad* axis : {&back.x, &back.y, &back.z}) *axis = piece.first_axes.to_local(*axis);
      const Quad origin = obstacles.mover_of(piece.obstacle).origin + piece.first_center;
      for (int32_t patch = whole.begin; patch < whole.end; ++patch) {
        const Span bounds = swept(hide_.small.patches[patch].bounds);
        const Box box =
            placed({bounds.low - origin, bounds.high - origin}, back, Quad{}).widened(piece.travel).box();
        piece.relief->tree.visit(box, [&](int32_t facet) { hits.push_back({patch, number, facet}); });
      }
    });
  }
}

void PairSearch::search(Points& points, const Obstacles& obstacles) {
  constexpr size_t sample_step = 16;
  outposts.clear(points);
  common_ = Quad{};
  for (size_t i = 0; i < points.count; i += sample_step) common_ += points.moved(i);
  common_ *= float(end_ - first_) / float(range_count(points.count, sample_step));
  plan_paths(points, 0, points.count);
  for (size_t i = 0; i < points.count; ++i) {
    if (!(dot(to_[i], to_[i]) < 1e30F))
      throw Trouble(int32_t(i), "has been thrown out of all bounds",
                    "look for extreme masses or forces around it");
  }
  hide_.follow(from_, to_, bounds_);

  const std::vector<Hide::Patch>& patches = hide_.large.patches;
  std::vector<std::vector<Hit>> hits(lists.size() / 2);
  parallel_for(patches.size(), patches_per_task, [&](size_t begin, size_t end) {
    find_hits(obstacles, begin, end, hits[begin / patches_per_task]);
  });
  radii_.resize(points.count);
  margins_.resize(points.count);
  for (std::vector<Hit>& own : hits) {
    for (Hit& hit : own) {
      const Piece& piece = obstacles.pieces[hit.piece];
      hit.facet = outposts.add(points, obstacles, hit.piece, hit.facet);
      const float margin = margins_[hide_.facets[hide_.small.patches[hit.patch].begin].points[0]];
      radii_.resize(points.base.size(), piece.relief->radius);
      margins_.resize(points.base.size(), obstacles.mover_of(piece.obstacle).moves ? margin : margin / 100);
    }
  }
  plan_paths(points, points.count, points.base.size());

  std::vector<Box> boxes;
  for (const Hide::Patch& patch : hide_.meets_matter ? patches : std::span<const Hide::Patch>())
    boxes.push_back(patch.bounds.box());
  const OverlapTree tree(boxes);
  parallel_for(patches.size(), patches_per_task, [&](size_t begin, size_t end) {
    const size_t task = begin / patches_per_task;
    Finder finder(*this, points, std::span(lists).subspan(2 * task, 2));
    for (auto a = int32_t(begin); size_t(a) < std::min(end, boxes.size()); ++a) {
      tree.visit(boxes[a], [&](int32_t b) {
        // Each takes half of its pairs, so that the tasks are alike.
        if ((a == b || (a < b) == ((a + b) % 2 == 0)) && hide_.large.may_touch(a, b))
          finder.between_patches(a, b);
      });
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
