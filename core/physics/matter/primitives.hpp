// The points, sides and faces of some facets, laid out so that their boxes are tested in whole vectors.
#pragma once

#include <span>

#include "core/base/list.hpp"
#include "core/physics/matter/facets.hpp"
#include "core/physics/matter/kernels.hpp"

namespace scree::matter {

class Primitives {
 public:
  /// Of the batches.
  struct Run {
    bool operator==(const Run&) const = default;

    size_t begin = 0, end = 0;
  };
  /// What some facets own. Each facet is a face, also a segment and a lone point.
  struct Group {
    Run points, lone_points, sides, faces;
  };

  /// Both are by point.
  Primitives(std::span<const Span> bounds, std::span<const uint8_t> is_new)
      : bounds_(bounds), is_new_(is_new) {}

  Group add(std::span<const Facet> facets);
  /// Of the group that was added last.
  void remove(const Group& group) { batches_.resize(group.points.begin); }

  /// Calls `visit(first's points, second's points)` for those whose boxes meet, which share no point, and of
  /// which one is new. Within one run, each pair comes once.
  template <class Visit>
  void for_each_meeting(Run firsts, Run seconds, const Visit& visit) const {
    constexpr uint64_t above_diagonal = 0x0080C0E0F0F8FCFE;
    for (size_t a = firsts.begin; a < firsts.end; ++a) {
      for (size_t b = firsts == seconds ? a : seconds.begin; b < seconds.end; ++b) {
        const Boxes &first = batches_[a], &second = batches_[b];
        if (!first.bounds.meets(second.bounds)) continue;
        for (uint64_t left = meetings(first, second) & (a == b ? above_diagonal : UINT64_MAX); left != 0;
             left &= left - 1) {
          const size_t bit = std::countr_zero(left), i = bit / batch_size, j = bit % batch_size;
          visit(Corners{first.points[0][i], first.points[1][i], first.points[2][i]},
                Corners{second.points[0][j], second.points[1][j], second.points[2][j]});
        }
      }
    }
  }

 private:
  /// Turns the members into batches.
  template <size_t corners>
  Run finish_run();

  std::span<const Span> bounds_;
  std::span<const uint8_t> is_new_;
  List<Boxes> batches_;
  /// Of the run in hand.
  std::vector<Corners> members_;
};

}  // namespace scree::matter
