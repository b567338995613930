#include "core/mesh/polygon.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numbers>
#include <random>

#include "core/mesh/polygon_sweep.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;
using Outline = std::vector<Vector>;
using Triangles = std::span<const PolygonCutter::Corners>;

Vector polar(double radius, double angle) {
  return {float(radius * std::cos(angle)), float(radius * std::sin(angle)), 0};
}

double area_of(Vector a, Vector b, Vector c) {
  return ((double(b.x) - a.x) * (double(c.y) - a.y) - (double(b.y) - a.y) * (double(c.x) - a.x)) / 2;
}

/// Each side of the face belongs to one triangle, and every other side to two that run opposite ways.
testing::AssertionResult fit_together(Triangles triangles, int32_t size) {
  if (std::ssize(triangles) != size - 2)
    return testing::AssertionFailure() << triangles.size() << " triangles";
  std::map<std::pair<int32_t, int32_t>, int> balance;
  const auto add = [&](int32_t a, int32_t b) { balance[std::minmax(a, b)] += a < b ? 1 : -1; };
  for (int32_t i = 0; i < size; ++i) add((i + 1) % size, i);
  for (const auto& corners : triangles) {
    for (int i = 0; i < 3; ++i) add(corners[i], corners[(i + 1) % 3]);
  }
  for (const auto& [side, count] : balance) {
    if (count != 0) return testing::AssertionFailure() << "side " << side.first << ' ' << side.second;
  }
  return testing::AssertionSuccess();
}

testing::AssertionResult cover(Triangles triangles, const Outline& outline) {
  double whole = 0, sum = 0;
  for (size_t i = 2; i < outline.size(); ++i) whole += area_of(outline[0], outline[i - 1], outline[i]);
  for (const auto& [a, b, c] : triangles) sum += std::abs(area_of(outline[a], outline[b], outline[c]));
  if (std::abs(sum - std::abs(whole)) > 1e-9 * sum)
    return testing::AssertionFailure() << sum << ", not " << whole;
  return fit_together(triangles, int32_t(outline.size()));
}

std::vector<PolygonCutter::Corners> swept(const Outline& outline) {
  return sweep_polygon(Array::of(outline).view<Vector>(), Array::counting(outline.size()).ints());
}

Outline comb(int teeth) {
  Outline outline{{0, -1, 0}, {float(2 * teeth), -1, 0}};
  for (int x = 2 * teeth; x > 0; x -= 2)
    outline.insert(outline.end(),
                   {{float(x), 9, 0}, {float(x - 1), 9, 0}, {float(x - 1), 0, 0}, {float(x - 2), 0, 0}});
  return outline;
}

Outline spiral(int size) {
  Outline outline(size);
  for (int i = 0; i < size / 2; ++i) {
    outline[i] = polar(5 + 0.1 * i, 0.1 * i);
    outline[size - 1 - i] = polar(2 + 0.1 * i, 0.1 * i);
  }
  return outline;
}

/// A strip with square holes, each reached by a slit from the lower side.
Outline keyholes(int count) {
  Outline outline{{0, 0, 0}};
  for (int i = 0; i < count; ++i) {
    const auto x = float(3 * i + 1);
    outline.insert(outline.end(),
                   {{x, 0, 0}, {x, 1, 0}, {x, 2, 0}, {x + 1, 2, 0}, {x + 1, 1, 0}, {x, 1, 0}, {x, 0, 0}});
  }
  outline.insert(outline.end(), {{float(3 * count), 0, 0}, {float(3 * count), 3, 0}, {0, 3, 0}});
  return outline;
}

TEST(Polygon, FacesOfManyCornersAreCoveredExactlyOnce) {
  Outline circle(20000);
  for (size_t i = 0; i < circle.size(); ++i)
    circle[i] = polar(0.5, 2 * pi * double(i) / double(circle.size()));
  PolygonCutter cutter;
  for (Outline outline : {circle, comb(3000), spiral(10000), keyholes(2000)}) {
    for (int variant = 0; variant < 3; ++variant) {
      const Array positions = Array::of(outline), points = Array::counting(outline.size());
      EXPECT_TRUE(cover(cutter.cut(positions.view<Vector>(), points.ints()), outline))
          << outline.size() << ' ' << variant;
      for (Vector& p : outline) p = variant == 0 ? Vector{p.y, p.x, 0} : Vector{p.x, -p.y, 0};
    }
  }
}

/// The border of random cells of a grid, which runs straight through corners and touches itself.
Outline border_of_cells(std::mt19937& random) {
  constexpr int side = 12;
  bool filled[side + 2][side + 2]{};
  for (int x = 1; x <= side; ++x) {
    for (int y = 1; y <= side; ++y) filled[x][y] = random() % 100 < 68 || (x == 1 && y == 1);
  }
  Outline outline;
  int x = 1, y = 1, dx = 1, dy = 0;
  do {
    for (unsigned repeats = random() % 20 == 0 ? 2 : 1; repeats > 0; --repeats)
      outline.push_back({float(x), float(y), 0});
    x += dx;
    y += dy;
    const bool left = filled[(2 * x + dx - dy - 1) / 2][(2 * y + dy + dx - 1) / 2];
    const bool right = filled[(2 * x + dx + dy - 1) / 2][(2 * y + dy - dx - 1) / 2];
    if (!left || right) std::tie(dx, dy) = !left ? std::pair(-dy, dx) : std::pair(dy, -dx);
  } while (x != 1 || y != 1);
  return outline;
}

TEST(Polygon, TheSweepCopesWithCornersThatRepeatLineUpOrTouch) {
  std::mt19937 random(5);
  for (int trial = 0; trial < 600; ++trial) {
    Outline outline = border_of_cells(random);
    std::rotate(outline.begin(), outline.begin() + ptrdiff_t(random() % outline.size()), outline.end());
    const auto shear = float(trial % 3);
    for (Vector& p : outline) p = {p.x + shear * p.y, p.y - shear * p.x, 0};
    ASSERT_TRUE(cover(swept(outline), outline)) << trial;
  }
}

TEST(Polygon, TrianglesFitTogetherEvenWhereTheFaceCrossesItself) {
  std::mt19937 random(7);
  for (int trial = 0; trial < 600; ++trial) {
    Outline outline(3 + random() % 60);
    const unsigned range = 1 + trial % 30;
    for (Vector& p : outline)
      p = {float(random() % range), float(random() % range), float(trial % 2 * (random() % 3))};
    if (trial % 10 == 0) outline[1] = {NAN, INFINITY, 0};
    ASSERT_TRUE(fit_together(swept(outline), int32_t(outline.size()))) << trial;
  }
}

}  // namespace
}  // namespace scree::test
