// What a level editor draws and picks with, through the C++ interface.
#include "tests/api/graphs.hpp"

namespace {

constexpr const char* crates = R"(
scree: 1
nodes:
  crates:
    type: rigid_bodies
    points: {type: points, count: 2, position: [index * 3, 0, 1]}
    shape: {type: box_shape, size: 2}
outputs: {scene: {type: physics_world, bodies: $crates}}
)";

class Crates : public testing::Test {
 protected:
  scree::Geometry scene() { return instance.evaluate(1).output<scree::Geometry>("scene"); }

  scree::Instance instance{scree::Program::from_text(crates)};
};

TEST_F(Crates, BatchesAndTrianglesOutliveTheirGeometry) {
  const std::vector<scree::Geometry::Batch> batches = scene().batches();
  ASSERT_EQ(batches.size(), 1);
  ASSERT_EQ(batches[0].count, 2);
  EXPECT_THAT(std::vector(batches[0].matrices + 28, batches[0].matrices + 32),
              testing::ElementsAre(3, 0, 1, 1));
  const scree::Geometry::Triangles triangles = batches[0].geometry().triangles();
  EXPECT_EQ(triangles.index_count, 36);
  for (size_t i = 0; i < triangles.vertex_count; ++i) {
    const auto& [position, normal, uv, color] = triangles.vertices[i];
    EXPECT_FLOAT_EQ(position[0] * normal[0] + position[1] * normal[1] + position[2] * normal[2], 1);
  }
}

TEST_F(Crates, ARayAndACameraSeeTheSameBody) {
  scree::Preview camera{3, 3};
  camera.pose = {{1, 0, 0, 3, 0, -1, 0, 0, 0, 0, -1, 10}};
  camera.intrinsics = {{1, 1, 1, 1}};
  const scree::Geometry::Shot shot = scene().render(camera);
  EXPECT_THAT(shot.ids, testing::ElementsAre(-1, -1, -1, -1, 1, -1, -1, -1, -1));
  EXPECT_NEAR(shot.depth[4], 8, 1e-4);
  const scree_hit hit = instance.raycast("scene", scree::Vector{3, 0, 10}, scree::Vector{0, 0, -1});
  EXPECT_EQ(hit.id, 1);
  EXPECT_NEAR(hit.distance, 8, 1e-4);
}

TEST_F(Crates, ASavedValueComesBackAndIsNoInstance) {
  const std::string saved = scene().save();
  EXPECT_EQ(scree::Geometry(scree::Value::restore(saved)).batches().at(0).count, 2);
  EXPECT_ERROR(scree::Value::restore(instance.save()), "an instance");
  EXPECT_ERROR(scree::Value::restore(saved.substr(0, saved.size() - 1)), "damaged");
}

TEST(CppCatalog, IsJson) {
  EXPECT_THAT(scree::Program::catalog(), testing::HasSubstr(R"("name": "time_step")"));
}

}  // namespace
