// Each modeling node on shapes whose answers are known.
#include <tinyexr.h>

#include <filesystem>
#include <numbers>
#include <set>

#include "core/base/files.hpp"
#include "core/geometry/material.hpp"
#include "core/io/texels.hpp"
#include "tests/nodes/geometry/graphs.hpp"

namespace scree::test {
namespace {

using std::numbers::pi;

const std::string shapes = R"(box: {type: box_mesh}
  sheet: {type: grid_mesh, size: 4, columns: 4, rows: 4}
  ring: {type: torus_mesh, radius: 2, tube_radius: 1, segments: 8, rings: 4}
  )";

Result run_with(const std::string& output, const std::string& nodes = "") {
  return run(graph_of(output, shapes + nodes));
}
Component made(const std::string& output, const std::string& nodes = "") {
  return run_with(output, nodes).component("out");
}
std::string error_in(const std::string& output) {
  return failure(graph_of(output, shapes), {.run = {.max_memory = 1U << 28U}});
}
std::string warning_in(const std::string& output) {
  const Texts warnings = run_with(output).warnings;
  return warnings.empty() ? "" : warnings[0];
}

template <class T>
T measured(const std::string& what, const std::string& geometry, const std::string& nodes = "") {
  return run_with("$size." + what, "size: {type: measure_mesh, geometry: " + geometry + "}\n  " + nodes)
      .get<T>("out");
}

/// `sockets` are those of `statistic`, on the measured geometry.
template <class T>
T statistic(const std::string& what, const std::string& geometry, const std::string& sockets,
            const std::string& nodes = "") {
  return run_with("$all." + what, "all: {type: statistic, geometry: {type: measure_mesh, geometry: " +
                                      geometry + "}, " + sockets + "}\n  " + nodes)
      .get<T>("out");
}

TEST(Primitives, AreClosedAndHaveTheVolumesOfTheirFormulas) {
  const double octagon = 2 * std::sqrt(2.0), edge = 1 / std::sin(2 * pi / 5);
  const std::pair<const char*, double> cases[] = {
      {"{type: cone_mesh, radius: 1, height: 3, segments: 8}", octagon},
      {"{type: cone_mesh, radius: 0, top_radius: 1, height: 3, segments: 8}", octagon},
      {"{type: cone_mesh, radius: 2, top_radius: 1, height: 3, segments: 8}", 7 * octagon},
      {"{type: ico_sphere_mesh, radius: 1, levels: 0}", 5 * (3 + std::sqrt(5.0)) / 12 * edge * edge * edge},
      {"$ring", 8 * octagon}};
  for (const auto& [shape, volume] : cases) {
    EXPECT_NEAR(measured<float>("volume", shape), volume, 1e-4) << shape;
    EXPECT_TRUE(measured<bool>("closed", shape)) << shape;
  }
  EXPECT_NEAR(measured<float>("volume", "{type: ico_sphere_mesh, radius: 1, levels: 4}"), 4 * pi / 3, 0.01);
  EXPECT_TRUE(mentions(error_in("{type: ico_sphere_mesh, levels: 20}"), "set `levels` to"));
}

TEST(MeasureMesh, TellsAreasAnglesBordersAndIslands) {
  EXPECT_EQ(measured<float>("area", "$sheet"), 16);
  EXPECT_FALSE(measured<bool>("closed", "$sheet"));
  EXPECT_EQ(measured<int32_t>("islands", "{type: join_geometry, geometry: [$box, $ring, $sheet]}"), 3);
  EXPECT_EQ(statistic<int32_t>("count", "$sheet", "domain: edge, selection: b@boundary"), 16);
  EXPECT_EQ(statistic<float>("sum", "$box", "domain: edge, value: f@angle"), 12 * 90);
  EXPECT_EQ(statistic<float>("sum", "{type: flip_faces, geometry: $box}", "domain: edge, value: f@angle"),
            -12 * 90);
  EXPECT_EQ(measured<float>("volume", "empty"), 0);
  EXPECT_TRUE(mentions(error_in("{type: measure_mesh, geometry: $row}"), "add_faces"));
}

TEST(Modeling, GivesNothingForNothing) {
  for (const char* node :
       {"measure_mesh", "add_faces, corners: [0, 1, 2]", "extrude", "inset", "subdivide, levels: 99",
        "simplify", "cut_mesh", "merge_by_distance", "split_pieces", "triangulate", "flip_faces",
        "fill_holes", "convex_hull", "blur_attribute, values: {f@heat: 1}", "set_material"}) {
    const Result result = run_with(fmt::format("{{geometry: empty, type: {}}}", node));
    EXPECT_EQ(result.component("out").points().size(), 0) << node;
    EXPECT_EQ(result.warnings, Texts()) << node;
  }
  EXPECT_EQ(made("{type: points_in_mesh, mesh: empty, spacing: 1}").points().size(), 0);
}

TEST(AddFaces, MakesAMeshOfPoints) {
  const std::string start =
      "{type: add_faces, geometry: {type: grid_points, counts: [3, 2, 1]}, corners: [index, index + 1, index "
      "+ 4, index + 3]";
  EXPECT_EQ(measured<float>("area", start + ", selection: index < 2}"), 2);
  EXPECT_EQ(made(start + ", selection: index < 2}").edges().size(), 7);
  EXPECT_TRUE(mentions(error_in(start + "}"), "point 2 gives the corner 6"));
}

TEST(Extrude, MovesEachFaceByTheDistance) {
  EXPECT_NEAR(measured<float>("volume", "{type: extrude, geometry: $box, distance: 0.5}"), 8, 1e-4);
  EXPECT_NEAR(measured<float>("volume", "{type: extrude, geometry: $box, individual: true}"), 7, 1e-5);
  EXPECT_NEAR(
      measured<float>("volume",
                      "{type: extrude, geometry: $box, selection: position.z > 0.4, offset: [5, 0, 2]}"),
      3, 1e-5);
}

TEST(Extrude, GivesSelectionsThatFollowTheirFaces) {
  const std::string nodes = R"(rim: {type: inset, geometry: $sheet, distance: 0.5}
  up: {type: extrude, geometry: $rim, selection: $rim.inner, distance: 2}
  other: {type: extrude, geometry: {type: inset, geometry: $box, individual: true}}
  later: {type: triangulate, geometry: {type: join_geometry, geometry: [$other, $up]}})";
  for (const auto& [selection, area] : {std::pair("$up.top", 9), {"$up.side", 24}, {"$rim.rim", 7}})
    EXPECT_NEAR(statistic<float>("sum", "$later",
                                 fmt::format("domain: face, value: f@area, selection: {}", selection), nodes),
                area, 1e-4);
  EXPECT_TRUE(
      mentions(failure(graph_of("{type: flip_faces, geometry: $box, selection: $up.top}", shapes + nodes)),
               "does not belong"));
}

TEST(Extrude, InALoopKeepsOnlyTheLastSelections) {
  const std::string nodes = R"(first: {type: extrude, geometry: $box, selection: normal.z > 0.5}
  tower:
    type: repeat
    iterations: 40
    state: {mesh: $first}
    next: {mesh: {type: extrude, geometry: $mesh, selection: normal.z > 0.5}})";
  EXPECT_NEAR(measured<float>("volume", "$tower.mesh", nodes), 42, 1e-4);
  const Attributes faces = made("$tower.mesh", nodes)[Domain::Face];
  EXPECT_LT(faces.end() - faces.begin(), 50);
  EXPECT_TRUE(mentions(
      failure(graph_of("{type: flip_faces, geometry: $tower.mesh, selection: $first.top}", shapes + nodes)),
      "set_attributes"));
}

TEST(Extrude, GivesSelectionsThatPointsCanRead) {
  EXPECT_EQ(statistic<Vector>("sum", "$up", "selection: $up.top, value: position",
                              "up: {type: extrude, geometry: $box, selection: normal.z > 0.5}"),
            (Vector{0, 0, 6}));
}

TEST(Extrude, GivesTheWallItsOwnNormals) {
  const std::string wall = "up: {type: extrude, geometry: {type: smooth_normals, geometry: $sheet}}";
  EXPECT_EQ(statistic<float>("max", "$up", "domain: corner, value: 'distance(normal, v@face_normal)'", wall),
            0);
}

TEST(Modeling, LeavesATextureWhereItWas) {
  for (const char* node :
       {"inset, individual: true", "subdivide, levels: 2, smooth: false", "triangulate",
        "simplify, ratio: 0.7", "cut_mesh, normal: [1, 2, 0], caps: false", "convex_hull", "flip_faces"}) {
    EXPECT_LT(statistic<float>("max", fmt::format("{{geometry: $sheet, type: {}}}", node),
                               "domain: corner, value: 'distance(v@uv, position / 4 + vec(0.5, 0.5, 0))'"),
              1e-6)
        << node;
  }
}

TEST(Inset, WarnsWhereThereIsNoBorder) {
  EXPECT_TRUE(mentions(warning_in("{type: inset, geometry: $box}"), "no border"));
}

TEST(MergeByDistance, ClosesWhatWasTakenApart) {
  const std::string apart =
      "{type: realize_instances, geometry: {type: split_pieces, geometry: $ring, by: index}}";
  EXPECT_EQ(measured<int32_t>("islands", apart), 32);
  const std::string whole = "{type: merge_by_distance, geometry: " + apart + "}";
  EXPECT_TRUE(measured<bool>("closed", whole));
  EXPECT_EQ(made(whole).edges().size(), 64);
  EXPECT_EQ(
      made("{type: merge_by_distance, geometry: {type: join_geometry, geometry: [$box, $box]}}")[Domain::Face]
          .size(),
      6);
}

TEST(SplitPieces, PutsEachPivotInItsPiece) {
  const Result pieces = run_with(
      "{type: split_pieces, geometry: {type: realize_instances, geometry: {type: instance_on_points, points: "
      "$row, instances: $box}}}");
  EXPECT_EQ(pieces.attribute<Vector>("out", "position"), attribute_of<Vector>("$row", "position"));
  EXPECT_EQ(pieces.attribute<std::string>("out", "name"), (Texts{"piece0", "piece1", "piece2", "piece3"}));
}

TEST(CutMesh, LeavesTheHoleInACap) {
  for (const char* height : {"0", "0.5"}) {
    const std::string nodes =
        fmt::format("cut: {{type: cut_mesh, geometry: $ring, position: [0, 0, {}]}}", height);
    const double width = 1 - std::stod(height);
    for (const auto& [half, way] : {std::pair("$cut.below", 1), {"$cut.above", -1}}) {
      EXPECT_NEAR(
          statistic<float>("sum", half, "domain: face, selection: $cut.cap, value: f@area * v@face_normal.z",
                           nodes),
          way * 16 * std::sqrt(2.0) * width, 1e-4);
    }
  }
}

TEST(CutMesh, ThatOnlyTouchesLeavesTheMeshWhole) {
  for (const char* normal : {"[0, 0, 1]", "[0, 1, 1]", "[1, 1, 1]"}) {
    const std::string nodes =
        fmt::format("cut: {{type: cut_mesh, geometry: $box, position: 0.5, normal: {}}}", normal);
    EXPECT_EQ(made("$cut.below", nodes)[Domain::Face].size(), 6);
    EXPECT_EQ(made("$cut.above", nodes).points().size(), 0);
  }
}

TEST(CutMesh, WarnsOfAnOpenOutline) {
  EXPECT_TRUE(mentions(warning_in("{type: cut_mesh, geometry: $sheet, normal: [1, 1, 0]}"), "no cap"));
  EXPECT_EQ(measured<float>("area", "{type: cut_mesh, geometry: $sheet, normal: [1, 1, 0]}"), 8);
  EXPECT_TRUE(mentions(error_in("{type: cut_mesh, geometry: $box, normal: 0}"), "normal is zero"));
}

TEST(FillHoles, ClosesThoseThatAreSmallEnough) {
  const std::string tube =
      "{type: delete, geometry: {type: cylinder_mesh, radius: 1, segments: 4}, domain: face, selection: "
      "index > 3}";
  EXPECT_NEAR(measured<float>("volume", "{type: fill_holes, geometry: " + tube + "}"),
              measured<float>("volume", "{type: cylinder_mesh, radius: 1, segments: 4}"), 1e-5);
  const std::string torn =
      "{type: delete, geometry: $sheet, domain: face, selection: index == 5 or index == 10}";
  const Component mended = made("{type: fill_holes, max_edges: 4, geometry: " + torn + "}");
  EXPECT_EQ(mended[Domain::Face].size(), 16);
  EXPECT_EQ(mended.edges().size(), 40);
}

TEST(OrientFaces, TurnsAClosedMeshOutwardsAndAnOpenOneTheWayOfMost) {
  const auto mended = [](const std::string& mesh, const std::string& flipped) {
    return "{type: orient_faces, geometry: {type: flip_faces, geometry: " + mesh + ", selection: " + flipped +
           "}}";
  };
  for (const char* flipped : {"false", "true", "index % 3 == 0", "index % 3 != 0"}) {
    EXPECT_TRUE(measured<bool>("closed", mended("$ring", flipped))) << flipped;
    EXPECT_NEAR(measured<float>("volume", mended("$ring", flipped)), 16 * std::sqrt(2.0), 1e-4) << flipped;
  }
  const std::string upwards = "domain: face, value: v@face_normal.z";
  EXPECT_EQ(statistic<float>("sum", mended("$sheet", "index % 3 == 0"), upwards), 16);
  EXPECT_EQ(statistic<float>("sum", mended("$sheet", "index % 3 != 0"), upwards), -16);
}

TEST(ConvexHull, OfALatticeIsABoxAQuadOrAnEdge) {
  const std::pair<const char*, std::array<size_t, 3>> cases[] = {{"[3, 4, 5]", {8, 12, 6}},
                                                                 {"[3, 1, 5]", {4, 4, 2}},
                                                                 {"[1, 4, 1]", {2, 1, 0}},
                                                                 {"[1, 1, 1]", {1, 0, 0}}};
  for (const auto& [counts, expected] : cases) {
    const Component hull =
        made(fmt::format("{{type: convex_hull, geometry: {{type: grid_points, counts: {}}}}}", counts));
    EXPECT_EQ((std::array{hull.points().size(), hull.edges().size(), hull[Domain::Face].size()}), expected);
  }
  EXPECT_NEAR(
      measured<float>("volume", "{type: convex_hull, geometry: {type: grid_points, counts: [3, 4, 5]}}"), 24,
      1e-5);
}

TEST(Subdivide, MovesACubesCornerByTheRulesOfCatmullAndClark) {
  const auto corner = [](const std::string& sockets) {
    return std::abs(
        values_of<Vector>(made("{type: subdivide, geometry: $box" + sockets + "}"), builtin::position)[0].x);
  };
  EXPECT_NEAR(corner(""), 0.5 * 5 / 9, 1e-6);
  EXPECT_NEAR(corner(", crease: 0.2"), 0.4 * 0.5 + 0.6 * 0.5 * 5 / 9, 1e-6);
  EXPECT_EQ(corner(", crease: 1, levels: 3"), 0.5F);
  EXPECT_NEAR(measured<float>("area", "{type: subdivide, geometry: $sheet, levels: 2, keep_corners: true}"),
              16, 1e-5);
  EXPECT_TRUE(mentions(error_in("{type: subdivide, geometry: $box, levels: 30}"), "set `levels` to"));
}

TEST(Subdivide, KeepsAnInfiniteValue) {
  const std::string nodes = "far: {type: set_attributes, geometry: $sheet, values: {f@reach: .inf}}";
  EXPECT_EQ(values_of<float>(*made("{type: subdivide, geometry: $far}", nodes).points().find("reach")),
            Floats(81, INFINITY));
}

TEST(Simplify, KeepsTheShapeTheBorderAndTheMaterials) {
  const std::string ball = "{type: ico_sphere_mesh, radius: 1, levels: 4}",
                    light = "{type: simplify, ratio: 0.25, geometry: " + ball + "}";
  EXPECT_NEAR(made(light)[Domain::Face].size(), 1280, 20);
  EXPECT_NEAR(measured<float>("volume", light), 4 * pi / 3, 0.08);
  EXPECT_EQ(made("{type: simplify, ratio: 0, max_error: 1e-5, geometry: " + ball + "}")[Domain::Face].size(),
            5120);

  const std::string nodes =
      "painted: {type: set_material, geometry: {type: grid_mesh, columns: 16, rows: 16}, selection: "
      "position.x > 0}";
  const std::string flat = "{type: simplify, geometry: $painted, ratio: 0.2}";
  EXPECT_EQ(statistic<int32_t>("count", flat, "domain: edge, selection: b@boundary", nodes), 64);
  const Component mesh = made(flat, nodes);
  const Vectors points = values_of<Vector>(mesh, builtin::position);
  for (const Triangle& triangle : triangulate(mesh)) {
    const float way = read(mesh[Domain::Face], builtin::material).object(triangle.face) != nullptr ? 1 : -1;
    for (const int32_t point : triangle.points) EXPECT_GE(points[point].x * way, 0);
  }
}

TEST(Simplify, StopsBeforeSeamsCostItTheShape) {
  const std::string light = "{type: simplify, geometry: {type: sphere_mesh, radius: 1}, ratio: 0.1}";
  EXPECT_GT(measured<float>("volume", light), 0.75 * 4 * pi / 3);
  EXPECT_TRUE(mentions(warning_in(light), "seams hold them"));
}

TEST(FillHoles, WarnsOfAMeshThatIsSplitAtItsSeams) {
  const std::string loose =
      "{type: realize_instances, geometry: {type: split_pieces, geometry: $box, by: index}}";
  EXPECT_TRUE(mentions(warning_in("{type: fill_holes, geometry: " + loose + "}"), "are seams"));
}

TEST(BlurAttribute, SpreadsASpikeAsTheBinomialDoes) {
  const std::string start =
      "{type: blur_attribute, values: {f@heat: 16 * (index == 3)}, geometry: {type: add_edges, geometry: "
      "{type: points, count: 7}, "
      "to: index + 1, selection: index < 6}, ";
  EXPECT_EQ(attribute_of<float>(start + "iterations: 2}", "heat"), (Floats{0, 1, 4, 6, 4, 1, 0}));
  EXPECT_EQ(attribute_of<float>(start + "weight: 1, selection: index != 3}", "heat"),
            (Floats{0, 0, 8, 16, 8, 0, 0}));
  EXPECT_EQ(attribute_of<float>("{type: blur_attribute, geometry: {type: grid_mesh, columns: 3}, domain: "
                                "face, values: {f@heat: 4 * index}}",
                                "heat", Domain::Face),
            (Floats{2, 4, 6}));
  EXPECT_TRUE(
      mentions(error_in("{type: blur_attribute, geometry: $box, values: {i@n: 1}}"), "cannot be blurred"));
}

TEST(PointsInMesh, StartsHalfASpacingInside) {
  EXPECT_EQ(run_with("{type: points_in_mesh, mesh: {type: box_mesh, size: [2, 2, 1]}, spacing: 1}")
                .attribute<Vector>("out", "position"),
            (Vectors{{-0.5F, -0.5F, 0}, {0.5F, -0.5F, 0}, {-0.5F, 0.5F, 0}, {0.5F, 0.5F, 0}}));
  const std::string overlapping =
      "{type: join_geometry, geometry: [$box, {type: transform_geometry, geometry: $box, translation: [0.5, "
      "0, 0]}]}";
  EXPECT_EQ(made("{type: points_in_mesh, spacing: 0.25, mesh: " + overlapping + "}").points().size(), 96);
  EXPECT_TRUE(mentions(error_in("{type: points_in_mesh, mesh: $sheet, spacing: 1}"), "fill_holes"));
  EXPECT_TRUE(mentions(error_in("{type: points_in_mesh, mesh: $box, spacing: 0.001}"), "raise `spacing`"));
}

TEST(NearestSurface, IsNotInsideRoundTheSharpTipOfAnOpenMesh) {
  const std::string nodes = R"(cone: {type: cone_mesh, radius: 0.2, segments: 3}
  spike: {type: delete, geometry: $cone, domain: face, selection: index == 3}
  near: {type: nearest_surface, mesh: $spike}
  probes: {type: points, count: 500, position: 'random_vector(vec(-1, -1, -0.5), vec(1, 1, 3))'}
  wrong: {type: statistic, geometry: $probes, selection: '$near.inside and length(position * vec(1, 1, 0)) > 0.2'}
  core: {type: nearest_surface, mesh: $spike, origin: 0})";
  EXPECT_EQ(value_of<int32_t>("$wrong.count", nodes), 0);
  EXPECT_TRUE(value_of<bool>("$core.inside", nodes));
}

TEST(SetMaterial, GivesEqualMaterialsOneObject) {
  const Component mesh = made(
      "{type: set_material, selection: index == 0, metallic: 1, geometry: {type: set_material, geometry: "
      "$box, selection: index == 1, metallic: 1}}");
  const Array materials = read(mesh[Domain::Face], builtin::material);
  EXPECT_EQ(materials.object<Material>(0)->metallic, 1);
  EXPECT_EQ(materials.object(0), materials.object(1));
  EXPECT_EQ(materials.object(2), nullptr);
  EXPECT_TRUE(mentions(error_in("{type: set_material, geometry: $box, roughness: 2}"), "from 0 to 1"));
  EXPECT_TRUE(
      mentions(error_in("{type: set_material, geometry: $box, texture: README.md}"), "not a PNG or a JPEG"));
}

Result sampled(const std::string& bytes, const std::string& sockets) {
  return run("nodes: {it: {type: sample_image, path: image, " + sockets +
                 "}}\noutputs: {value: $it.value, color: $it.color, alpha: $it.alpha}",
             {.run = {.resolver = [&](const std::string&) { return bytes; }}});
}

TEST(SampleImage, BlendsAndWrapsAPng) {
  const std::string png = io::draw_image("", 2, 2, 4, [](Vector uv) {
                            const float gray = uv.x < 0.5F ? 0.2F : 1;
                            return io::Texel{gray, gray, gray, uv.y < 0.5F ? 0.4F : 1};
                          })->bytes;
  EXPECT_FLOAT_EQ(sampled(png, "uv: 0").get<float>("value"), 0.2F);
  EXPECT_FLOAT_EQ(sampled(png, "uv: 0").get<float>("alpha"), 0.4F);
  EXPECT_NEAR(sampled(png, "uv: 0").get<Color>("color").g, std::pow(0.255 / 1.055, 2.4), 1e-6);
  EXPECT_FLOAT_EQ(sampled(png, "uv: 0.375").get<float>("value"), 0.4F);
  EXPECT_FLOAT_EQ(sampled(png, "uv: 0.375, filter: nearest").get<float>("value"), 0.2F);
  EXPECT_FLOAT_EQ(sampled(png, "uv: 0, wrap: repeat").get<float>("value"), 0.6F);
  EXPECT_FLOAT_EQ(sampled(png, "uv: 1.75, wrap: mirror").get<float>("value"), 0.2F);
  EXPECT_THROW(sampled(png.substr(0, 40), "uv: 0"), std::exception);
}

TEST(SampleImage, KeepsTheHeightsOfAnExr) {
  const std::string path = testing::TempDir() + "/scree_heights.exr";
  Floats heights(size_t{32} * 32, 8848.86F);
  heights.back() = -430.5F;
  ASSERT_EQ(SaveEXR(heights.data(), 32, 32, 1, 0, path.c_str(), nullptr), TINYEXR_SUCCESS);
  const std::string exr(read_file(path).view());
  std::filesystem::remove(path);
  EXPECT_EQ(sampled(exr, "uv: 0.3").get<float>("value"), 8848.86F);
  EXPECT_EQ(sampled(exr, "uv: [1, 0, 0]").get<float>("value"), -430.5F);
  EXPECT_EQ(sampled(exr, "uv: 0").get<float>("alpha"), 1);
  for (size_t size = 0; size < exr.size(); size += 23)
    EXPECT_THROW(sampled(exr.substr(0, size), "uv: 0"), std::exception);
}

Floats along_line(const std::string& value) {
  return attribute_of<float>(
      "{type: set_attributes, geometry: {type: points, count: 2000, position: 'vec(3, 4, 12) * (index - "
      "1000) / 1300'}, values: {f@x: '" +
          value + "'}}",
      "x");
}

TEST(FractalNoise, AddsEverSmallerLayersToNoise) {
  EXPECT_EQ(along_line("fractal_noise(position, 1, 7)"), along_line("noise(position, 7)"));
  const Floats three = along_line("fractal_noise(position, 3)"), four = along_line("fractal_noise(position)"),
               mixed = along_line("fractal_noise(position, 3 + index % 2)");
  float largest = 0;
  for (size_t i = 0; i < four.size(); ++i) {
    largest = std::max(largest, std::abs(four[i] * 1.875F - three[i] * 1.75F));
    EXPECT_EQ(mixed[i], i % 2 == 0 ? three[i] : four[i]);
  }
  EXPECT_NEAR(largest, 0.11, 0.0151);
  EXPECT_EQ(value_of<float>("fractal_noise(vec(0))"), four[1000]);
}

TEST(CellNoise, IsConstantWhereTheDistanceIsThatToOnePlace) {
  const Floats cells = along_line("cell_noise(position, 2)"),
               distances = along_line("cell_distance(position, 2)");
  for (size_t i = 1; i + 1 < cells.size(); ++i) {
    EXPECT_LE(std::abs(distances[i] - distances[i - 1]), 0.01001F);
    if (cells[i - 1] != cells[i + 1]) continue;
    // The square of a distance has a second difference of twice the step's square.
    EXPECT_NEAR(std::pow(distances[i - 1], 2) - 2 * std::pow(distances[i], 2) + std::pow(distances[i + 1], 2),
                2e-4, 1e-5);
  }
  EXPECT_NEAR(std::set(cells.begin(), cells.end()).size(), 29, 8);
  EXPECT_NE(cells, along_line("cell_noise(position)"));
}

}  // namespace
}  // namespace scree::test
