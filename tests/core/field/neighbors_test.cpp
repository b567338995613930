#include "core/field/build/neighbors.hpp"

#include "tests/core/field/samples.hpp"

namespace scree::test {
namespace {

using Rows = std::vector<std::vector<int32_t>>;

std::shared_ptr<Neighbors> list_of(const Rows& rows, const Component& points) {
  auto list = std::make_shared<Neighbors>();
  std::vector<int32_t> indices;
  list->starts = Scratch<int64_t>(rows.size() + 1);
  list->starts[0] = 0;
  for (size_t i = 0; i < rows.size(); ++i) {
    indices.insert(indices.end(), rows[i].begin(), rows[i].end());
    list->starts[i + 1] = static_cast<int64_t>(indices.size());
  }
  indices.resize(indices.size() + Array::padding);
  list->indices = Scratch<int32_t>(indices.size());
  std::copy(indices.begin(), indices.end(), list->indices.begin());
  list->order = points.order;
  return list;
}

/// Many are empty, and a few are longer than a batch of pairs.
Rows random_rows(size_t count, size_t searched) {
  std::mt19937 random(5);
  Rows rows(count);
  for (std::vector<int32_t>& row : rows) {
    row.resize(random() % 4 == 0 ? 0 : random() % 200 == 0 ? 700 : random() % 50);
    for (int32_t& index : row) index = static_cast<int32_t>(random() % searched);
  }
  return rows;
}

template <class T>
Field<T> other(const Field<T>& value) {
  return Field<T>(field::other(value));
}

void check_against_brute_force(size_t size) {
  const Rows rows = random_rows(size, size);
  const std::vector<Vector> places = uniform_vectors(size, -1, 1, 1);
  const std::vector<float> heats = uniform_floats(size, 1, 2, 2), masses = uniform_floats(size, 1, 2, 3);
  Component points(ComponentKind::Points, size);
  const auto list = list_of(rows, points);
  const VectorField position = store(points, "position", places), offset = other(position) - position;
  const FloatField heat = store(points, "heat", heats), mass = store(points, "mass", masses);
  const FloatField hottest(field::neighbor_max(list, other(heat)));
  const std::vector<AnyField> fields{
      field::neighbor_sum(list, offset * (field::exp(other(heat)) * other(mass) / (heat + mass))),
      field::neighbor_min(list, field::length(offset)),
      field::neighbor_sum(list, hottest - other(heat)),
      field::neighbor_sum(list, other(field::index())),
      field::neighbor_min(list, other(field::index())),
      field::neighbor_max(list, other(field::index())),
      field::neighbor_sum(list, IntField(1)),
      field::neighbor_count(list),
      field::neighbor_index(list, 9)};

  std::vector<Array> found;
  on_threads(1, [&] { found = field::evaluate(points, Domain::Point, fields); });
  for (size_t i = 0; i < size; ++i) {
    const std::vector<int32_t>& row = rows[i];
    Vector sum;
    float nearest = row.empty() ? 0 : INFINITY, most = 0, gap = 0;
    for (const int32_t j : row) {
      sum = sum + (places[j] - places[i]) * (std::exp(heats[j]) * masses[j] / (heats[i] + masses[i]));
      nearest = std::min(nearest, length(places[j] - places[i]));
      most = std::max(most, heats[j]);
    }
    for (const int32_t j : row) gap += most - heats[j];
    ASSERT_LE(length(found[0].view<Vector>()[i] - sum), 1e-5 * row.size()) << i;
    ASSERT_EQ(found[1].view<float>()[i], nearest);
    ASSERT_NEAR(found[2].view<float>()[i], gap, 1e-5 * row.size());
    const std::vector<int32_t> ints{std::accumulate(row.begin(), row.end(), 0),
                                    row.empty() ? 0 : std::ranges::min(row),
                                    row.empty() ? 0 : std::ranges::max(row),
                                    int32_t(row.size()),
                                    int32_t(row.size()),
                                    row.size() > 9 ? row[9] : -1};
    for (size_t k = 0; k < ints.size(); ++k) ASSERT_EQ(found[3 + k].ints()[i], ints[k]) << k;
  }

  const auto expect_same_bits = [&] {
    const std::vector<Array> again = field::evaluate(points, Domain::Point, fields);
    for (size_t k = 0; k < again.size(); ++k) EXPECT_TRUE(same_values(again[k], found[k])) << k;
  };
  on_each_target(expect_same_bits);
  on_threads(4, expect_same_bits);
}

TEST(Neighbors, ReductionsEqualBruteForceWithTheSameBitsOnEveryTarget) {
  for (const size_t size : {1, 13, 333, 5003}) check_against_brute_force(size);
}

TEST(Neighbors, AnAttributeIsWrittenInPlaceWhileNeighborsReadItsOldValues) {
  constexpr int32_t size = 5003;
  Rows ring(size);
  for (int32_t i = 0; i < size; ++i) ring[i] = {(i + size - 1) % size};
  Component points(ComponentKind::Points, size);
  const std::vector<float> heats = uniform_floats(size, 0, 1, 1);
  const FloatField heat = store(points, "heat", heats);
  const Word* memory = points.points().find("heat")->plane();
  field::assign(
      points, Domain::Point,
      std::array{field::Assignment{"heat", field::neighbor_sum(list_of(ring, points), other(heat))}});
  const std::vector<float> shifted = values_of<float>(points, heat);
  for (int32_t i = 0; i < size; ++i) ASSERT_EQ(shifted[i], heats[ring[i][0]]);
  EXPECT_EQ(points.points().find("heat")->plane(), memory);
}

TEST(Neighbors, AQueryReadsTheSearchedPoints) {
  Component probes(ComponentKind::Points, 2), cloud(ComponentKind::Points, 3);
  const auto name = store(probes, "name", std::vector<std::string>{"a", "b"});
  store(cloud, "name", std::vector<std::string>{"b", "b", "a"});
  const auto list = list_of({{0, 1, 2}, {0, 1, 2}}, probes);
  list->searched = cloud;
  const AnyField namesakes = field::neighbor_sum(list, widen(field::equal(other(name), name), Type::Int));
  EXPECT_EQ(values_of<int32_t>(probes, namesakes), (std::vector{1, 2}));

  const auto nothing = list_of({{}, {}}, probes);
  nothing->searched = Component(ComponentKind::Points);
  EXPECT_EQ(values_of<float>(
                probes, field::neighbor_max(nothing, field::other(field::attribute("absent", Type::Float)))),
            (std::vector<float>{0, 0}));
}

TEST(Neighbors, MisuseIsAnError) {
  Component points(ComponentKind::Points, 1), reordered = points;
  reordered.order = points.order + 1;
  const auto list = list_of({{0}}, points);
  EXPECT_ERROR(values_of<int32_t>(reordered, field::neighbor_count(list)), "stale");
  EXPECT_ERROR(values_of<int32_t>(reordered, field::neighbor_sum(list, field::index())), "stale");
  EXPECT_ERROR(values_of<int32_t>(points, other(field::index())), "inside neighbor_sum");
  AnyField nested = field::index();
  for (int i = 0; i < 100; ++i) nested = field::neighbor_sum(list, field::other(nested));
  EXPECT_ERROR(values_of<int32_t>(points, nested), "levels deep");
}

}  // namespace
}  // namespace scree::test
