// What holds for every modeling node, on seeded meshes that are fair, awkward and degenerate.
#include <map>
#include <set>

#include "core/base/parallel.hpp"
#include "core/geometry/material.hpp"
#include "core/mesh/plain_mesh.hpp"
#include "core/mesh/precise.hpp"
#include "core/mesh/primitives.hpp"
#include "tests/nodes/geometry/graphs.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {
namespace {

using Cell = std::array<int, 3>;

Component mesh_of(const Vectors& positions, const std::vector<Ints>& faces) {
  Ints counts, points;
  for (const Ints& face : faces) {
    counts.push_back(int32_t(face.size()));
    points.insert(points.end(), face.begin(), face.end());
  }
  return make_mesh(Array::of(positions), Array::of(counts), Array::of(points));
}

std::set<Cell> random_cells(Dice& dice, int size) {
  std::set<Cell> cells{{0, 0, 0}};
  const int fill = 4 + dice.below(5);
  for (int i = 0; i < size * size * size; ++i) {
    if (dice.below(10) < fill) cells.insert({i % size, i / size % size, i / size / size});
  }
  return cells;
}

/// The skin of unit cubes. It has holes and hollows, and edges and points at which it touches itself.
Component skin_of(const std::set<Cell>& cells) {
  std::map<Cell, int32_t> indices;
  Vectors positions;
  std::vector<Ints> faces;
  for (const Cell& cell : cells) {
    for (int way = 0; way < 6; ++way) {
      const int axis = way / 2, high = way % 2;
      Cell beyond = cell;
      beyond[axis] += 2 * high - 1;
      if (cells.contains(beyond)) continue;
      Ints& face = faces.emplace_back();
      for (const int step : {0, 1, 3, 2}) {
        Cell at = cell;
        at[axis] += high;
        at[(axis + 2 - high) % 3] += step % 2;
        at[(axis + 1 + high) % 3] += step / 2;
        if (indices.emplace(at, positions.size()).second)
          positions.push_back({float(at[0]), float(at[1]), float(at[2])});
        face.push_back(indices[at]);
      }
    }
  }
  return mesh_of(positions, faces);
}

/// Faces on random points of a small lattice, which cross, repeat and have no area. Closed, each has a cone
/// on it.
Component tangle(Dice& dice, bool closed) {
  Vectors positions(12);
  for (Vector& p : positions) p = {float(dice.below(4)), float(dice.below(4)), float(dice.below(4))};
  std::vector<Ints> faces;
  for (int count = 1 + dice.below(6); count > 0; --count) {
    Ints face(3 + dice.below(5));
    for (int32_t& point : face) point = dice.below(11);
    faces.push_back(face);
    for (size_t i = 0; closed && i < face.size(); ++i)
      faces.push_back({face[(i + 1) % face.size()], face[i], 11});
  }
  return mesh_of(positions, faces);
}

Component moved(Component mesh, FunctionRef<Vector(Vector)> move) {
  Vectors positions = values_of<Vector>(mesh, builtin::position);
  for (Vector& position : positions) position = move(position);
  mesh.points().set("position", Array::of(positions));
  return mesh;
}

/// Closed, and without crossing itself.
Component solid(Dice& dice, int kind) {
  const Rotation turn = dice.rotation();
  switch (kind % 5) {
    case 0: return skin_of(random_cells(dice, 3));
    case 1: return moved(skin_of(random_cells(dice, 3)), [&](Vector p) { return turn * p; });
    case 2: return moved(make_torus(1.5F, 0.6F, 8, 6), [&](Vector p) { return p + dice.vector(0.1F); });
    case 3: return moved(make_ico_sphere(2, 1), [&](Vector p) { return p * dice.between(0.5F, 1); });
    default: return make_cone(2, float(dice.below(2)), 2, 3 + dice.below(9));
  }
}

const ObjectPtr paint = std::make_shared<Material>();
float slope(Vector p) { return dot(p, {1, -2, 3}) + 4; }

/// With something linear on its points, and something constant on each other domain.
Component dressed(Component mesh) {
  Floats slopes;
  for (const Vector p : values_of<Vector>(mesh, builtin::position)) slopes.push_back(slope(p));
  mesh.points().set("slope", Array::of(slopes));
  mesh.edges().set("worn", Array::filled(mesh.edges().size(), 0.5F));
  mesh[Domain::Face].set(builtin::material.name,
                         Array::filled(Type::Material, mesh[Domain::Face].size(), paint));
  mesh[Domain::Corner].set(uv_attribute, Array::filled(mesh[Domain::Corner].size(), Vector{0.25F, 0.75F, 0}));
  return mesh;
}

Result run_on(const Component& mesh, const std::string& node, const std::string& outputs = "{out: $it}",
              int threads = 1) {
  return run("inputs: {mesh: {type: geometry}}\nnodes: {it: {geometry: $mesh, type: " + node +
                 "}}\noutputs: " + outputs,
             {.inputs = {{"mesh", Geometry(mesh)}}, .run = {.threads = threads}});
}

Component mesh_in(const Result& result, const std::string& output = "out") {
  const Component* mesh = result[output].geometry().find(ComponentKind::Mesh);
  return mesh != nullptr ? *mesh : Component(ComponentKind::Mesh);
}

/// For each pair of points, the sides from the first to the second.
std::map<std::pair<int32_t, int32_t>, int> sides_of(const Component& mesh) {
  std::map<std::pair<int32_t, int32_t>, int> sides;
  const Topology faces(mesh);
  faces.for_each_side([&](int32_t, int32_t corner, int32_t next) {
    ++sides[{faces.corner_points()[corner], faces.corner_points()[next]}];
  });
  return sides;
}

bool is_closed(const Component& mesh) {
  const auto sides = sides_of(mesh);
  return std::ranges::all_of(sides, [&](const auto& side) {
    const auto back = sides.find({side.first.second, side.first.first});
    return back != sides.end() && back->second == side.second;
  });
}

/// What is wrong with its structure, or with what `dressed` gave it.
std::string fault_in(const Component& mesh, bool is_linear) {
  const MeshView view(mesh);
  if (view.point_count == 0) return "";
  if (view.face_starts.back() != view.corner_count()) return "the corners do not add up";
  std::set<std::pair<int32_t, int32_t>> edges;
  for (int32_t edge = 0; edge < view.edge_count(); ++edge) {
    const std::pair<int32_t, int32_t> ends = std::minmax(view.first_ends[edge], view.second_ends[edge]);
    if (ends.first < 0 || ends.first == ends.second || ends.second >= view.point_count)
      return "an edge has bad ends";
    if (!edges.insert(ends).second) return "an edge repeats";
  }
  for (const auto& [ends, count] : sides_of(mesh)) {
    if (ends.first != ends.second && !edges.contains(std::minmax(ends.first, ends.second)))
      return "a side has no edge";
  }
  for (int32_t face = 0; face < view.face_count(); ++face) {
    if (view.points_of(face).size() < 3) return "a face is too short";
    if (read(mesh[Domain::Face], builtin::material).object(face) != paint.get()) return "a material is lost";
  }
  for (const Vector uv : values_of<Vector>(*mesh[Domain::Corner].find(uv_attribute))) {
    if (uv != Vector{0.25F, 0.75F, 0}) return "a texture coordinate is lost";
  }
  if (mesh.edges().find("worn") == nullptr) return "an attribute of the edges is lost";
  const Ints ids = values_of<int32_t>(mesh, builtin::id);
  if (std::set(ids.begin(), ids.end()).size() != ids.size()) return "an id repeats";
  for (int32_t point = 0; point < view.point_count; ++point) {
    if (!is_finite(view.positions[point])) return "a position is not finite";
    if (is_linear &&
        std::abs(mesh.points().find("slope")->plane<float>()[point] - slope(view.positions[point])) > 1e-4F)
      return "a linear attribute is bent";
  }
  return "";
}

TEST(Modeling, KeepsMeshesSoundAndClosedOnesClosed) {
  const std::pair<const char*, bool> nodes[] = {
      {"triangulate, selection: index % 3 > 0", true},
      {"flip_faces", true},
      {"fill_holes", true},
      // A point that is on no face has no texture coordinates to give.
      {"convex_hull, selection: v@uv.x > 0", true},
      {"merge_by_distance, distance: 1.1", true},
      {"extrude, selection: index % 3 > 0, distance: 0.1", false},
      {"extrude, selection: index % 2 > 0, individual: true", false},
      {"inset, selection: index % 3 > 0", false},
      {"subdivide, crease: index % 4 / 3", true},
      {"subdivide, levels: 2, smooth: false", true},
      {"simplify, ratio: 0.4", true},
      {"simplify, ratio: 0.1, keep_borders: false", true},
      {"cut_mesh, position: 1, normal: [1, 1, 0]", true},
  };
  for (int seed = 0; seed < 40; ++seed) {
    Dice dice(seed);
    const bool closed = seed % 4 != 3;
    const Component mesh = dressed(seed % 2 == 0 ? solid(dice, seed / 2) : tangle(dice, closed));
    for (const auto& [node, is_linear] : nodes) {
      SCOPED_TRACE(fmt::format("{} with seed {}", node, seed));
      const Component result = mesh_in(run_on(mesh, node));
      EXPECT_EQ(fault_in(result, is_linear), "");
      EXPECT_TRUE(!closed || is_closed(result));
    }
  }
}

TEST(Modeling, ThatKeepsTheShapeKeepsTheVolume) {
  for (int seed = 0; seed < 10; ++seed) {
    Dice dice(seed);
    const Component mesh = dressed(solid(dice, seed));
    const double volume = volume_of(mesh);
    EXPECT_NEAR(run_on(mesh, "measure_mesh", "{out: $it.volume}").get<float>("out"), volume, 1e-4);
    EXPECT_NEAR(volume_of(mesh_in(run_on(mesh, "triangulate"))), volume, 1e-4);
    if (seed % 5 == 2) continue;  // Its faces are not flat.
    EXPECT_NEAR(volume_of(mesh_in(run_on(mesh, "flip_faces"))), -volume, 1e-4);
    EXPECT_NEAR(volume_of(mesh_in(run_on(mesh, "subdivide, smooth: false"))), volume, 1e-4);
    const Component inset = mesh_in(run_on(mesh, "inset, distance: 0.02, individual: true"));
    EXPECT_NEAR(volume_of(inset), volume, 1e-4);
    EXPECT_EQ(fault_in(inset, true), "");
  }
}

/// Each face has a piece of texture to itself, so every edge is a seam.
Vector uv_at(Vector p, int32_t face) { return {slope(p) + float(face), p.x - p.z + float(face % 7), 0}; }

/// Each face and edge knows its index, counted from 1, and the faces take turns at three materials.
Component numbered(Component mesh) {
  const MeshView view(mesh);
  Vectors uvs;
  std::vector<Word> rows;
  for (int32_t face = 0; face < view.face_count(); ++face) {
    for (const int32_t point : view.points_of(face)) uvs.push_back(uv_at(view.positions[point], face));
    rows.push_back(face % 3);
  }
  mesh[Domain::Corner].set(uv_attribute, Array::of(uvs));
  mesh[Domain::Face].set(builtin::material.name,
                         array_of_rows(Type::Material, rows, {nullptr, paint, std::make_shared<Material>()}));
  for (const Domain domain : {Domain::Edge, Domain::Face})
    mesh[domain].set("number", Array::counting(mesh[domain].size(), 1));
  return mesh;
}

TEST(Modeling, GivesEachPartOfAFaceOrEdgeTheValuesOfTheWhole) {
  for (int seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const Component mesh = numbered(solid(dice, std::array{0, 1, 3, 4}[seed % 4]));
    const MeshView old(mesh);
    for (const char* node :
         {"triangulate", "flip_faces, selection: index % 2 == 0", "subdivide, levels: 2, smooth: false",
          "inset, distance: 0.02, individual: true", "merge_by_distance",
          "cut_mesh, position: 0.5, normal: [1, 2, 1], caps: false"}) {
      SCOPED_TRACE(fmt::format("{} with seed {}", node, seed));
      const Component result = mesh_in(run_on(mesh, node));
      const MeshView view(result);
      for (int32_t face = 0; face < view.face_count(); ++face) {
        const int32_t source = result[Domain::Face].find("number")->ints()[face] - 1;
        ASSERT_EQ(read(result[Domain::Face], builtin::material).object(face),
                  read(mesh[Domain::Face], builtin::material).object(source));
        view.for_each_side(face, [&](int32_t corner, int32_t) {
          const Vector uv = result[Domain::Corner].find(uv_attribute)->view<Vector>()[corner];
          EXPECT_LT(length(uv - uv_at(view.positions[view.corner_points[corner]], source)), 1e-4F);
        });
      }
      if (std::string_view(node).starts_with("inset") || std::string_view(node).starts_with("cut")) continue;
      const auto length_of = [](const MeshView& of, int32_t edge) {
        return length(of.positions[of.first_ends[edge]] - of.positions[of.second_ends[edge]]);
      };
      Floats lengths(old.edge_count() + 1);
      for (int32_t edge = 0; edge < view.edge_count(); ++edge)
        lengths[result.edges().find("number")->ints()[edge]] += length_of(view, edge);
      for (int32_t edge = 0; edge < old.edge_count(); ++edge)
        EXPECT_NEAR(lengths[edge + 1], length_of(old, edge), 1e-5);
    }
  }
}

TEST(Extrude, AddsAPrismForEachFace) {
  for (int seed = 0; seed < 8; ++seed) {
    Dice dice(seed);
    const Component mesh = solid(dice, std::array{0, 1, 3, 4}[seed % 4]);
    const MeshView view(mesh);
    double along_normals = 0, along_offset = 0;
    for (int32_t face = 0; face < view.face_count(); ++face) {
      const Precise area = precise_area(view.positions, view.points_of(face));
      along_normals += length(area) * (face % 3) / 4;
      along_offset += face % 5 < 3 ? dot(area, Precise(0.5, 0.25, 1)) : 0;
    }
    const auto gain = [&](const char* node) {
      return volume_of(mesh_in(run_on(mesh, node))) - volume_of(mesh);
    };
    EXPECT_NEAR(gain("extrude, individual: true, distance: index % 3 / 4"), along_normals, 1e-3);
    EXPECT_NEAR(gain("extrude, selection: index % 5 < 3, offset: [0.5, 0.25, 1]"), along_offset, 1e-3);
  }
}

TEST(Triangulate, ClosesOverALargeFaceThatCrossesItself) {
  Dice dice(1);
  Vectors points(3000);
  for (Vector& p : points) p = {float(dice.below(40)), float(dice.below(40)), 0};
  const Ints front = values_of<int32_t>(Array::counting(points.size()));
  const Component result =
      mesh_in(run_on(dressed(mesh_of(points, {front, Ints(front.rbegin(), front.rend())})), "triangulate"));
  EXPECT_EQ(result[Domain::Face].size(), 2 * 2998);
  EXPECT_EQ(fault_in(result, true), "");
  EXPECT_TRUE(is_closed(result));
}

TEST(Modeling, GivesTheSameBitsOnAnyNumberOfThreads) {
  static const auto allowed = allow_threads(4);
  const Component mesh = dressed(make_torus(2, 1, 200, 100));
  for (const char* node :
       {"extrude, selection: index % 7 > 0", "inset, individual: true", "subdivide", "triangulate",
        "merge_by_distance, distance: 0.05", "measure_mesh", "blur_attribute, values: {f@slope: f@slope}"}) {
    const Component one = mesh_in(run_on(mesh, node)), four = mesh_in(run_on(mesh, node, "{out: $it}", 4));
    for (const Domain domain : all_domains) {
      for (const auto& [name, array] : one[domain])
        EXPECT_TRUE(same_values(array, *four[domain].find(name))) << node << name;
    }
  }
}

struct Halves {
  std::array<Component, 2> meshes;
  /// Of each half's caps, by their triangles, so that any overlap adds to it.
  std::array<float, 2> cap_areas;
};

/// Cuts it, and checks what holds for any closed mesh.
Halves cut(const Component& mesh, Vector origin, Vector normal) {
  const auto area_in = [](const char* half) {
    return fmt::format(
        "{0}_area: {{type: statistic, geometry: {{type: measure_mesh, geometry: $it.{0}}}, domain: face, "
        "selection: $it.cap, value: f@area}}",
        half);
  };
  const Result result = run(
      fmt::format("inputs: {{mesh: {{type: geometry}}, at: {{type: vector}}, up: {{type: vector}}}}\n"
                  "nodes: {{it: {{type: cut_mesh, geometry: $mesh, position: $at, normal: $up}}, {}, {}}}\n"
                  "outputs: {{below: $it.below, above: $it.above, a: $below_area.sum, b: $above_area.sum}}",
                  area_in("below"), area_in("above")),
      {.inputs = {{"mesh", Geometry(mesh)}, {"at", origin}, {"up", normal}}, .run = {.threads = 1}});
  const Halves halves{{mesh_in(result, "below"), mesh_in(result, "above")},
                      {result.get<float>("a"), result.get<float>("b")}};
  EXPECT_EQ(result.warnings, Texts());
  for (int side = 0; side < 2; ++side) {
    EXPECT_EQ(fault_in(halves.meshes[side], true), "");
    EXPECT_TRUE(is_closed(halves.meshes[side]));
    for (const Vector p : values_of<Vector>(halves.meshes[side], builtin::position))
      EXPECT_GT(dot(p - origin, normalize(normal)) * float(2 * side - 1), -1e-5F);
  }
  return halves;
}

/// For a mesh that does not cross itself.
Halves cut_solid(const Component& mesh, Vector origin, Vector normal) {
  Halves halves = cut(mesh, origin, normal);
  EXPECT_NEAR(volume_of(halves.meshes[0]) + volume_of(halves.meshes[1]), volume_of(mesh), 2e-4);
  EXPECT_NEAR(halves.cap_areas[0], halves.cap_areas[1], 2e-4);
  for (const Component& half : halves.meshes) EXPECT_GT(volume_of(half), -1e-5);
  return halves;
}

Vector small_direction(Dice& dice) {
  const Vector direction{float(dice.below(3) - 1), float(dice.below(3) - 1), float(dice.below(3) - 1)};
  return direction == Vector{} ? Vector{0, 0, 1} : direction;
}

TEST(CutMesh, InTheFacesOfCubesGivesTheCubesOnEachSide) {
  for (int seed = 0; seed < 40; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const std::set<Cell> cells = random_cells(dice, 5);
    const int halves_high = dice.below(11), level = halves_high / 2;
    const bool is_between = halves_high % 2 == 0;
    double volume = 0, area = 0;
    for (const auto& [x, y, z] : cells) {
      volume += std::clamp(halves_high / 2.0 - z, 0.0, 1.0);
      area += z == level && (!is_between || cells.contains({x, y, z - 1})) ? 1 : 0;
    }
    const Rotation turn = seed % 2 == 0 ? Rotation{} : dice.rotation();
    const Halves halves = cut_solid(dressed(moved(skin_of(cells), [&](Vector p) { return turn * p; })),
                                    turn * Vector{0, 0, float(halves_high) / 2}, turn * Vector{0, 0, 1});
    EXPECT_NEAR(volume_of(halves.meshes[0]), volume, 1e-3);
    EXPECT_NEAR(halves.cap_areas[0], area, 1e-3);
  }
}

TEST(CutMesh, AgainAndAgainThroughPointsLosesNothing) {
  for (int seed = 0; seed < 60; ++seed) {
    Dice dice(seed);
    Component piece = dressed(solid(dice, seed));
    for (int pass = 0; pass < 5; ++pass) {
      SCOPED_TRACE(fmt::format("seed {}, cut {}", seed, pass));
      const Vectors points = values_of<Vector>(piece, builtin::position);
      const auto any_point = [&] { return points[dice.below(int32_t(points.size()))]; };
      const Vector origin = any_point(), ahead = any_point() - origin,
                   spanned = cross(ahead, any_point() - origin);
      const Halves halves = cut_solid(
          piece, origin, dice.below(2) == 0 && length(spanned) > 0.01F ? spanned : small_direction(dice));
      piece = halves.meshes[volume_of(halves.meshes[0]) > volume_of(halves.meshes[1]) ? 0 : 1];
    }
  }
}

TEST(CutMesh, ClosesBothHalvesOfAnyTangle) {
  for (int seed = 0; seed < 150; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Component mesh = dressed(tangle(dice, true));
    cut(mesh, {1, 2, 1 + float(dice.below(3)) / 2}, small_direction(dice));
  }
}

TEST(CutMesh, PartsWhatOnlyTouchesInThePlane) {
  const Component corner = dressed(skin_of({{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}));
  const Halves halves = cut_solid(corner, {1, 1, 0}, {1, 1, 0});
  EXPECT_NEAR(volume_of(halves.meshes[1]), 1, 1e-5);
  for (int side = 0; side < 2; ++side) {
    EXPECT_EQ(run_on(halves.meshes[side], "measure_mesh", "{out: $it.islands}").get<int32_t>("out"),
              1 + side);
    for (const auto& [ends, count] : sides_of(halves.meshes[side])) EXPECT_EQ(count, 1);
  }
}

TEST(ConvexHull, HoldsEveryPointBehindEveryFace) {
  for (int seed = 0; seed < 20; ++seed) {
    Dice dice(seed);
    const Component mesh = dressed(seed % 4 == 3 ? tangle(dice, false) : solid(dice, seed));
    const Component hull = mesh_in(run_on(mesh, "convex_hull"));
    const MeshView view(hull);
    EXPECT_TRUE(is_closed(hull) && view.face_count() >= 4);
    for (int32_t face = 0; face < view.face_count(); ++face) {
      const Precise area = precise_area(view.positions, view.points_of(face));
      for (const Vector p : values_of<Vector>(mesh, builtin::position))
        EXPECT_LT(dot(area, p - view.positions[view.points_of(face)[0]]), 1e-5) << seed;
    }
  }
}

TEST(MergeByDistance, JoinsEachPointToTheFirstThatStaysInReach) {
  for (int seed = 0; seed < 12; ++seed) {
    Dice dice(seed);
    const float reach = seed == 0 ? 0 : dice.between(0, 1) * dice.between(0, 0.3F);
    Vectors points, kept;
    for (int i = 0; i < 300; ++i)
      points.push_back(i % 5 == 4 ? points[dice.below(i)] + dice.vector(reach) : dice.vector(1));
    for (const Vector p : points) {
      if (std::ranges::none_of(kept,
                               [&](Vector other) { return length(Precise(p) - Precise(other)) <= reach; }))
        kept.push_back(p);
    }
    const Result merged = run_on(mesh_of(points, {}), fmt::format("merge_by_distance, distance: {}", reach));
    EXPECT_EQ(merged.attribute<Vector>("out", "position"), kept);
  }
}

TEST(Inside, AgreesWithTheCubesOfASkin) {
  for (int seed = 0; seed < 6; ++seed) {
    Dice dice(seed);
    const std::set<Cell> cells = random_cells(dice, 3);
    // The probes lie in line with the diagonals of the faces.
    const Result result = run(R"(
inputs: {mesh: {type: geometry}}
nodes: {near: {type: nearest_surface, mesh: $mesh}}
outputs:
  filled: {type: points_in_mesh, mesh: $mesh, spacing: 0.5, jitter: 1}
  probes:
    type: set_attributes
    geometry: {type: points, count: 1000, position: "vec(index % 10, index // 10 % 10, index // 100) / 2 - 0.75"}
    values: {b@in: $near.inside}
)",
                              {.inputs = {{"mesh", Geometry(skin_of(cells))}}});
    const auto is_inside = [&](Vector p) {
      return cells.contains({int(std::floor(p.x)), int(std::floor(p.y)), int(std::floor(p.z))});
    };
    const Vectors filled = result.attribute<Vector>("filled", "position");
    EXPECT_EQ(filled.size(), 8 * cells.size());
    EXPECT_TRUE(std::ranges::all_of(filled, is_inside));
    std::vector<bool> expected;
    for (const Vector p : result.attribute<Vector>("probes", "position")) expected.push_back(is_inside(p));
    EXPECT_EQ(result.attribute<bool>("probes", "in"), expected);
  }
}

}  // namespace
}  // namespace scree::test
