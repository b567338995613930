#include "core/field/build/noise.hpp"

#include "tests/core/field/samples.hpp"

namespace scree::test {
namespace {

constexpr size_t size = 20'003;

double correlation(const std::vector<float>& a, const std::vector<float>& b, double mean) {
  double ab = 0, aa = 0, bb = 0;
  for (size_t i = 0; i < a.size(); ++i) {
    ab += (a[i] - mean) * (b[i] - mean);
    aa += (a[i] - mean) * (a[i] - mean);
    bb += (b[i] - mean) * (b[i] - mean);
  }
  return ab / std::sqrt(aa * bb);
}

struct Noise : testing::Test {
  Component points{ComponentKind::Points, size};
  std::vector<Vector> places = uniform_vectors(size, -20, 20, 1);
  std::vector<float> times = uniform_floats(size, 0, 5, 2);
  VectorField position = store(points, "position", places);
  FloatField time = store(points, "time", times);
  FloatField count{widen(field::index(), Type::Float)};

  std::vector<float> floats(const FloatField& field) const { return values_of<float>(points, field); }
};

TEST_F(Noise, FieldsHaveTheBitsOfSingleValuesOnEveryTarget) {
  const auto all = [](const VectorField& p, const FloatField& t, const IntField& key) {
    // Whole times take a shorter path, but only where a whole vector has them.
    return field::curl_noise(p, t, 1) +
           field::noise_vector(p, field::max(t, 2.0F), key) * field::random(key, 5, 0);
  };
  on_each_target([&] {
    const std::vector<Vector> found = values_of<Vector>(points, all(position, time, field::index()));
    for (int32_t i = size - 200; i < int32_t{size}; ++i)
      ASSERT_EQ(all(places[i], times[i], i).constant(), found[i]);
  });
}

TEST_F(Noise, UsesMostOfItsRangeInSpaceOnWholeNumbersAndInTime) {
  const VectorField whole = field::vec(count, 0.0F, 0.0F);
  for (const FloatField& noise :
       {field::noise(position, time, 0), field::noise(whole, 0.0F, 0),
        field::noise(Vector{}, count * 0.01F, 0), field::noise(Vector{}, count * 0.01F, 1)}) {
    const std::vector<float> values = floats(noise);
    const auto [least, most] = std::ranges::minmax(values);
    EXPECT_TRUE(least >= -1 && least < -0.8 && most > 0.8 && most <= 1) << least << " " << most;
    EXPECT_NEAR(std::accumulate(values.begin(), values.end(), 0.0) / size, 0, 0.08);
  }
  for (const float awkward : awkward_floats()) {
    EXPECT_LE(std::abs(*field::noise(Vector{awkward, 1, -awkward}, awkward, 0).constant()), 1) << awkward;
  }
}

TEST_F(Noise, IsSmoothAndSwingsAboutOncePerUnit) {
  constexpr float step = 1.0F / 128;
  const FloatField along = count * step - 70.0F;
  for (const FloatField& noise :
       {field::noise(Vector{}, along, 4), field::noise(field::vec(0.3F, along, 0.1F), 0.5F, 4)}) {
    const std::vector<float> n = floats(noise);
    int crossings = 0;
    for (size_t i = 2; i < size; ++i) {
      ASSERT_LT(std::abs(n[i] - n[i - 1]), 15 * step);
      ASSERT_LT(std::abs(n[i] - 2 * n[i - 1] + n[i - 2]), 200 * step * step);
      crossings += (n[i] < 0) != (n[i - 1] < 0) ? 1 : 0;
    }
    EXPECT_NEAR(crossings / (size * step), 1.5, 0.5);
  }
}

TEST_F(Noise, SeedsAndComponentsAreUnrelated) {
  const VectorField vector = field::noise_vector(position, time, 0);
  const std::vector<float> first = floats(field::noise(position, time, 0));
  EXPECT_NEAR(correlation(first, floats(field::noise(position, time, 1)), 0), 0, 0.03);
  EXPECT_NEAR(correlation(first, floats(field::component(vector, 0)), 0), 0, 0.03);
  EXPECT_NEAR(correlation(floats(field::component(vector, 1)), floats(field::component(vector, 2)), 0), 0,
              0.03);
}

TEST_F(Noise, CurlHasNoDivergence) {
  constexpr float step = 1.0F / 512;
  FloatField divergence, size_of_terms;
  for (int axis = 0; axis < 3; ++axis) {
    const Vector shift{axis == 0 ? step : 0, axis == 1 ? step : 0, axis == 2 ? step : 0};
    const VectorField change =
        field::curl_noise(position + shift, time, 2) - field::curl_noise(position - shift, time, 2);
    divergence = divergence + field::component(change, axis) / (2 * step);
    size_of_terms = size_of_terms + field::abs(field::component(change, axis)) / (2 * step);
  }
  const auto mean = [&](const FloatField& field) {
    const std::vector<float> values = floats(field);
    return std::accumulate(values.begin(), values.end(), 0.0) / size;
  };
  EXPECT_LT(mean(field::abs(divergence)), 0.002 * mean(size_of_terms));
  EXPECT_NEAR(mean(field::length(field::curl_noise(position, time, 2))), 1, 0.2);
}

TEST_F(Noise, RandomIsUniformAndUnrelatedAcrossKeysSeedsAndStreams) {
  const std::vector<float> first = floats(field::random(field::index(), 0, 0));
  std::array<int, 10> bins{};
  for (const float value : first) ++bins.at(static_cast<size_t>(value * 10));
  for (const int bin : bins) EXPECT_NEAR(bin, size / 10.0, 4 * std::sqrt(size / 10.0));
  std::vector<float> next = first;
  std::rotate(next.begin(), next.begin() + 1, next.end());
  for (const auto& others :
       {next, floats(field::random(field::index(), 1, 0)), floats(field::random(field::index(), 0, 1)),
        floats(field::random(0, field::index(), 0))}) {
    EXPECT_NEAR(correlation(first, others, 0.5), 0, 0.03);
  }
}

}  // namespace
}  // namespace scree::test
