// Files with small flaws, and numbers that 32 bits cannot hold.
#include "tests/core/io/fixture.hpp"

namespace scree::test {
namespace {

using namespace std::string_literals;
using Flaws = Files;
using LongNumbers = Files;
using Ints = std::vector<int32_t>;

const std::vector<Vector> corners{{1, 2, 3}, {4, 5, 6}, {7, 8, 0}};
const std::string vertices = "vertex 1 2 3\nvertex 4 5 6\nvertex 7 8 0\n";

std::string ply(const std::string& elements, const std::string& rows) {
  return "ply\nformat ascii 1.0\nelement vertex 5\nproperty float x\nproperty float y\nproperty float z\n" +
         elements + "end_header\n0 0 0\n1 0 0\n0 1 0\n1 1 0\n0 2 0\n" + rows;
}

std::string cloud(const std::string& properties, const std::string& rows) {
  return fmt::format(
      "ply\nformat ascii 1.0\nelement vertex {}\nproperty double x\nproperty double y\nproperty double "
      "z\n{}end_header\n{}",
      std::ranges::count(rows, '\n'), properties, rows);
}

TEST_F(Flaws, StlReadsHoweverItsKeywordsAreSpelled) {
  for (const std::string& text :
       {"solid a\nfacet normal 0 0 1\nouter loop\n" + vertices + "end loop\nend facet\nend solid a\n",
        "SOLID\nFACET NORMAL\nOUTERLOOP\n" + vertices + "END_LOOP\nEND_FACET\nEND_SOLID\n",
        "solid\nfacet normal -1.#IND nan ?\n" + vertices + "endfacet\nendsolid\n",
        "# by hand\nsolid\nfacet\n; three\n" + vertices + "endsolid\n" + std::string(300, '\0'),
        "facet normal 0 0 1\nouter loop\n" + vertices + "endloop\nendfacet\n",
        "solid a facet normal 0 0 1 outer loop vertex 0.1D+01 2 3 vertex 4 5 6 vertex 7 8 0 endloop endfacet "
        "endsolid a"s}) {
    const Component mesh = parse("a.stl", text);
    EXPECT_EQ(attribute<Vector>(mesh, "position"), corners) << text;
    EXPECT_EQ(values_of<int32_t>(mesh, builtin::corner_count), Ints{3}) << text;
  }
  EXPECT_EQ(warnings, "");
}

TEST_F(Flaws, WhatStlLeavesOutIsSaid) {
  const std::string facet = "facet normal 0 0 1\nouter loop\n" + vertices + "endloop\nendfacet\n";
  const std::string binary = std::string(80, ' ') + bytes_of({1, 0, 0, 0}) +
                             bytes_of<float>({1, 2, 3, 4, 5, 6, 7, 8, 0}) + std::string(52, '\1');
  for (const auto& [text, said] :
       {std::pair("solid\n" + facet, "without 'endsolid'"),
        {"solid\nfacet\nvertex 9 9 9\nvertex 8 8 8\nendloop\n" + facet + "endsolid", "first on line 5"},
        {"solid\n" + facet + "endsolid\nThank you for using it\n", "line 10 is left out"},
        {binary, "more than the 1 triangles"}}) {
    EXPECT_EQ(attribute<Vector>(parse("a.stl", text), "position"), corners) << text;
    EXPECT_TRUE(mentions(std::exchange(warnings, ""), said));
  }
}

TEST_F(Flaws, PlyStripsBecomeTrianglesThatAllFaceOneWay) {
  const Component mesh =
      parse("a.ply", ply("element tristrips 2\nproperty list int int vertex_indices\nproperty int part\n",
                         "9 0 1 2 3 4 -1 1 3 2 7\n5 0 0 0 1 2 8\n"));
  EXPECT_EQ(values_of<int32_t>(mesh, builtin::corner_point),
            (Ints{0, 1, 2, 2, 1, 3, 2, 3, 4, 1, 3, 2, 0, 1, 2}));
  EXPECT_EQ(attribute<int32_t>(mesh, "part", Domain::Face), (Ints{7, 7, 7, 7, 8}));
  EXPECT_EQ(warnings, "");
}

TEST_F(Flaws, APlyFaceOfTwoCornersTakesOnlyItsOwnValuesWithIt) {
  const Component mesh =
      parse("a.ply",
            ply("element face 3\nproperty list uchar int vertex_indices\nproperty list uchar float texcoord\n"
                "property int part\n",
                "2 0 1 4 9 9 9 9 5\n3 0 1 2 6 0 0 1 0 0 1 6\n0 0 7\n"));
  EXPECT_EQ(attribute<int32_t>(mesh, "part", Domain::Face), Ints{6});
  EXPECT_EQ(attribute<Vector>(mesh, "uv")[1], (Vector{1, 0, 0}));
  EXPECT_TRUE(mentions(warnings, "2 in all, first number 1"));
}

TEST_F(Flaws, PlyForgivesOtherNamesCommentsAndAColorAfterAFace) {
  const Component mesh = parse(
      "a.ply", ply("element faces 1\nproperty list uchar int64 corners\n", "# faces\n3 0 1 2 255 0 0\n"));
  EXPECT_EQ(values_of<int32_t>(mesh, builtin::corner_point), (Ints{0, 1, 2}));
  EXPECT_TRUE(mentions(warnings, "first on line 16"));
}

TEST_F(Flaws, ACountAboveThePointsIsChecked) {
  const Component points = parse("a.xyz", "//X Y Z heat\n2\n1 2 3 9\n4 5 6 9\n1\n7 8 0 5\n");
  EXPECT_EQ(attribute<Vector>(points, "position"), corners);
  EXPECT_EQ(attribute<int32_t>(points, "heat"), (Ints{9, 9, 5}));
  EXPECT_EQ(warnings, "");
  parse("a.xyz", "3\n1 2 3\n4 5 6\n");
  EXPECT_TRUE(mentions(warnings, "announces 3 points, and has 2"));
}

TEST_F(Flaws, RowsOfNanAreKeptAndCounted) {
  const auto places = attribute<Vector>(
      parse("a.xyz", "1 2 3 9\nnan nan nan nan\n-1.#IND 1.#QNAN -nan(ind) 9\n1 inf 3 9\n"), "position");
  ASSERT_EQ(places.size(), 4U);
  EXPECT_TRUE(std::isnan(places[2].x) && std::isinf(places[3].y));
  EXPECT_TRUE(mentions(warnings, "3 of its 4 points"));
  EXPECT_EQ(parse("a.xyz", "1 2 3 9\nNaN NaN NaN\n").points().size(), 2U);
}

TEST_F(Flaws, ASpreadsheetsErrorIsACellAndNoComment) {
  for (const std::string error : {"#N/A", "#DIV/0!", "#NAME?", "#WERT!", "#¡REF!", "#Н/Д", "Err:502"}) {
    EXPECT_TRUE(mentions(refusal("a.csv", "x;y;z\n1;2;3\n" + error + ";2;3\n"), "line 3: the column 'x'"));
    EXPECT_TRUE(mentions(refusal("a.csv", fmt::format("x,y,z\n{0},{0},{0}\n1,2,3\n", error)), "line 2"));
    EXPECT_EQ(attribute<int32_t>(parse("a.csv", "heat,x,y,z\n4,1,2,3\n" + error + ",1,2,3\n"), "heat"),
              (Ints{4, 0}));
    EXPECT_TRUE(mentions(std::exchange(warnings, ""), "first on line 3"));
  }
  EXPECT_TRUE(mentions(refusal("a.xyz", "#N/A 2 3\n1 2 3\n"), "line 1"));
  EXPECT_EQ(parse("a.xyz", "#NOTE! in feet\n1 2 3\n# #N/A 2 3\n").points().size(), 1U);
}

TEST_F(LongNumbers, MapCoordinatesWarnUnlessTheyAreCentered) {
  const std::array<std::string, 3> places{"612000.01 4100000.02 7", "612000.03 4100000.11 7",
                                          "612000.07 4100000.05 8"};
  const auto lines = [&](const std::string& start) {
    return start + places[0] + '\n' + start + places[1] + '\n' + start + places[2] + '\n';
  };
  for (const auto& [name, text] :
       {std::pair("a.xyz", lines("")),
        {"a.ply", cloud("", lines(""))},
        {"b.ply",
         "ply\nformat binary_little_endian 1.0\nelement vertex 1\nproperty double x\n"
         "property double y\nproperty double z\nend_header\n" +
             bytes_of({612000.03, 4100000.11, 7.0})},
        {"a.stl", "solid\nfacet\n" + lines("vertex ") + "endsolid"}}) {
    parse(name, text, {.recenter = true});
    EXPECT_EQ(warnings, "") << name;
    parse(name, text);
    EXPECT_TRUE(
        mentions(std::exchange(warnings, ""), "`recenter: true` would keep: 4100000.11 becomes 4100000"));
  }
  parse("a.xyz", lines("") + "0 0 0\n", {.recenter = true});
  EXPECT_TRUE(mentions(warnings, "too far apart"));
}

TEST_F(LongNumbers, DegreesOfLatitudeAreTooFineForFloats) {
  parse("a.csv", "x,y,z\n8.5417001,47.3769011,0\n8.5417502,47.3769523,0\n");
  EXPECT_TRUE(mentions(warnings, "recenter"));
}

TEST_F(LongNumbers, OrdinaryDecimalsAndPrintedFloatsDoNotWarn) {
  std::string text = "x,y,z,heat,load,weight\n";
  for (int i = 1; i < 500; ++i) {
    text += fmt::format("{},{:.6f},{},{},{},{}\n", std::sin(i), 3e5F + float(i) / 3, 5e6F + float(i) / 7,
                        293 + std::cos(i), float(i) * 1.37e9F, 5.97219e24 / i);
  }
  parse("a.csv", text);
  EXPECT_EQ(warnings, "");
}

TEST_F(LongNumbers, LabelsNeverWrapAndTimesWarn) {
  const Component points = parse(
      "a.ply", cloud("property uint big\nproperty uint small\nproperty int64 wide\nproperty double when\n"
                     "property uint collision_mask\n",
                     "0 0 0 3000000001 2000000001 -5 410000.001 4294967295\n"));
  EXPECT_EQ(attribute<float>(points, "big")[0], 3e9F);
  EXPECT_EQ(attribute<int32_t>(points, "small")[0], 2000000001);
  EXPECT_EQ(attribute<int32_t>(points, "wide")[0], -5);
  EXPECT_EQ(attribute<int32_t>(points, "collision_mask")[0], -1);
  EXPECT_TRUE(mentions(warnings, "'big' is rounded to 32-bit floats: 3000000001 becomes 3000000000"));
  parse("a.csv", "x,y,z,when,huge\n0,0,0,410000.011,1e300\n");
  EXPECT_TRUE(mentions(warnings, "'when' is rounded"));
  EXPECT_TRUE(mentions(warnings, "1e+300 becomes inf"));
  EXPECT_EQ(
      attribute<std::string>(parse("a.ply", cloud("property uint name\n", "0 0 0 3000000001\n")), "name")[0],
      "3000000001");
}

}  // namespace
}  // namespace scree::test
