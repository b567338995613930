#include "core/physics/matter/primitives.hpp"

#include <gtest/gtest.h>

#include <random>
#include <set>

#include "tests/support/properties.hpp"

namespace scree::matter {
namespace {

using Meetings = std::multiset<std::pair<Corners, Corners>>;

/// Triangles among a few points, which have random boxes and are new or not.
struct Soup {
  explicit Soup(unsigned seed) : random(seed), bounds(30), is_new(bounds.size()) {
    const auto share = [&] { return float(random() % 1000) / 1000; };
    for (size_t i = 0; i < bounds.size(); ++i) {
      const Quad place{share(), share(), share()};
      bounds[i] = Span{place, place}.widened(share() / 20);
      is_new[i] = uint8_t(random() % 4 == 0);
    }
  }

  std::vector<Facet> facets() {
    std::vector<Corners> triangles(1 + random() % 20);
    for (Corners& triangle : triangles) {
      const auto first = int32_t(random() % 25);
      triangle = {first, first + 1 + int32_t(random() % 2), first + 3 + int32_t(random() % 3)};
    }
    return facets_of(triangles, {}, bounds.size());
  }

  bool meet(const Corners& first, const Corners& second) const {
    Span a, b;
    bool has_new = false;
    for (size_t i = 0; i < 3; ++i) {
      a.add(bounds[first[i]]);
      b.add(bounds[second[i]]);
      has_new = has_new || is_new[first[i]] != 0 || is_new[second[i]] != 0;
    }
    for (int axis = 0; axis < 3; ++axis) {
      if (a.low[axis] > b.high[axis] || b.low[axis] > a.high[axis]) return false;
    }
    return has_new && std::ranges::find_first_of(first, second) == first.end();
  }

  Meetings by_brute_force(const std::vector<Corners>& firsts, const std::vector<Corners>& seconds) const {
    Meetings found;
    for (size_t i = 0; i < firsts.size(); ++i) {
      for (size_t j = &firsts == &seconds ? i + 1 : 0; j < seconds.size(); ++j) {
        if (meet(firsts[i], seconds[j])) found.emplace(firsts[i], seconds[j]);
      }
    }
    return found;
  }

  std::mt19937 random;
  std::vector<Span> bounds;
  std::vector<uint8_t> is_new;
};

struct Owned {
  explicit Owned(const std::vector<Facet>& facets) {
    for (const Facet& facet : facets) {
      faces.push_back(facet.points);
      for (size_t corner = 0; corner < 3; ++corner) {
        const auto [a, b] = facet.side(corner);
        if ((facet.own_points >> corner & 1U) != 0) points.push_back({a, a, a});
        if (facet.owns_side(corner)) sides.push_back({a, b, b});
      }
    }
  }

  std::vector<Corners> points, sides, faces;
};

TEST(Primitives, MeetAsBruteForceFindsAtEveryWidthOfVector) {
  size_t total = 0;
  test::on_each_simd_target([&] {
    for (unsigned seed = 0; seed < 50; ++seed) {
      Soup soup(seed);
      const std::vector<Facet> firsts = soup.facets(), seconds = soup.facets();
      const Owned a(firsts), b(seconds);
      Primitives primitives(soup.bounds, soup.is_new);
      const Primitives::Group first = primitives.add(firsts), second = primitives.add(seconds);
      const auto between = [&](Primitives::Run own, Primitives::Run other) {
        Meetings found;
        primitives.for_each_meeting(own, other,
                                    [&](const Corners& x, const Corners& y) { found.emplace(x, y); });
        total += found.size();
        return found;
      };
      EXPECT_EQ(between(first.points, second.faces), soup.by_brute_force(a.points, b.faces)) << seed;
      EXPECT_EQ(between(first.sides, second.sides), soup.by_brute_force(a.sides, b.sides)) << seed;
      EXPECT_EQ(between(first.sides, first.sides), soup.by_brute_force(a.sides, a.sides)) << seed;
    }
  });
  EXPECT_GT(total, 1000U);
}

}  // namespace
}  // namespace scree::matter
