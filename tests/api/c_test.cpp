// What only the C interface can get wrong: handles, raw arrays, struct sizes and statuses.
#include <array>
#include <thread>

#include "tests/api/graphs.hpp"

namespace {

using testing::HasSubstr;

#define EXPECT_INVALID(call, part) \
  EXPECT_EQ(call, SCREE_INVALID);  \
  EXPECT_THAT(scree_last_error()->text, HasSubstr(part))

class CInterface : public testing::Test {
 protected:
  void TearDown() override { EXPECT_EQ(instance.evaluate(4).output<int>("total"), 3); }

  scree::Program program = scree::Program::from_text(counter);
  scree::Instance instance{program};
  scree_value* made = nullptr;
  const std::array<float, 9> numbers{0, 1, 2, 3, 4, 5, 6, 7, 8};
  const scree_array three_points{SCREE_VECTOR, 3, numbers.data()};
};

TEST_F(CInterface, ANullInAnyPlaceThatNeedsSomethingIsAnError) {
  const scree::Geometry geometry = scree::Geometry::points(three_points);
  const scree::Value one(1);
  const scree_program* p = program.handle();
  const scree_value *g = geometry.handle(), *v = one.handle();
  scree_instance *i = instance.evaluate(1).handle(), *no_instance = nullptr;
  scree_program* no_program = nullptr;
  const scree_program_info* info = nullptr;
  const scree_report* report = nullptr;
  scree_array view;
  scree_neighbors rows;
  scree_type type = 0;
  float number = 0;
  const scree_sink sink = [](void*, const void*, size_t) -> scree_status { return SCREE_OK; };
  const scree_named_path files[] = {{}};
  int calls = 0;
  const auto refused = [&](scree_status status) {
    SCOPED_TRACE(++calls);
    EXPECT_INVALID(status, "is null");
    scree_fail("another error", nullptr);
  };

  refused(scree_value_new(SCREE_INT, nullptr, nullptr));
  refused(scree_value_copy(nullptr, &made));
  refused(scree_value_copy(v, nullptr));
  refused(scree_value_type(nullptr, &type, nullptr));
  refused(scree_value_type(v, nullptr, nullptr));
  refused(scree_value_get(nullptr, SCREE_FLOAT, &number));
  refused(scree_value_get(v, SCREE_FLOAT, nullptr));
  refused(scree_value_write(nullptr, "a.ply", nullptr, nullptr));
  refused(scree_value_write(g, nullptr, nullptr, nullptr));
  refused(scree_points_new(nullptr, nullptr, nullptr, &made));
  refused(scree_points_new(&three_points, nullptr, nullptr, nullptr));
  refused(scree_mesh_new(&three_points, nullptr, nullptr, &made));
  refused(scree_geometry_describe(nullptr, nullptr, nullptr, nullptr, nullptr));
  refused(scree_geometry_get(nullptr, nullptr, nullptr, "mass", &view));
  refused(scree_geometry_get(g, nullptr, nullptr, nullptr, &view));
  refused(scree_geometry_get(g, nullptr, nullptr, "mass", nullptr));
  refused(scree_geometry_set(nullptr, nullptr, nullptr, "force", &three_points));
  refused(scree_geometry_set(const_cast<scree_value*>(g), nullptr, nullptr, "force", nullptr));
  refused(scree_geometry_evaluate(g, nullptr, nullptr, nullptr, &view));
  refused(scree_neighbors_get(nullptr, &rows));
  refused(scree_soft_volume_sample(nullptr, &three_points, &number));
  refused(scree_compile(nullptr, counter, nullptr, &no_program));
  refused(scree_compile("a.yaml", counter, nullptr, nullptr));
  refused(scree_program_describe(nullptr, &info));
  refused(scree_program_describe(p, nullptr));
  refused(scree_program_parse(nullptr, "step", "1", &made));
  refused(scree_program_parse(p, "step", nullptr, &made));
  refused(scree_instance_new(nullptr, nullptr, &no_instance));
  refused(scree_instance_new(p, nullptr, nullptr));
  refused(scree_instance_set(nullptr, "step", v));
  refused(scree_instance_set(i, nullptr, v));
  refused(scree_instance_set(i, "step", nullptr));
  refused(scree_instance_set_from(nullptr, 2, "step", v));
  refused(scree_instance_evaluate(nullptr, 1));
  refused(scree_instance_output(nullptr, "total", &made));
  refused(scree_instance_output(i, nullptr, &made));
  refused(scree_instance_output(i, "total", nullptr));
  refused(scree_instance_cancel(nullptr));
  refused(scree_instance_save(nullptr, sink, nullptr));
  refused(scree_instance_save(i, nullptr, nullptr));
  refused(scree_instance_restore(i, nullptr, 1));
  refused(scree_instance_report(nullptr, &report));
  refused(scree_instance_report(i, nullptr));
  refused(scree_instance_write(nullptr, files, 1, 1, nullptr));
  const scree_batch* const* batches = nullptr;
  const scree_triangles* triangles = nullptr;
  const scree_write_options camera{sizeof camera, 2, 2};
  const scree_pixels pixels{sizeof pixels};
  const scree_search search{sizeof search, 1, 3, numbers.data(), 3, nullptr, 0, 1, 2};
  scree_hit hits[3];
  refused(scree_value_save(nullptr, sink, nullptr));
  refused(scree_value_save(v, nullptr, nullptr));
  refused(scree_value_restore(nullptr, 1, &made));
  refused(scree_value_render(nullptr, &camera, &pixels, nullptr));
  refused(scree_value_render(g, &camera, nullptr, nullptr));
  refused(scree_geometry_batches(nullptr, &batches));
  refused(scree_geometry_batches(g, nullptr));
  refused(scree_geometry_triangles(nullptr, &triangles));
  refused(scree_geometry_triangles(g, nullptr));
  refused(scree_find_neighbors(nullptr, nullptr, nullptr, nullptr));
  refused(scree_find_neighbors(&search, nullptr, nullptr, nullptr));
  refused(scree_catalog(nullptr, nullptr, nullptr));
  refused(scree_instance_raycast(nullptr, "drop", &three_points, &three_points, 1, -1, hits));
  refused(scree_instance_raycast(i, nullptr, &three_points, &three_points, 1, -1, hits));
  refused(scree_instance_raycast(i, "drop", nullptr, &three_points, 1, -1, hits));
  refused(scree_instance_raycast(i, "drop", &three_points, &three_points, 1, -1, nullptr));
  EXPECT_EQ(made, nullptr);
  scree_value_free(nullptr);
  scree_program_free(nullptr);
  scree_instance_free(nullptr);
}

TEST_F(CInterface, ANullListOfFilesIsAnEmptyOne) {
  EXPECT_EQ(scree_instance_write(instance.handle(), nullptr, 1, 3, nullptr), SCREE_OK);
  EXPECT_EQ(instance.output<int>("total"), 2);
}

TEST_F(CInterface, AWrongTypeIsAnError) {
  const scree::Value half(0.5);
  int32_t whole = 0;
  scree_neighbors rows;
  scree_array view;
  EXPECT_INVALID(scree_instance_set(instance.handle(), "step", half.handle()), "takes an int, not a float");
  EXPECT_INVALID(scree_value_get(half.handle(), SCREE_INT, &whole), "is a float, not an int");
  EXPECT_INVALID(scree_value_get(half.handle(), 99, &whole), "99 is not a scree_type");
  EXPECT_INVALID(scree_value_get(scree::Geometry().handle(), SCREE_GEOMETRY, &whole), "plain data");
  EXPECT_INVALID(scree_value_new(SCREE_SHAPE, &whole, &made), "plain data");
  EXPECT_INVALID(scree_neighbors_get(half.handle(), &rows), "is a float");
  EXPECT_INVALID(scree_geometry_get(half.handle(), nullptr, nullptr, "mass", &view), "is a float");
  EXPECT_INVALID(scree_mesh_new(&three_points, nullptr, &three_points, &made), "type int, not vector");
}

TEST_F(CInterface, BadArraysAreErrors) {
  const std::array<int32_t, 4> indices{0, 1, 2, 3};
  const auto ints = [&](size_t first, size_t count) {
    return scree_array{SCREE_INT, count, &indices[first]};
  };
  const scree_array one = ints(0, 1), two = ints(0, 2), three = ints(0, 3), past = ints(1, 3),
                    two_corners = ints(2, 1);
  const scree_array no_data{SCREE_VECTOR, 3}, huge{SCREE_VECTOR, SIZE_MAX, numbers.data()};
  EXPECT_INVALID(scree_points_new(&three_points, &one, &two, &made), "has 1 elements, but 'point2' has 2");
  EXPECT_INVALID(scree_points_new(&three_points, &past, &three, &made), "is 3, and there are 3 points");
  EXPECT_INVALID(scree_mesh_new(&three_points, nullptr, &two, &made), "whole triangles");
  EXPECT_INVALID(scree_mesh_new(&three_points, &two_corners, &two, &made), "three or more");
  EXPECT_INVALID(scree_points_new(&no_data, nullptr, nullptr, &made), "is null");
  EXPECT_EQ(scree_points_new(&huge, nullptr, nullptr, &made), SCREE_INVALID);

  ASSERT_EQ(scree_points_new(&three_points, nullptr, nullptr, &made), SCREE_OK);
  const scree::Value owner(made);
  const void* const table[] = {"a", "b"};
  const scree_array texts{SCREE_STRING, 3, indices.data(), 0, 0, table, 2};
  EXPECT_INVALID(scree_geometry_set(made, nullptr, nullptr, "mass", &two), "has 2 values");
  EXPECT_INVALID(scree_geometry_set(made, nullptr, nullptr, "name", &texts), "row 2 of a table of 2");
  EXPECT_INVALID(scree_geometry_set(made, nullptr, nullptr, ".shape", &three), "cannot name");
  EXPECT_INVALID(scree_geometry_set(made, nullptr, nullptr, "point1", &three), "read-only");
  EXPECT_INVALID(scree_geometry_set(made, "point", nullptr, "id", &three),
                 "points, mesh, physics, curves or matter");
  EXPECT_INVALID(scree_geometry_set(made, "points", "face", "id", &three), "no face domain");
}

TEST_F(CInterface, ArraysMayBePlanesOrRunBackwards) {
  const auto second = [](const scree_array& array) {
    const auto [x, y, z] = scree::Geometry::points(array).get<scree::Vector>("position")[1];
    return std::array{x, y, z};
  };
  EXPECT_EQ(second(three_points), (std::array{3.F, 4.F, 5.F}));
  EXPECT_EQ(second({SCREE_VECTOR, 3, numbers.data(), 4, 12}), (std::array{1.F, 4.F, 7.F}));
  EXPECT_EQ(second({SCREE_VECTOR, 2, &numbers[8], -12, -4}), (std::array{5.F, 4.F, 3.F}));
}

TEST_F(CInterface, OptionsMayBeFromAnEarlierOrALaterRelease) {
  struct {
    scree_instance_options known{sizeof(scree_instance_options) + sizeof(size_t)};
    size_t later = 0;
  } options;
  scree_instance* other = nullptr;
  const auto create = [&] {
    const scree_status status = scree_instance_new(program.handle(), &options.known, &other);
    scree_instance_free(other);
    return status;
  };
  EXPECT_EQ(create(), SCREE_OK);
  options.later = 1;
  EXPECT_INVALID(create(), "does not know");
  options.known = {.size = sizeof(scree_instance_options), .engine = "steam"};
  EXPECT_INVALID(create(), "steam");
  options.known.size = offsetof(scree_instance_options, engine);
  EXPECT_EQ(create(), SCREE_OK);
  options.known.size = 0;
  EXPECT_INVALID(create(), "sizeof(scree_instance_options)");
}

TEST_F(CInterface, SocketsMayBeFromAnEarlierOrALaterRelease) {
  struct {
    scree_socket known{sizeof(scree_socket) + sizeof(size_t), "x", SCREE_FLOAT, "1"};
    size_t later = 0;
  } socket;
  const scree_socket* const sockets[] = {&socket.known, nullptr};
  const auto run = [](void*, const scree_value* const*, scree_value**) -> scree_status { return SCREE_OK; };
  const scree_node node{.size = sizeof node, .name = "n", .inputs = sockets, .outputs = sockets, .run = run};
  const scree_node* const nodes[] = {&node, nullptr};
  const scree_compile_options options{.size = sizeof options, .nodes = nodes};
  const auto compile = [&] {
    scree_program* other = nullptr;
    const scree_status status =
        scree_compile("a.yaml", "{scree: 1, outputs: {a: {type: n}}}", &options, &other);
    scree_program_free(other);
    return status;
  };
  EXPECT_EQ(compile(), SCREE_OK);
  socket.later = 1;
  EXPECT_INVALID(compile(), "does not know");
  socket.known.size = offsetof(scree_socket, default_text);
  EXPECT_INVALID(compile(), "n needs 'x'");
  socket.known.name = nullptr;
  EXPECT_INVALID(compile(), "cannot name a socket");
  socket.known.size = 0;
  EXPECT_INVALID(compile(), "sizeof(scree_socket)");
}

TEST_F(CInterface, EachThreadHasItsOwnLastError) {
  scree_fail("mine", "a hint");
  std::thread([] {
    EXPECT_STREQ(scree_last_error()->text, "");
    scree_fail("theirs", nullptr);
  }).join();
  EXPECT_STREQ(scree_last_error()->text, "error: mine\nhint: a hint");
}

TEST_F(CInterface, ANodeThatMisbehavesIsAnError) {
  const scree_socket way{sizeof way, "how", SCREE_INT}, a{sizeof a, "a", SCREE_FLOAT},
      b{sizeof b, "b", SCREE_INT};
  const scree_socket* const in[] = {&way, nullptr};
  const scree_socket* const out[] = {&a, &b, nullptr};
  const auto run = [](void*, const scree_value* const* inputs, scree_value** outputs) -> scree_status {
    int32_t how = 0;
    scree_value_get(inputs[0], SCREE_INT, &how);
    if (how == 1) return SCREE_FAILED;
    if (how == 2) return SCREE_OK;
    if (how == 3) throw how;
    outputs[0] = outputs[1] = const_cast<scree_value*>(inputs[0]);
    return how == 4 ? scree_value_new(SCREE_STRING, "x", &outputs[1]) : SCREE_OK;
  };
  const scree_node node{.size = sizeof node, .name = "odd", .inputs = in, .outputs = out, .run = run};
  const scree_node* const nodes[] = {&node, nullptr};
  const scree_compile_options options{.size = sizeof options, .nodes = nodes};
  scree_program* odd = nullptr;
  scree_instance* running = nullptr;
  ASSERT_EQ(scree_compile("odd.yaml", "{scree: 1, outputs: {a: {type: odd, how: frame}}}", &options, &odd),
            0);
  ASSERT_EQ(scree_instance_new(odd, nullptr, &running), SCREE_OK);
  scree_program_free(odd);
  int frame = 0;
  for (const char* reason : {"the host failed", "no value for the output 'a'", "threw", "gave a string"}) {
    EXPECT_EQ(scree_instance_evaluate(running, ++frame), SCREE_FAILED);
    EXPECT_THAT(scree_last_error()->text, HasSubstr(reason));
  }
  EXPECT_EQ(scree_instance_evaluate(running, 5), SCREE_OK);
  ASSERT_EQ(scree_instance_output(running, "a", &made), SCREE_OK);
  scree_instance_free(running);
  EXPECT_EQ(scree::Value(made).as<float>(), 5);
}

}  // namespace
