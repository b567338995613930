// Runs a few lines of nodes on the engine under test, and reads bodies from the results.
#pragma once

#include <fmt/core.h>

#include <algorithm>
#include <numbers>
#include <sstream>

#include "tests/support/engines.hpp"
#include "tests/support/graph.hpp"

namespace scree::test {

inline constexpr float g = 9.81F, pi = std::numbers::pi_v<float>;

class Scene : public EngineTest {
 protected:
  /// Each line is a node, which may use `$floor`, `$box` and `$ball`. The words of `outputs` are links
  /// without their dollar, and an output has its link's name with `_` for the dot.
  static std::string graph_of(const std::string& nodes, const std::string& outputs) {
    std::string graph =
        "nodes:\n"
        "  floor: {type: rigid_bodies, shape: {type: plane_shape}, motion: static}\n"
        "  box: {type: box_shape}\n"
        "  ball: {type: sphere_shape}\n";
    std::istringstream lines(nodes), links(outputs);
    // A line that is indented further continues the one before.
    const size_t margin = nodes.find_first_not_of(" \n") - (nodes.starts_with('\n') ? 1 : 0);
    for (std::string line; std::getline(lines, line);)
      graph += "  " + line.substr(std::min(margin, line.size())) + "\n";
    graph += "outputs:\n";
    for (std::string link; links >> link;) {
      std::string name = link;
      std::replace(name.begin(), name.end(), '.', '_');
      graph += fmt::format("  {}: ${}\n", name, link);
    }
    return graph;
  }

  void play(const std::string& nodes, const std::string& outputs = "end", int threads = 0) {
    result = test::run(graph_of(nodes, outputs), {.run = {.threads = threads, .engine = GetParam()}});
  }
  static std::string failure(const std::string& nodes) {
    return test::failure(graph_of(nodes, "end"), {.run = {.engine = GetParam()}});
  }

  /// The nodes `world`, of these bodies, and `end`, which is that after some seconds.
  static std::string after(double seconds, const std::string& bodies,
                           const std::string& gravity = "[0, 0, -9.81]") {
    return fmt::format("world: {{type: physics_world, bodies: [{}], gravity: {}}}\nend: {}\n", bodies,
                       gravity, step("$world", seconds));
  }
  static std::string step(const std::string& world, double seconds) {
    return fmt::format("{{type: time_step, geometry: {}, delta_time: {}}}", world, seconds);
  }
  /// The node `name`: the world with these values set, and then stepped.
  static std::string then(const std::string& name, const std::string& world, const std::string& values,
                          double seconds, const std::string& where = "domain: point") {
    return fmt::format(
        "{}: {}\n", name,
        step(fmt::format("{{type: set_attributes, geometry: {}, values: {{{}}}, {}}}", world, values, where),
             seconds));
  }
  static std::string body(const std::string& sockets) { return "{type: rigid_bodies, " + sockets + "}"; }

  /// Of the last body, unless another is named.
  template <class T = Vector>
  T of(const char* attribute, const std::string& output = "end", int index = -1,
       Domain domain = Domain::Point) const {
    const std::vector<T> values = result.attribute<T>(output, attribute, domain);
    return values.at(index < 0 ? values.size() - 1 : index);
  }
  /// In degrees, of a body that turns about Z alone.
  float heading(const std::string& output = "end") const {
    const Vector x = of<Rotation>("rotation", output) * Vector{1, 0, 0};
    return std::atan2(x.y, x.x) * 180 / pi;
  }

  Result result;
};

inline testing::AssertionResult is_near(Vector got, Vector want, float tolerance) {
  if (length(got - want) <= tolerance) return testing::AssertionSuccess();
  return testing::AssertionFailure() << fmt::format("[{}, {}, {}] is not within {} of [{}, {}, {}]", got.x,
                                                    got.y, got.z, tolerance, want.x, want.y, want.z);
}

inline testing::AssertionResult says(const std::string& message, std::initializer_list<const char*> parts) {
  for (const char* part : parts) {
    if (message.find(part) == std::string::npos)
      return testing::AssertionFailure() << "no '" << part << "' in: " << message;
  }
  return testing::AssertionSuccess();
}

}  // namespace scree::test
