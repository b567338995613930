// The part of PairSearch that goes from patches which may touch down to their points, triangles and edges.
#pragma once

#include "core/physics/matter/pair_search.hpp"
#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {

/// Without branches.
template <class... Flags>
bool all_hold(Flags... flags) {
  return (unsigned(flags) & ...) != 0;
}

/// Fills the lists of one task.
class PairSearch::Finder {
 public:
  Finder(const PairSearch& search, const Points& points, std::span<PairList> lists)
      : search_(search), hide_(search.hide_), all_(search.fabric_.points), points_(points), lists_(lists) {
    for (PairList& list : lists) list.remove_with(search.is_new_);
  }

  void between_patches(int32_t a, int32_t b) {
    const Hide::Patch &first = hide_.large.patches[a], &second = hide_.large.patches[b];
    for (int32_t i = first.begin; i < first.end; ++i) {
      if (!hide_.small.patches[i].bounds.meets(second.bounds)) continue;
      for (int32_t j = a == b ? i : second.begin; j < second.end; ++j) {
        if ((hide_.small.patches[i].is_new || hide_.small.patches[j].is_new) && hide_.small.may_touch(i, j))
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
  /// Two facets give fewer than 16 pairs.
  static constexpr size_t run_length = 128, room = run_length + 16;
  static constexpr size_t most_pairs_per_task = 1U << 20U;
  struct Raw {
    std::array<std::array<int32_t, 4>, room> pairs;
    size_t size;
  };

  bool has_new(const Facet& facet) const {
    return (search_.is_new_[facet.points[0]] | search_.is_new_[facet.points[1]] |
            search_.is_new_[facet.points[2]]) != 0;
  }

  /// How low a facet reaches along an axis at the start and at the end, and then the same against the axis.
  /// One that is clear of another on the same side at both times is so in between.
  Quad extent_along(Quad axis, const Corners& corners) const {
    Quad least = Quad{} + INFINITY;
    for (const int32_t point : corners) {
      const Quad from = search_.from_[point] * axis, to = search_.to_[point] * axis;
      const Quad heights = __builtin_shufflevector(from, to, 0, 4, 0, 4) +
                           __builtin_shufflevector(from, to, 1, 5, 1, 5) +
                           __builtin_shufflevector(from, to, 2, 6, 2, 6);
      least = lesser(least, heights * Quad{1, 1, -1, -1} - (search_.radii_[point] + search_.margins_[point]));
    }
    return least;
  }

  /// Those of a patch's facets that meet these bounds.
  void facets_meeting(const Hide::Patch& patch, const Span& bounds, std::vector<int32_t>& found) const {
    found.resize(patch.end - patch.begin);
    size_t count = 0;
    for (int32_t facet = patch.begin; facet < patch.end; ++facet) {
      found[count] = facet;
      count += size_t(hide_.bounds[facet].meets(bounds));
    }
    found.resize(count);
  }

  void between_small_patches(const Hide::Patch& first, const Hide::Patch& second) {
    facets_meeting(first, second.bounds, firsts_);
    facets_meeting(second, first.bounds, seconds_);
    met_.resize(std::max(met_.size(), seconds_.size()));
    for (const int32_t i : firsts_) {
      const bool is_new = has_new(hide_.facets[i]);
      const int32_t after = &first == &second ? i : -1;
      size_t count = 0;
      for (const int32_t j : is_new || second.is_new ? seconds_ : std::span<int32_t>()) {
        met_[count] = j;
        count += size_t(
            all_hold(j > after, hide_.bounds[i].meets(hide_.bounds[j]), is_new || has_new(hide_.facets[j])));
      }
      if (count == 0) continue;
      const Corners corners = hide_.facets[i].points;
      const Quad origin = search_.to_[corners[0]],
                 normal =
                     normalize(cross(search_.to_[corners[1]] - origin, search_.to_[corners[2]] - origin));
      const Quad slab = extent_along(normal, corners);
      for (size_t k = 0, all = std::exchange(count, 0); k < all; ++k) {
        const Quad other = extent_along(normal, hide_.facets[met_[count] = met_[k]].points);
        const Quad sums = slab + __builtin_shufflevector(other, other, 2, 3, 0, 1);
        count += size_t(std::max(std::min(sums[0], sums[1]), std::min(sums[2], sums[3])) <= 0);
      }
      const Fabric::Point& own = all_[corners[0]];
      for (const int32_t j : std::span(met_).first(count)) {
        const Fabric::Point& other = all_[hide_.facets[j].points[0]];
        if ((own.group & other.mask) != 0 && (other.group & own.mask) != 0 &&
            (first.part != second.part || (own.meets_itself && other.meets_itself)))
          between_facets(hide_.facets[i], hide_.bounds[i], hide_.facets[j], hide_.bounds[j]);
      }
    }
  }

  void between_facets(const Facet& first, const Span& first_bounds, const Facet& second,
                      const Span& second_bounds) {
    const Span* bounds = search_.bounds_.data();
    const uint8_t* is_new = search_.is_new_.data();
    // Whether a pair is wanted is hard to foresee, so each is written, and only then counted or not.
    const auto note = [&](Raw& raw, const std::array<int32_t, 4>& points, bool is_wanted) {
      raw.pairs[raw.size] = points;
      raw.size +=
          size_t(is_wanted) & (is_new[points[0]] | is_new[points[1]] | is_new[points[2]] | is_new[points[3]]);
    };
    const auto points_on = [&](const Facet& own, const Facet& face, const Span& face_bounds) {
      const auto [a, b, c] = face.points;
      for (unsigned left = own.own_points; left != 0; left &= left - 1) {
        const int32_t point = own.points[std::countr_zero(left)];
        note(raw_[0], {point, a, b, c},
             all_hold(point != a, point != b, point != c, bounds[point].meets(face_bounds)));
      }
    };
    // Where both have edges, those stand for the points of a segment.
    if (second.size == 3 || first.size == 1) points_on(first, second, second_bounds);
    if (first.size == 3 || (second.size == 1 && first.size == 2)) points_on(second, first, first_bounds);
    const auto bounds_of = [&](int32_t a, int32_t b) {
      return Span{lesser(bounds[a].low, bounds[b].low), greater(bounds[a].high, bounds[b].high)};
    };
    for (unsigned left = first.own_sides; left != 0; left &= left - 1) {
      const auto [a, b] = first.side(std::countr_zero(left));
      const Span own = bounds_of(a, b);
      for (unsigned others = second.own_sides; others != 0; others &= others - 1) {
        const auto [c, d] = second.side(std::countr_zero(others));
        note(raw_[1], {a, b, c, d}, all_hold(a != c, a != d, b != c, b != d, own.meets(bounds_of(c, d))));
      }
    }
    if (raw_[0].size >= run_length) sift(0);
    if (raw_[1].size >= run_length) sift(1);
  }

  void measure_raw(size_t kind, const Quads& base, const Quads& from, const Quads& to) {
    const Raw& raw = raw_[kind];
    const size_t count = range_count(raw.size, batch_size);
    for (size_t i = 0; i < count * batch_size; ++i) {
      for (size_t point = 0; point < 4; ++point)
        batches_[i / batch_size].points[point][i % batch_size] = raw.pairs[std::min(i, raw.size - 1)][point];
    }
    measure(lists_[kind].kind, std::span(batches_).first(count), base.data(), from.data(), to.data(),
            results_.data());
  }

  /// Keeps the pairs that come near enough.
  void sift(size_t kind) {
    Raw& raw = raw_[kind];
    const size_t split = lists_[kind].split();
    const auto both = [&](const std::vector<float>& values, const std::array<int32_t, 4>& of) {
      return std::max(values[of[0]], values[of[split - 1]]) +
             std::max(std::max(values[of[split]], values[of[2]]), values[of[3]]);
    };
    measure_raw(kind, points_.base, search_.first_shifts_, search_.last_shifts_);
    const size_t count = std::exchange(raw.size, 0);
    for (size_t i = 0; i < count; ++i) {
      const Closeness& result = results_[i / batch_size];
      const std::array<int32_t, 4> own = raw.pairs[raw.size] = raw.pairs[i];
      nearest_[raw.size] =
          std::min(result.distance[i % batch_size], result.gap[i % batch_size]) - both(search_.margins_, own);
      raw.size += size_t(nearest_[raw.size] < both(search_.radii_, own));
    }
    measure_raw(kind, search_.rests_, search_.no_shifts_, search_.no_shifts_);
    for (size_t i = 0; i < raw.size; ++i) {
      const std::array<int32_t, 4> own = raw.pairs[i];
      const float full = both(search_.radii_, own);
      float thickness = full;
      if (size_t(std::max(own[0], own[3])) < points_.count) {
        const auto is_sewn = [&](int32_t point) { return all_[point].is_sewn; };
        if (std::any_of(own.begin(), own.begin() + split, is_sewn) &&
            std::any_of(own.begin() + split, own.end(), is_sewn))
          continue;
        // Neighbors that are nearer than their thickness at rest must be free to stay so.
        const std::vector<int32_t>& parts = search_.fabric_.sweep.parts.numbers;
        if (parts[own[0]] == parts[own[3]])
          thickness = std::min(full, 0.6F * results_[i / batch_size].distance[i % batch_size]);
      }
      if (nearest_[i] < thickness && thickness > 0.01F * full) lists_[kind].add({own, {thickness}});
    }
    if (lists_[kind].size > most_pairs_per_task) {
      throw Trouble(std::ranges::min(raw.pairs[0]), "is crowded by too many faces and edges",
                    "look for matter that is crushed or stretched far, or that is much thicker than its "
                    "edges are long");
    }
    check_canceled();
    raw.size = 0;
  }

  const PairSearch& search_;
  const Hide& hide_;
  const std::vector<Fabric::Point>& all_;
  const Points& points_;
  std::span<PairList> lists_;
  std::vector<int32_t> firsts_, seconds_, met_;
  std::array<Raw, 2> raw_{};
  std::array<float, room> nearest_{};
  std::array<Pairs, room / batch_size> batches_{};
  std::array<Closeness, room / batch_size> results_{};
};

}  // namespace scree::matter
