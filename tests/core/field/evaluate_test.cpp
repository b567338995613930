#include "core/field/build/checked.hpp"
#include "core/mesh/mesh.hpp"
#include "tests/core/field/samples.hpp"

namespace scree::test {
namespace {

using Floats = std::vector<float>;
using Ints = std::vector<int32_t>;
using Bools = std::vector<bool>;
using Texts = std::vector<std::string>;
using Vectors = std::vector<Vector>;

void set(Component& component, const std::vector<field::Assignment>& assignments,
         const BoolField& selection = true) {
  field::assign(component, Domain::Point, assignments, selection);
}

template <class T>
std::vector<T> stored(const Component& component, std::string_view name) {
  return values_of<T>(*component.points().find(name));
}

BoolField at(int32_t index) { return field::equal(field::index(), IntField(index)); }
uint64_t bytes_copied() { return Execution::current().counters.bytes_copied; }

TEST(Assign, WritesInPlaceUnlessTheArrayIsShared) {
  Component points(ComponentKind::Points, 2);
  const VectorField position = store(points, "position", Vectors{{1, 2, 3}, {4, 5, 6}});
  const Word* memory = points.points().find("position")->plane();
  const uint64_t before = bytes_copied(), version = points.version();
  set(points, {{"position", position * 2.0F}});
  EXPECT_EQ(points.points().find("position")->plane(), memory);
  EXPECT_NE(points.version(), version);
  EXPECT_EQ(bytes_copied(), before);

  const Component sibling = points;
  set(points, {{"position", -position}}, at(1));
  EXPECT_EQ(stored<Vector>(points, "position"), (Vectors{{2, 4, 6}, {-8, -10, -12}}));
  EXPECT_EQ(stored<Vector>(sibling, "position"), (Vectors{{2, 4, 6}, {8, 10, 12}}));
  EXPECT_EQ(bytes_copied(), before + 24);
}

TEST(Assign, AllValuesSeeTheOldAttributes) {
  for (const size_t size : {3, 70001}) {
    Component points(ComponentKind::Points, size);
    const VectorField p = store(points, "position", Vectors(size, {1, 2, 3}));
    const FloatField a = store(points, "a", Floats(size, 4)), b = store(points, "b", Floats(size, 5));
    set(points,
        {{"position", field::vec(field::component(p, 1), field::component(p, 2), field::component(p, 0))}});
    set(points, {{"a", b}, {"b", a}});
    set(points, {{"a", b}, {"b", a}}, at(0));
    set(points, {{"a", a + 1.0F}, {"old", a}, {"b", FloatField(0)}, {"b", a * b}});
    EXPECT_EQ(stored<Vector>(points, "position").back(), (Vector{2, 3, 1}));
    EXPECT_EQ(stored<float>(points, "a").front(), 5);
    EXPECT_EQ(stored<float>(points, "a").back(), 6);
    EXPECT_EQ(stored<float>(points, "old").back(), 5);
    EXPECT_EQ(stored<float>(points, "b").back(), 20);
  }
}

TEST(Assign, SharesAValueThatIsAnotherAttribute) {
  Component points(ComponentKind::Points, 1);
  set(points, {{"rest", store(points, "position", Vectors{{1, 2, 3}})}});
  EXPECT_EQ(points.points().find("rest")->plane(), points.points().find("position")->plane());
}

TEST(Assign, UnselectedElementsKeepTheirValueOrGetTheDefault) {
  Component points(ComponentKind::Physics, 2);
  store(points, "count", Ints{7, 8});
  store(points, "wide", Floats{0.5F, 1.5F});
  set(points,
      {{"mass", IntField(3)},
       {"id", IntField(9)},
       {"count", FloatField(0.5F)},
       {"wide", IntField(2)},
       {"motion", AnyField("static")},
       {"turn", RotationField(Rotation{1, 0, 0, 0})}},
      at(0));
  EXPECT_EQ(stored<float>(points, "mass"), (Floats{3, 1}));
  EXPECT_EQ(stored<int32_t>(points, "id"), (Ints{9, 1}));
  EXPECT_EQ(stored<float>(points, "count"), (Floats{0.5F, 8}));
  EXPECT_EQ(stored<float>(points, "wide"), (Floats{2, 1.5F}));
  EXPECT_EQ(stored<std::string>(points, "motion"), (Texts{"static", "dynamic"}));
  EXPECT_EQ(stored<Rotation>(points, "turn")[1], Rotation{});
  EXPECT_ERROR(set(points, {{"count", AnyField("a")}}, at(0)), "cannot become string");
  EXPECT_ERROR(set(points, {{"mass", VectorField()}}), "cannot hold");
}

TEST(Attribute, AMissingOrMistypedOneIsAnErrorUnlessThereAreNoElements) {
  Component points(ComponentKind::Points, 1);
  store(points, "heat", Floats{1});
  store(points, "group", Ints{4});
  EXPECT_EQ(values_of<float>(points, field::attribute("group", Type::Float)), Floats{4});
  EXPECT_ERROR(values_of<float>(points, field::attribute("haet", Type::Float)),
               "f@heat and i@group\ndid you mean");
  EXPECT_ERROR(values_of<int32_t>(points, field::attribute("heat", Type::Int)), "write it as f@heat");
  EXPECT_TRUE(values_of<float>(points, field::attribute("haet", Type::Float), Domain::Edge).empty());
}

TEST(Attribute, StringsCompareByTextAndComeOutInOrderOfAppearance) {
  constexpr size_t size = 50'001;
  Texts names(size), labels(size, "n7");
  for (size_t i = 0; i < size; ++i) names[i] = "n" + std::to_string(i % 9000);
  on_threads(4, [&] {
    Component points(ComponentKind::Points, size);
    const auto name = store(points, "name", names), label = store(points, "label", labels);
    const Array result = field::evaluate(points, Domain::Point,
                                         field::select(field::equal(name, label), AnyField("seven"), name));
    ASSERT_EQ(result.table().size(), 9001U);
    for (size_t i = 0; i < size; ++i) {
      ASSERT_EQ(result.text(i), i % 9000 == 7 ? "seven" : names[i]);
      ASSERT_EQ(result.plane()[i], i % 9000 + 1);
    }
  });
}

TEST(Checked, FailsOnlyWhereTheValueIsUsed) {
  for (const size_t size : {5, 70001}) {
    Component points(ComponentKind::Points, size);
    const FloatField x(widen(field::index(), Type::Float));
    const auto report = [](int32_t index) { fail("element {} is bad", index); };
    const FloatField risky =
        field::exp(FloatField(field::checked(x, at(1) || at(3), field::index(), report)));
    const BoolField safe = x > 3.0F;
    EXPECT_ERROR(values_of<float>(points, risky), "element 1 is bad");
    EXPECT_ERROR(values_of<float>(points, field::select(x > 1.0F, risky, x)), "element 3 is bad");
    EXPECT_ERROR(values_of<float>(points, field::select(safe, risky, x) + risky), "element 1 is bad");
    EXPECT_ERROR(values_of<bool>(points, risky > 0.0F && safe), "element 1 is bad");
    EXPECT_EQ(values_of<float>(points, field::select(!safe, x, risky))[3], 3);
    EXPECT_TRUE(values_of<bool>(points, safe && risky > 1.0F)[4]);
    EXPECT_TRUE(values_of<bool>(points, !safe || risky > 1.0F)[1]);
    set(points, {{"mass", risky}}, at(0));
    EXPECT_EQ(stored<float>(points, "mass"), Floats(size, 1));
    EXPECT_ERROR(field::checked(FloatField(1), true, 7, report), "element 7 is bad");
  }
}

TEST(Substitute, ReplacesReadsAndFoldsWhatBecomesConstant) {
  const VectorField position = field::attribute<Vector>(builtin::position);
  const FloatField value = field::exp(field::length(position) - 5.0F);
  EXPECT_EQ(FloatField(field::substitute(value, "position", VectorField(Vector{3, 4, 0}))).constant(), 1);
  EXPECT_EQ(field::substitute(value, "mass", FloatField(1)).planes[0].expression, value.planes[0].expression);
}

TEST(Domains, EdgesAndPointsSeeEachOthersMeans) {
  Component line(ComponentKind::Points, 4);
  line.edges() = Attributes(3);
  store(line, "point1", Ints{0, 1, 2}, Domain::Edge);
  store(line, "point2", Ints{1, 2, -1}, Domain::Edge);
  store(line, "id", Ints{10, 20, 30, 40});
  const FloatField x = store(line, "x", Floats{0, 2, 6, 9});
  const FloatField span = store(line, "span", Floats{2, 4, 8}, Domain::Edge);
  const BoolField lit = store(line, "lit", Bools{false, true, true, true});
  const BoolField taut = store(line, "taut", Bools{true, false, false}, Domain::Edge);
  const auto name = store(line, "name", Texts{"a", "b", "c", "d"});
  store(line, "n", Ints{1, 2, 4, 0});

  EXPECT_EQ(values_of<float>(line, x, Domain::Edge), (Floats{1, 4, 6}));
  EXPECT_EQ(values_of<float>(line, field::attribute("n", Type::Float), Domain::Edge), (Floats{1.5F, 3, 4}));
  EXPECT_EQ(values_of<float>(line, span), (Floats{2, 3, 6, 0}));
  EXPECT_EQ(values_of<bool>(line, lit, Domain::Edge), (Bools{false, true, true}));
  EXPECT_EQ(values_of<bool>(line, taut), (Bools{true, true, false, false}));
  EXPECT_EQ(values_of<int32_t>(line, field::attribute<int32_t>(builtin::id), Domain::Edge), (Ints{0, 1, 2}));
  EXPECT_EQ(values_of<float>(line, field::at_end(builtin::point2, x * x + span), Domain::Edge),
            (Floats{7, 42, 0}));
  EXPECT_EQ(values_of<std::string>(line, field::at_end(builtin::point2, name), Domain::Edge),
            (Texts{"b", "c", ""}));
  EXPECT_ERROR(values_of<float>(line, field::at_end(builtin::point1, x)), "domain: edge");
}

/// A unit square in the plane z = 0, and a triangle that stands on its side from point 1 to point 2.
Component folded_mesh() {
  return make_mesh(Array::of(Vectors{{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {1, 0, -2}}),
                   Array::of(Ints{4, 3}), Array::of(Ints{0, 1, 2, 3, 2, 1, 4}));
}

TEST(Domains, FacesAndCornersSeeTheMeansOfWhatTheyTouch) {
  Component mesh = folded_mesh();
  const FloatField p = store(mesh, "p", Floats{1, 2, 4, 5, 6});
  const FloatField f = store(mesh, "f", Floats{10, 20}, Domain::Face);
  const FloatField c = store(mesh, "c", Floats{0, 1, 2, 3, 4, 5, 6}, Domain::Corner);
  // The edges are 01, 03, 12, 14, 23 and 24.
  const FloatField e = store(mesh, "e", Floats{0, 2, 4, 6, 10, 8}, Domain::Edge);
  EXPECT_EQ(values_of<float>(mesh, p, Domain::Face), (Floats{3, 4}));
  EXPECT_EQ(values_of<float>(mesh, p, Domain::Corner), (Floats{1, 2, 4, 5, 4, 2, 6}));
  EXPECT_EQ(values_of<float>(mesh, f), (Floats{10, 15, 15, 10, 20}));
  EXPECT_EQ(values_of<float>(mesh, f, Domain::Edge), (Floats{10, 10, 15, 20, 10, 20}));
  EXPECT_EQ(values_of<float>(mesh, c), (Floats{0, 3, 3, 3, 6}));
  EXPECT_EQ(values_of<float>(mesh, c, Domain::Face), (Floats{1.5F, 5}));
  EXPECT_EQ(values_of<float>(mesh, c, Domain::Edge), (Floats{0.5F, 1.5F, 3, 5.5F, 2.5F, 5}));
  EXPECT_EQ(values_of<float>(mesh, e, Domain::Face), (Floats{4, 6}));
  EXPECT_EQ(values_of<float>(mesh, e, Domain::Corner), (Floats{1, 2, 7, 6, 6, 5, 7}));
}

TEST(Domains, AMeshWithoutNormalsReadsThoseOfItsSurface) {
  const Component mesh = folded_mesh();
  const VectorField normal = field::attribute<Vector>(builtin::normal);
  EXPECT_EQ(values_of<Vector>(mesh, normal, Domain::Face), (Vectors{{0, 0, 1}, {1, 0, 0}}));
  const Vectors on_points = values_of<Vector>(mesh, normal);
  EXPECT_EQ(on_points[0], (Vector{0, 0, 1}));
  EXPECT_LT(length(on_points[1] - normalize(Vector{1, 0, 1})), 1e-6);
}

}  // namespace
}  // namespace scree::test
