#include <gtest/gtest.h>

#include <algorithm>

#include "core/geometry/builtin.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/primitives.hpp"
#include "core/spatial/bounding_planes.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

using test::Dice;
using Volume = std::shared_ptr<const SoftVolume>;

double plain_strength(const SoftVolume* volume, Vector p) {
  if (volume == nullptr) return 0;
  double s = volume->kind == SoftVolume::Kind::Union ? 0 : 1;
  for (const auto& [n, offset] : volume->planes) {
    const double d = double(n.x) * p.x + double(n.y) * p.y + double(n.z) * p.z - offset;
    s = std::min(s, d <= 0 ? 1 : d >= volume->distance ? 0 : 1 - d / volume->distance);
  }
  for (const Volume& part : volume->parts) {
    const double other = plain_strength(part.get(), p);
    s = volume->kind == SoftVolume::Kind::Union ? std::max(s, other) : std::min(s, other);
  }
  return volume->outside + s * (volume->inside - volume->outside);
}

/// Each new volume draws its parts from all the earlier ones, so branches are shared.
Volume random_tree(Dice& dice) {
  std::vector<Volume> made{nullptr};
  for (int i = 0; i < 16; ++i) {
    const auto volume = std::make_shared<SoftVolume>();
    volume->kind = i < 6 ? SoftVolume::Kind::Planes : static_cast<SoftVolume::Kind>(1 + dice.below(2));
    volume->distance = dice.below(4) == 0 ? 0 : dice.between(0.5F, 3);
    for (int k = dice.below(i < 6 ? 7 : 4) + (i == 15 ? 3 : 0); k > 0; --k) {
      if (i < 6) {
        const bool opposite = !volume->planes.empty() && dice.below(2) == 0;
        volume->planes.push_back(
            {opposite ? -volume->planes.back().normal : normalize(dice.vector(1)), dice.between(0, 2)});
      } else {
        volume->parts.push_back(made[dice.below(int32_t(made.size()))]);
      }
    }
    if (dice.below(2) == 0) {
      volume->inside = dice.between(0, 1);
      volume->outside = dice.between(0, 1);
    }
    made.push_back(volume);
  }
  return made.back();
}

float strength_at(const Volume& volume, Vector place) {
  return sample(volume, Array::filled(1, place)).view<float>()[0];
}

Volume half_space() {
  const auto volume = std::make_shared<SoftVolume>();
  volume->kind = SoftVolume::Kind::Planes;
  volume->planes = {{{1, 0, 0}, 0}};
  volume->distance = 4;
  return volume;
}

TEST(SoftVolume, TreesMatchAPlainEvaluationOnEveryTarget) {
  Dice dice(1);
  for (int trial = 0; trial < 60; ++trial) {
    const Volume volume = random_tree(dice);
    std::vector<Vector> places(1 + dice.below(trial % 10 == 0 ? 1500 : 70));
    for (Vector& place : places) place = dice.vector(3);
    const Array strengths = sample(volume, Array::of(places));
    for (size_t i = 0; i < places.size(); ++i) {
      ASSERT_NEAR(strengths.view<float>()[i], plain_strength(volume.get(), places[i]), 1e-5);
    }
    test::on_each_simd_target(
        [&] { EXPECT_TRUE(same_values(strengths, sample(volume, Array::of(places)))); });
  }
}

TEST(SoftVolume, DeepAndSharedNestingNeedsNoStackAndNoExponentialTime) {
  Volume volume = half_space();
  for (int depth = 0; depth < 100'001; ++depth) {
    const auto inverted = std::make_shared<SoftVolume>();
    inverted->parts = {volume, volume};
    std::swap(inverted->inside, inverted->outside);
    volume = inverted;
  }
  EXPECT_EQ(strength_at(volume, {1, 0, 0}), 0.25F);
}

TEST(SoftVolume, APlaceThatIsNotFiniteIsOutside) {
  test::on_each_simd_target([] {
    EXPECT_EQ(strength_at(half_space(), {NAN, 0, 0}), 0);
    EXPECT_EQ(strength_at(half_space(), {-1, INFINITY, 0}), 0);
  });
}

/// As an STL file has it: triangles that share no points. `flipped` picks those to wind backward.
Component soup_of(const Component& mesh, const Transform& transform, FunctionRef<bool(size_t)> flipped) {
  const Array positions = read(mesh.points(), builtin::position);
  std::vector<Vector> points;
  for (Triangle triangle : triangulate(mesh)) {
    if (flipped(points.size() / 3)) std::swap(triangle.points[0], triangle.points[1]);
    for (const int32_t point : triangle.points) points.push_back(transform * positions.view<Vector>()[point]);
  }
  return make_mesh(Array::of(points), Array::filled(points.size() / 3, 3), Array::counting(points.size()));
}

TEST(BoundingPlanes, AClosedMeshFacesOutwardHoweverItIsWoundAndCoplanarFacesMerge) {
  Dice dice(2);
  for (int trial = 0; trial < 40; ++trial) {
    const Transform transform{dice.vector(200), dice.rotation(), {trial % 2 == 0 ? 1.0F : -2.0F, 1, 3}};
    const bool is_box = trial < 20;
    const MeshPlanes found =
        bounding_planes(soup_of(is_box ? make_box({1, 1, 1}) : make_cylinder(1, 2, 24), transform,
                                [&](size_t i) { return i % 3 < size_t(trial % 4); }));
    EXPECT_TRUE(found.closed && found.convex);
    ASSERT_EQ(found.planes.size(), is_box ? 6 : 26);
    for (const auto& [normal, offset] : found.planes)
      EXPECT_LT(dot(normal, transform.translation) - offset, -0.49);
  }
}

TEST(BoundingPlanes, AnOpenMeshFollowsItsNormals) {
  for (const bool flipped : {false, true}) {
    const MeshPlanes found =
        bounding_planes(soup_of(make_grid(4, 4, 9, 9), {{0, 0, 2}}, [&](size_t) { return flipped; }));
    ASSERT_EQ(found.planes.size(), 1);
    EXPECT_EQ(found.planes[0].normal, (Vector{0, 0, flipped ? -1.0F : 1.0F}));
    EXPECT_EQ(found.planes[0].offset, flipped ? -2 : 2);
    EXPECT_TRUE(found.convex && !found.closed);
  }
}

TEST(BoundingPlanes, ADentIsNotConvex) {
  Component ball = make_sphere(1);
  EXPECT_TRUE(bounding_planes(ball).convex);
  const EditView<Vector> positions = materialize(ball.points(), builtin::position).edit<Vector>();
  positions.set(100, positions[100] * 0.8F);
  EXPECT_FALSE(bounding_planes(ball).convex);
}

}  // namespace
}  // namespace scree
