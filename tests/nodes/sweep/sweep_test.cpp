// Every registered node and function, with each socket in turn set to awkward values. A node must give
// the same on one thread as on four.
#include <gtest/gtest.h>

#include <algorithm>

#include "core/base/parallel.hpp"
#include "runtime/api/standard.hpp"
#include "runtime/exec/timelines.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {
namespace {

using Texts = std::vector<std::string>;

const Registry& registry() {
  static const std::shared_ptr<Registry> all = standard_registry();
  return *all;
}

constexpr const char* fixtures = R"(
nodes:
  box: {type: box_mesh}
  cube: {type: box_shape}
  grid: {type: grid_points, counts: [3, 2, 2], spacing: 0.4}
  cloud: {type: add_edges, geometry: $grid, pairs: [[0, 1]]}
  near: {type: particle_collision, geometry: $cloud, radius: 0.5, sort: false}
  loose: {type: rigid_bodies, points: $grid, shape: $cube}
  bodies: {type: create_constraints, geometry: $loose, kind: hinge, pairs: [[0, 1]]}
  shown: {type: instance_on_points, points: $cloud, instances: $box}
  volume: {type: soft_volume, mesh: $box, distance: 1}
  ring: {type: circle_curve, count: 5}
  lines: {type: points_to_curves, points: $grid, by: index // 11}
  sheet: {type: cloth, mesh: {type: grid_mesh, columns: 2}}
  jelly: {type: soft_body, mesh: $box, spacing: 1}
  stuff: {type: join_geometry, geometry: [$sheet, $jelly, {type: rope, curves: $ring}, {type: liquid, points: $grid, spacing: 0.4}, {type: grains, points: $grid}]}
  lump: {type: mesh_to_sdf, mesh: $box, voxel_size: 0.25}
)";

std::string with_positions(const std::string& geometry, const std::string& position) {
  return "{type: set_attributes, geometry: " + geometry + ", values: {position: " + position + "}}";
}

/// The first is ordinary.
Texts values_of(Type type, bool field) {
  const auto numbers = [&](Texts texts) {
    if (field) texts.push_back("(index - 1) * 1000000000");
    return texts;
  };
  switch (type) {
    case Type::Bool: return {"true", "false"};
    case Type::Int: return numbers({"1", "0", "-1", "2147483647", "-2147483648"});
    case Type::Float:
    case Type::Vector: return numbers({"1", "0", "-1", "1e-30", "3e38", "-.inf", ".nan"});
    case Type::Rotation: return {"[10, 20, 30]", "[0, 0, 0, 0]", "[.nan, 0, 0]", "[3e38, 3e38, 0, 1]"};
    case Type::Color: return {"[1, 0, 0]", "[-1, .inf, .nan]"};
    case Type::Transform: return {"{type: transform}", "{type: transform, scale: 0, translation: .nan}"};
    case Type::Shape:
      return {"$cube", "{type: plane_shape}", "{type: mesh_shape, geometry: $box}", "$nothing.shape"};
    case Type::SoftVolume: return {"$volume", "$nothing.volume"};
    case Type::Sdf:
      return {"$lump", "{type: sdf_union}",
              "{type: points_to_sdf, points: $grid, radius: 1, voxel_size: 0.4}"};
    case Type::Neighbors: return {"$near.neighbors", "$nothing.neighbors"};
    case Type::Geometry:
      return {"$cloud",
              "$box",
              "$bodies",
              "$shown",
              "$ring",
              "$lines",
              "$stuff",
              "empty",
              "{type: points}",
              "{type: points, count: 0}",
              "{type: grid_mesh}",
              "{type: grid_mesh, columns: 130, rows: 130, size: 130}",
              "{type: join_geometry, geometry: [$cloud, $box, $bodies, $ring]}",
              with_positions("$cloud", ".nan"),
              with_positions("$box", "0"),
              with_positions("$box", ".nan"),
              with_positions("$box", "position * 3e38"),
              with_positions("$cloud", "position * 3e38"),
              with_positions("$ring", "0"),
              with_positions("$ring", ".nan"),
              with_positions("$ring", "position * 3e38"),
              with_positions("$bodies", ".inf")};
    default: return {"graphs/data/valley.obj", "''", "/"};
  }
}

Texts values_of(const Socket& socket) {
  if (!socket.choices.empty()) return socket.choices;
  switch (socket.form) {
    case Socket::Form::Pairs:
      return {"[[2, 3]]", "[]", "[[0, 0]]", "[[-1, -1]]", "[[0, 2147483647]]", "[[-2, 1]]"};
    case Socket::Form::Attributes:
      return {"{mass: 2}", "{}", "{position: .nan, id: -1}", "{scale: 0, mass: -1}"};
    case Socket::Form::Keys: return {"{0: 1, 1: 2}", "{}", "{.nan: 1, 0: .inf}", "{-.inf: 0, .inf: 1}"};
    default: break;
  }
  Texts values = values_of(socket.type.value_or(Type::Float), socket.field);
  if (socket.form == Socket::Form::Many) values.emplace_back("[]");
  return values;
}

/// An output that makes the value do its work: a field is evaluated, and bodies and shapes are stepped.
std::string use_of(const std::string& link, std::optional<Type> type, bool field, bool physical,
                   const char* elements) {
  if (field || type == Type::SoftVolume) {
    return fmt::format("{{type: set_attributes, geometry: {}, values: {{{}@x: {}}}}}", elements,
                       prefix_of(type && can_be_field(*type) ? *type : Type::Vector), link);
  }
  const std::string bodies =
      type == Type::Shape ? "[$bodies, {type: rigid_bodies, motion: static, shape: " + link + "}]" : link;
  if (type != Type::Shape && (type != Type::Geometry || !physical)) return link;
  return "{type: time_step, geometry: {type: physics_world, bodies: " + bodies + "}}";
}

/// The diagnostics, or else a digest of each output and the warnings.
std::string outcome_of(const std::string& graph, int threads) {
  try {
    const Result result = run(graph, {.run = {.threads = threads, .max_memory = 64U << 20U, .timeout = 0.2}});
    std::string text = "ran";
    for (const auto& [name, value] : result.outputs)
      text += value.is_field() ? "" : fmt::format(" {:x}", digest_of(value).low);
    for (const std::string& warning : result.warnings) text += warning;
    return text;
  } catch (const GraphError& problem) {
    return problem.what();
  }
}

/// Whether it ran. A crash ends the test program, with the graph as the last thing it printed.
bool survives(const std::string& node, const std::string& outputs) {
  const std::string graph = std::string(fixtures) +
                            "  nothing: {type: repeat, iterations: 0, outputs: {shape: $cube, volume: "
                            "$volume, neighbors: $near.neighbors}}\n"
                            "  tried: " +
                            node + "\noutputs:\n" + outputs;
  fmt::print("{}\n", node);
  std::fflush(stdout);
  static const auto allowed = allow_threads(4);
  const std::string alone = outcome_of(graph, 1);
  EXPECT_EQ(alone.find("internal error"), std::string::npos) << alone;
  const auto hit_a_limit = [](const std::string& outcome) {
    return outcome.find("past ") != std::string::npos;
  };
  if (const std::string spread = hit_a_limit(alone) ? alone : outcome_of(graph, 4); !hit_a_limit(spread)) {
    EXPECT_EQ(alone, spread);
  }
  return alone.starts_with("ran") || alone.find("time limit") != std::string::npos;
}

class EveryNode : public testing::TestWithParam<std::string> {};

TEST_P(EveryNode, IsDocumentedAndGivesAResultOrADiagnostic) {
  const Node& node = *registry().find_node(GetParam());
  EXPECT_TRUE(node.summary.ends_with('.'));
  const bool physical = node.category == "Rigid bodies";
  // The fields that come with a modeled mesh select its own faces.
  const bool selects =
      (node.category == "Modeling" || node.category == "Curves") && node.outputs[0].type == Type::Geometry;
  std::string outputs;
  for (const Socket& output : node.outputs) {
    EXPECT_FALSE(output.description.empty()) << output.name;
    outputs +=
        "  " + output.name + ": " +
        use_of("$tried." + output.name, output.type, output.field, physical, selects ? "$tried" : "$cloud") +
        "\n";
  }

  std::map<std::string, std::string> ordinary;
  for (const Socket& input : node.inputs) {
    if (input.fallback.kind == Default::Kind::Required || input.form == Socket::Form::Pairs)
      ordinary[input.name] = values_of(input)[0];
    const bool wants_faces = input.name == "mesh" || input.name == "instances" ||
                             node.name.ends_with("_shape") || node.category == "Modeling";
    if (node.name == "fracture" && input.name == "count") ordinary[input.name] = "5";
    if (node.name == "particle_bounce" && input.name == "mesh") ordinary[input.name] = "$box";
    if (input.name == "corners") ordinary[input.name] = "[0, 1, 2]";
    if (node.name == "sample_image" && input.name == "path")
      ordinary[input.name] = "tests/interop/data/sign.png";
    if (node.name == "sample_image" && input.name == "uv") ordinary[input.name] = "position";
    if (input.type == Type::Geometry && ordinary.contains(input.name)) {
      ordinary[input.name] = wants_faces && node.name != "set_shape" ? "$box"
                             : physical                              ? "$bodies"
                                                                     : "$cloud";
      if (node.category == "Curves" && (input.name == "geometry" || input.name == "curves"))
        ordinary[input.name] = "$ring";
    }
  }
  const auto try_with = [&](const std::string& socket, const std::string& value) {
    std::map<std::string, std::string> sockets = ordinary;
    if (socket == "to" || socket == "neighbors") sockets.erase("pairs");
    if (socket == "sites") sockets.erase("count");
    if (!socket.empty()) sockets[socket] = value;
    if (node.world_role == WorldRole::Steps || node.world_role == WorldRole::Forks) {
      sockets["geometry"] = "{type: physics_world, bodies: " + sockets["geometry"] + "}";
    }
    std::string text = "{type: " + node.name;
    for (const auto& [name, written] : sockets) text += ", " + name + ": " + written;
    return survives(text + "}", outputs);
  };

  int ran = try_with("", "") ? 1 : 0;
  for (const Socket& input : node.inputs) {
    if (input.fallback.kind == Default::Kind::Hidden) continue;
    EXPECT_FALSE(input.description.empty()) << input.name;
    for (const std::string& value : values_of(input)) ran += try_with(input.name, value) ? 1 : 0;
  }
  EXPECT_GT(ran, 0) << "no graph ran, so the node was not tried";
}

Texts node_names() {
  Texts names;
  for (const auto& entry : registry().nodes()) names.push_back(entry.first);
  return names;
}

INSTANTIATE_TEST_SUITE_P(Sweep, EveryNode, testing::ValuesIn(node_names()),
                         [](const auto& node) { return node.param; });

TEST(EveryFunction, GivesAResultOrAnError) {
  const auto single = [](Type type, float x) {
    if (!is_plain(type)) return Value::zero(type);
    const Word word = has_float_planes(type) ? to_words(x)[0]
                      : type == Type::Bool   ? Word(x > 0)
                                             : field::apply(field::Op::FloatToInt, to_words(x)[0]);
    return Value(type, Words{word, word, word, word});
  };
  constexpr float awkward[] = {0, 1, -1, 3e38F, -3e38F, INFINITY, NAN};
  for (const auto& entry : registry().functions()) {
    for (const Function& function : entry.second) {
      for (const float first : awkward) {
        for (const float rest : awkward) {
          std::vector<Value> arguments;
          for (const auto& parameter : function.parameters)
            arguments.push_back(single(parameter.type, arguments.empty() ? first : rest));
          try {
            EXPECT_EQ(function.call(arguments).type(), function.result) << function.name;
          } catch (const Error& problem) {
            EXPECT_STRNE(problem.what(), "");
          }
        }
      }
    }
  }
}

}  // namespace
}  // namespace scree::test
