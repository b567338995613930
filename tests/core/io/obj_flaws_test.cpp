#include "core/io/mesh_parts.hpp"
#include "tests/core/io/fixture.hpp"

namespace scree::test {
namespace {

using ObjFlaws = Files;
const std::string three_corners = "v 0 0 0\nv 1 0 0\nv 0 1 0\n";

TEST_F(ObjFlaws, CostAWarningAndNotTheFile) {
  for (const auto& [text, warning] : std::initializer_list<std::pair<std::string, const char*>>{
           {three_corners + "f 1//1 2//2 3//3\n", "line 4: faces name normals that the file lacks"},
           {three_corners + "f 1/-1 2/-2 3/-3\n", "line 4: faces name texture coordinates"},
           {three_corners + "vt 0 0\nf 1/1 2/1 3/9999999999\n", "line 5: faces name texture coordinates"},
           {three_corners + "f 1 2\nf 1\nf\nf 1 2 3\n", "line 4 and 2 more: a face of fewer than 3 corners"},
           {three_corners + "vn -1.#IND00 -1.#IND00 -1.#IND00\nvn nan nan nan\nvt\nf 1//1 2//2 3//2\n",
            "line 4 and 2 more: a normal"},
           {"v 0 0\nv 1 0\nv 0 1\nf 1 2 3\n", "line 1 and 2 more: a vertex has only 2"},
           {"v 0 0 0 // origin\nv 1 0 0\nv 0 1 0\nfo 1 2 3\n", "line 1: what follows"}}) {
    warnings.clear();
    const Component mesh = parse("a.obj", text);
    EXPECT_EQ(attribute<Vector>(mesh, "position"), (std::vector<Vector>{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}))
        << text;
    EXPECT_EQ(attribute<int32_t>(mesh, ".point", Domain::Corner), (std::vector{0, 1, 2})) << text;
    EXPECT_TRUE(mentions(warnings, warning));
  }
}

TEST_F(ObjFlaws, LeaveTheOtherFacesTheirValues) {
  save("a.mtl", "newmtl wood\n");
  const Component mesh = parse(
      "a.obj",
      three_corners + "mtllib a.mtl\nusemtl stone\nvt 0.5 0.25\nf 1/1 2/1\nf 1/7 2/7 3/7\nf 3/1 2/1 1/1\n");
  const std::vector<Vector> uvs = values_of<Vector>(io::at_corners(mesh, "uv", Type::Vector).value());
  EXPECT_EQ(uvs[2], Vector{});
  EXPECT_EQ(uvs[3], (Vector{0.5F, 0.25F, 0}));
  EXPECT_TRUE(mentions(warnings, "the material 'stone' stays plain"));
}

}  // namespace
}  // namespace scree::test
