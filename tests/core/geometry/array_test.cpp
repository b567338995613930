#include <numeric>
#include <random>

#include "core/base/execution.hpp"
#include "core/geometry/id_index.hpp"
#include "core/geometry/statistics.hpp"
#include "tests/support/errors.hpp"
#include "tests/support/geometry.hpp"

namespace scree::test {
namespace {

using Ints = std::vector<int32_t>;
using Texts = std::vector<std::string>;

TEST(Array, IsCopiedOnlyWhenWrittenWhileShared) {
  Execution execution;
  execution.run([&] {
    Array first = Array::filled(100, Vector{1, 2, 3});
    const uint64_t version = first.version();
    first.edit<Vector>().set(0, {4, 5, 6});
    EXPECT_NE(first.version(), version);
    Array second = first;
    EXPECT_EQ(second.version(), first.version());
    EXPECT_EQ(execution.counters.bytes_copied, 0U);

    second.edit<Vector>().set(99, {7, 8, 9});
    EXPECT_EQ(execution.counters.bytes_copied, 1200U);
    EXPECT_NE(second.version(), first.version());
    EXPECT_EQ(first.view<Vector>()[99], (Vector{1, 2, 3}));
    EXPECT_EQ(second.view<Vector>()[0], (Vector{4, 5, 6}));
  });
}

TEST(Array, PlanesAreAlignedAndPaddedWithZeros) {
  for (const size_t size : {0, 1, 15, 16, 17, 1024}) {
    const Array array = Array::filled(size, Rotation{1, 1, 1, 1});
    for (int p = 0; p < 4; ++p) {
      EXPECT_EQ(reinterpret_cast<uintptr_t>(array.plane(p)) % 64, 0U);
      for (size_t i = size; i % Array::padding != 0; ++i) EXPECT_EQ(array.plane(p)[i], 0U);
    }
  }
  EXPECT_TRUE(mentions(error_of([] { Array(Type::Int, size_t{1} << 31U); }), "past the limit"));
}

TEST(Array, TextsJoinByValueAndDropUnusedRows) {
  const Array some = gather(Array::of(Texts{"a", "unused", "b", ""}), Ints{2, 3, 0});
  const Array joined = concatenate(std::array{some, Array::of(Texts{"b", "c"})});
  EXPECT_EQ(values_of<std::string>(joined), (Texts{"b", "", "a", "b", "c"}));
  EXPECT_EQ(joined.table().size(), 4U);
  EXPECT_TRUE(same_values(joined, Array::of(Texts{"b", "", "a", "b", "c"})));
  EXPECT_FALSE(same_values(joined, Array::of(Texts{"b", "", "a", "b", "d"})));
}

TEST(Array, WidensFromBoolToVector) {
  EXPECT_EQ(values_of<float>(widen(Array::of(std::vector{true, false}), Type::Float)),
            (std::vector{1.0F, 0.0F}));
  EXPECT_EQ(widen(Array::of(Ints{-3}), Type::Vector).view<Vector>()[0], (Vector{-3, -3, -3}));
  EXPECT_FALSE(widens_to(Type::Float, Type::Int));
  EXPECT_FALSE(widens_to(Type::Vector, Type::Color));
}

TEST(Geometry, AnEditLeavesItsCopiesAndTheirVersionAlone) {
  const Geometry original(Component(ComponentKind::Points, 2));
  const uint64_t version = original.find(ComponentKind::Points)->version();
  Geometry edited = original;
  materialize(edited.edit(ComponentKind::Points).points(), builtin::mass).edit<float>().set(1, 5);
  EXPECT_EQ(values_of<float>(*edited.find(ComponentKind::Points), builtin::mass), (std::vector{1.0F, 5.0F}));
  EXPECT_EQ(original.find(ComponentKind::Points)->version(), version);
  EXPECT_NE(edited.find(ComponentKind::Points)->version(), version);
}

TEST(Builtins, AbsentOnesReadAsTheirDefaults) {
  const Component bodies(ComponentKind::Physics, 2);
  EXPECT_EQ(values_of<int32_t>(bodies, builtin::id), (Ints{0, 1}));
  EXPECT_EQ(values_of<std::string>(bodies, builtin::motion), (Texts{"dynamic", "dynamic"}));
  EXPECT_EQ(values_of<Vector>(bodies, builtin::scale)[1], (Vector{1, 1, 1}));
  EXPECT_EQ(default_array("orient", Type::Rotation, 1).view<Rotation>()[0], Rotation{});
  EXPECT_EQ(spelling_of("heat", Type::Float), "f@heat");
  for (const Builtin* attribute : all_builtins()) EXPECT_EQ(find_builtin(attribute->name), attribute);
}

TEST(Statistics, MatchAPlainLoopInLongDoubles) {
  std::mt19937 random(1);
  for (const size_t size : {1, 5, 1025, 40001}) {
    std::vector<float> values(size), chosen;
    std::vector<bool> flags(size);
    for (size_t i = 0; i < size; ++i) {
      values[i] = 1e6F + float(random() % 1000) / 8;
      flags[i] = i == 0 || random() % 3 == 0;
      if (flags[i]) chosen.push_back(values[i]);
    }
    const Array selection = Array::of(flags);
    const Statistics found = statistics_of(Array::of(values), &selection);
    EXPECT_EQ(found.count, chosen.size());
    EXPECT_EQ(found.sum[0], std::accumulate(chosen.begin(), chosen.end(), 0.0L));
    EXPECT_EQ(found.min[0], *std::min_element(chosen.begin(), chosen.end()));
    EXPECT_EQ(found.max[0], *std::max_element(chosen.begin(), chosen.end()));
    EXPECT_EQ(statistics_of(Array::of(values)).sum[0], std::accumulate(values.begin(), values.end(), 0.0L));
  }
}

TEST(Statistics, OnlyASelectedNanSpoilsTheExtremes) {
  const Array values = Array::of(std::vector{INFINITY, NAN, -INFINITY});
  const Array without = Array::of(std::vector{true, false, true});
  EXPECT_TRUE(std::isnan(statistics_of(values).max[0]));
  EXPECT_EQ(statistics_of(values, &without).max[0], INFINITY);
}

TEST(IdIndex, FindsTheFirstOfEachId) {
  std::mt19937 random(2);
  for (const uint32_t spread : {1U, 16U, 1U << 24U}) {
    Ints ids;
    for (int i = 0; i < 300; ++i) ids.push_back(int32_t(random() % 400 * spread - 100));
    const IdIndex index(Array::of(ids));
    for (uint32_t i = 0; i < 400; ++i) {
      const auto id = int32_t(i * spread - 100);
      const auto found = std::find(ids.begin(), ids.end(), id);
      EXPECT_EQ(index.find(id), found == ids.end() ? -1 : found - ids.begin());
    }
  }
  EXPECT_EQ(IdIndex(Array(Type::Int, 0)).find(0), -1);
}

}  // namespace
}  // namespace scree::test
