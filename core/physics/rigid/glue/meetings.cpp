#include "core/physics/rigid/glue/meetings.hpp"

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/physics/rigid/glue/patch.hpp"
#include "core/physics/rigid/glue/skin.hpp"

namespace scree::physics {
namespace {

/// The cosine within which two faces look at each other.
constexpr double facing = 0.98;

class Pair {
 public:
  /// `small` has the fewer facets, unless the other is endless.
  Pair(const Skin& small, const Skin& large, float gap)
      : small_(small),
        large_(large),
        origin_(small.bounds().middle()),
        grain_(4 * float_grain * (length(origin_) + small.size())),
        gap_(std::max<double>(gap, grain_)) {}

  /// Its normal leads out of the small one.
  Patch meeting() {
    Patch patch = faces_that_meet();
    const double least_width = grain_ + 1e-4 * std::min(small_.size(), large_.size());
    if (patch.is_wider_than(least_width)) return patch;
    if (sunk(small_, large_, gap_).area() == 0 && sunk(large_, small_, gap_).area() == 0)
      return Patch(origin_);
    patch = sunk(small_, large_, grain_);
    Patch other = sunk(large_, small_, grain_);
    other.reverse();
    if (!patch.is_wider_than(least_width) ||
        (other.is_wider_than(least_width) && other.area() < patch.area()))
      patch = other;
    return patch.is_wider_than(least_width) ? patch : Patch(origin_);
  }

 private:
  /// Keeps what is within the gap of a plane, on either side.
  void keep_near(const HalfSpace& plane) {
    polygon_.keep_behind({plane.normal, plane.level + gap_});
    polygon_.keep_behind({plane.normal * -1, gap_ - plane.level});
  }

  Patch faces_that_meet() {
    Patch patch(origin_);
    const auto reach = float(gap_);
    const auto meet = [&](const Facet& own) {
      for (const HalfSpace& plane : large_.planes) {
        if (dot(own.normal, plane.normal) > -facing &&
            !(small_.is_two_sided && dot(own.normal, plane.normal) > facing))
          continue;
        polygon_.set(own);
        keep_near(plane);
        patch.add(polygon_, plane.normal * -1);
      }
      large_.tree.visit(own.bounds().widened(reach), [&](int32_t number) {
        const Facet& other = large_.facets[number];
        const double agreement = dot(own.normal, other.normal);
        if (agreement > -facing && !((small_.is_two_sided || large_.is_two_sided) && agreement > facing))
          return;
        polygon_.set(own);
        keep_near({other.normal, dot(other.normal, other.corners[0])});
        for (int i = 0; i < 3; ++i) {
          const Precise outward = cross(other.corners[(i + 1) % 3] - other.corners[i], other.normal);
          polygon_.keep_behind({outward, dot(outward, other.corners[i])});
        }
        patch.add(polygon_, small_.is_two_sided ? other.normal * -1 : own.normal);
      });
    };
    small_.tree.visit(large_.planes.empty() ? large_.bounds().widened(reach) : small_.bounds(),
                      [&](int32_t number) { meet(small_.facets[number]); });
    return patch;
  }

  /// The part of one's surface that is deeper than this in the other.
  Patch sunk(const Skin& skin, const Skin& other, double depth) {
    Patch patch(origin_);
    const auto add_within = [&](std::span<const HalfSpace> sides, const Box& bounds) {
      skin.tree.visit(bounds, [&](int32_t number) {
        const Facet& facet = skin.facets[number];
        polygon_.set(facet);
        for (size_t i = 0; i < sides.size() && !polygon_.is_empty(); ++i)
          polygon_.keep_behind({sides[i].normal, sides[i].level - depth});
        const bool looks_away =
            skin.is_two_sided && dot(facet.normal, Precise(bounds.middle()) - facet.corners[0]) < 0;
        patch.add(polygon_, facet.normal * (looks_away ? -1 : 1));
      });
    };
    for (const Convex& part : other.solids) add_within(part.sides, part.bounds);
    for (const HalfSpace& plane : other.planes) add_within({&plane, 1}, skin.bounds());
    // A plane's own surface is the measure of what stands in it.
    for (const HalfSpace& plane : skin.planes) {
      for (const Convex& part : other.solids) {
        polygon_.set(plane, part.bounds);
        for (const HalfSpace& side : part.sides) polygon_.keep_behind({side.normal, side.level - depth});
        patch.add(polygon_, plane.normal);
      }
    }
    return patch;
  }

  const Skin &small_, &large_;
  Precise origin_;
  /// What rounding may have moved a corner by.
  double grain_, gap_;
  Polygon polygon_;
};

}  // namespace

std::vector<Meeting> find_meetings(const Attributes& bodies, std::span<const int32_t> selected, float gap) {
  const std::vector<Skin> skins = skins_of(bodies, selected);
  std::vector<int32_t> finite, endless;
  std::vector<Box> boxes;
  for (int32_t i = 0; i < int32_t(skins.size()); ++i) {
    if (!skins[i].planes.empty()) {
      endless.push_back(i);
    } else if (!skins[i].facets.empty()) {
      finite.push_back(i);
      const Box bounds = skins[i].bounds();
      boxes.push_back(
          bounds.widened(gap / 2 + float(4 * float_grain) * (length(bounds.middle()) + skins[i].size())));
    }
  }
  const OverlapTree tree(boxes);
  constexpr size_t grain = 4;
  std::vector<std::vector<Meeting>> found(range_count(finite.size(), grain));
  std::atomic<size_t> count = 0;
  parallel_for(finite.size(), grain, [&](size_t begin, size_t end) {
    const auto meet = [&](int32_t small, int32_t large) {
      Patch patch = Pair(skins[small], skins[large], gap).meeting();
      if (patch.area() == 0) return;
      if (small > large) patch.reverse();
      const Precise between = Precise(skins[std::max(small, large)].bounds().middle()) -
                              skins[std::min(small, large)].bounds().middle();
      Meeting& meeting = found[begin / grain].emplace_back(patch.summary(between));
      std::tie(meeting.first, meeting.second) = std::minmax(selected[small], selected[large]);
      // Bodies that lie in each other make a bond for every pair.
      constexpr size_t bytes_per_bond = 1000;
      if (++count % 4096 == 0) require_memory(count * bytes_per_bond);
    };
    for (size_t i = begin; i < end; ++i) {
      const int32_t own = finite[i];
      for (const int32_t other : endless) meet(own, other);
      tree.visit(boxes[i], [&](int32_t number) {
        const int32_t other = finite[number];
        if (std::pair(skins[own].facets.size(), own) >= std::pair(skins[other].facets.size(), other)) return;
        check_canceled();
        meet(own, other);
      });
    }
  });
  std::vector<Meeting> all;
  for (const std::vector<Meeting>& part : found) all.insert(all.end(), part.begin(), part.end());
  std::ranges::sort(all, {}, [](const Meeting& meeting) { return std::pair(meeting.first, meeting.second); });
  return all;
}

}  // namespace scree::physics
