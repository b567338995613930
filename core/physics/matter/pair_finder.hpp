// The part of PairSearch that goes from patches which may touch down to their points, triangles and edges.
#pragma once

#include <unordered_map>

#include "core/physics/matter/pair_search.hpp"
#include "core/physics/matter/primitives.hpp"
#include "core/physics/matter/solid_contacts.hpp"

namespace scree::matter {

/// Fills the lists of one task.
class PairSearch::Finder {
 public:
  Finder(const PairSearch& search, const Points& points, std::span<PairList> lists)
      : search_(search),
        hide_(search.hide_),
        all_(search.fabric_.points),
        points_(points),
        lists_(lists),
        primitives_(search.bounds_, search.is_new_) {
    for (PairList& list : lists) list.remove_with(search.is_new_);
  }

  void between_patches(int32_t a, int32_t b) {
    const Hide::Patch &first = hide_.large.patches[a], &second = hide_.large.patches[b];
    for (int32_t i = first.begin; i < first.end; ++i) {
      if (!hide_.small.patches[i].bounds.meets(second.bounds)) continue;
      for (int32_t j = a == b ? i : second.begin; j < second.end; ++j) {
        if ((hide_.small.patches[i].is_new || hide_.small.patches[j].is_new) && hide_.small.may_touch(i, j))
          between_small_patches(i, j);
      }
    }
  }

  void with_body(int32_t patch, const Facet& other, const Obstacle& obstacle, bool is_solid) {
    Span bounds;
    for (const int32_t point : other.points) bounds.add(search_.bounds_[point]);
    if (!hide_.small.patches[patch].bounds.meets(bounds)) return;
    for (const int32_t point : other.points) note_size_of(point);
    Primitives::Group own = unpacked(patch).group;
    if (is_solid) own.lone_points = {};
    const Primitives::Group facet = primitives_.add({&other, 1});
    between_groups(own, facet, [&](const Pair& pair) {
      return std::ranges::all_of(pair, [&](int32_t point) {
        return size_t(point) >= points_.count || collides(all_[point], obstacle);
      });
    });
    primitives_.remove(facet);
  }

  void finish() {
    sift(0);
    sift(1);
  }

 private:
  using Pair = std::array<int32_t, 4>;
  static constexpr size_t run_length = 128, most_pairs_per_task = 1U << 20U;
  /// Pairs whose boxes meet.
  struct Raw {
    Pair operator[](size_t i) const { return batches[i / batch_size][i % batch_size].points; }
    void set(size_t i, const Pair& pair) {
      for (size_t k = 0; k < pair.size(); ++k) batches[i / batch_size].points[k][i % batch_size] = pair[k];
    }

    std::array<Pairs, run_length / batch_size> batches;
    size_t size;
  };
  struct Unpacked {
    Primitives::Group group;
    /// What holds for all its points.
    Word groups = ~0U, masks = ~0U;
    bool meets_itself = true;
  };

  void note_size_of(int32_t point) {
    most_radius_ = std::max(most_radius_, search_.radii_[point]);
    most_margin_ = std::max(most_margin_, search_.margins_[point]);
  }

  const Unpacked& unpacked(int32_t number) {
    const auto [entry, is_first] = unpacked_.try_emplace(number);
    Unpacked& own = entry->second;
    if (!is_first) return own;
    const Hide::Patch& patch = hide_.small.patches[number];
    const auto facets = std::span(hide_.facets).subspan(patch.begin, patch.end - patch.begin);
    own.group = primitives_.add(facets);
    for (const Facet& facet : facets) {
      for (const int32_t point : facet.points) {
        note_size_of(point);
        own.groups &= all_[point].group;
        own.masks &= all_[point].mask;
        own.meets_itself = own.meets_itself && all_[point].meets_itself;
      }
    }
    return own;
  }

  void between_small_patches(int32_t i, int32_t j) {
    const Unpacked &first = unpacked(i), &second = unpacked(j);
    const bool is_one_part = hide_.small.patches[i].part == hide_.small.patches[j].part;
    const bool all_collide = (first.groups & second.masks) != 0 && (second.groups & first.masks) != 0 &&
                             (!is_one_part || (first.meets_itself && second.meets_itself));
    between_groups(first.group, second.group, [&](const Pair& pair) {
      if (all_collide) return true;
      const Fabric::Point &a = all_[pair[0]], &b = all_[pair[3]];
      return (a.group & b.mask) != 0 && (b.group & a.mask) != 0 &&
             (!is_one_part || (a.meets_itself && b.meets_itself));
    });
  }

  template <class Allows>
  void between_groups(const Primitives::Group& first, const Primitives::Group& second, const Allows& allows) {
    const auto note = [&](size_t kind, const Pair& pair) {
      if (!allows(pair)) return;
      raw_[kind].set(raw_[kind].size++, pair);
      if (raw_[kind].size == run_length) sift(kind);
    };
    const auto points_on = [&](const Primitives::Group& own, const Primitives::Group& other) {
      // Against what is no triangle, the sides stand for their points.
      primitives_.for_each_meeting(own.points, other.faces, [&](const Corners& point, const Corners& face) {
        if (face[1] != face[2]) note(0, {point[0], face[0], face[1], face[2]});
      });
      primitives_.for_each_meeting(own.lone_points, other.faces,
                                   [&](const Corners& point, const Corners& face) {
                                     if (face[0] != face[1] || point[0] < face[0])
                                       note(0, {point[0], face[0], face[1], face[2]});
                                   });
    };
    points_on(first, second);
    if (&first != &second) points_on(second, first);
    primitives_.for_each_meeting(first.sides, second.sides, [&](const Corners& a, const Corners& b) {
      note(1, {a[0], a[1], b[0], b[1]});
    });
  }

  void measure_raw(size_t kind, const Quads& base, const Quad* from = nullptr, const Quad* to = nullptr) {
    Raw& raw = raw_[kind];
    for (size_t i = raw.size; i % batch_size != 0; ++i) raw.set(i, raw[raw.size - 1]);
    measure(lists_[kind].kind, std::span(raw.batches).first(range_count(raw.size, batch_size)), base.data(),
            from, to, results_.data());
  }

  /// Keeps the pairs that come near enough.
  void sift(size_t kind) {
    Raw& raw = raw_[kind];
    const size_t split = lists_[kind].split();
    const auto both = [&](const std::vector<float>& values, const Pair& of) {
      return std::max(values[of[0]], values[of[split - 1]]) +
             std::max(std::max(values[of[split]], values[of[2]]), values[of[3]]);
    };
    measure_raw(kind, points_.base, search_.first_shifts_.data(), search_.last_shifts_.data());
    // Most are farther apart than the thickest points could reach, and need no closer look.
    std::array<uint8_t, run_length> hopefuls{};
    size_t count = 0;
    const float widest = 2 * (most_radius_ + most_margin_);
    for (size_t i = 0; i < raw.size; ++i) {
      const Closeness& result = results_[i / batch_size];
      nearest_[i] = std::min(result.distance[i % batch_size], result.gap[i % batch_size]);
      hopefuls[count] = uint8_t(i);
      count += size_t(nearest_[i] < widest);
    }
    raw.size = 0;
    for (const size_t i : std::span(hopefuls).first(count)) {
      const Pair own = raw[i];
      raw.set(raw.size, own);
      nearest_[raw.size] = nearest_[i] - both(search_.margins_, own);
      raw.size += size_t(nearest_[raw.size] < both(search_.radii_, own));
    }
    measure_raw(kind, search_.rests_);
    for (size_t i = 0; i < raw.size; ++i) {
      const Pair own = raw[i];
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
      throw Trouble(std::ranges::min(raw[0]), "is crowded by too many faces and edges",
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
  Primitives primitives_;
  /// By small patch.
  std::unordered_map<int32_t, Unpacked> unpacked_;
  /// Of the points that it has come across.
  float most_radius_ = 0, most_margin_ = 0;
  std::array<Raw, 2> raw_{};
  std::array<float, run_length> nearest_{};
  std::array<Closeness, run_length / batch_size> results_{};
};

}  // namespace scree::matter
