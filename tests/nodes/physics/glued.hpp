// Rows of glued cubes, and what formulas need to know of them.
#pragma once

#include "tests/nodes/physics/scene.hpp"

namespace scree::test {

class GluedScene : public Scene {
 protected:
  static constexpr float side = 0.2F, density = 1000;
  /// A row's weight for each meter, and the moment that gives it a unit stress.
  static constexpr float line_load = density * g * side * side, modulus = side * side * side / 6;
  static constexpr float cube_mass = density * side * side * side;

  /// Along X from 0.
  static std::string row(int count, const std::string& sockets = "can_sleep: true") {
    return body(
        fmt::format("points: {{type: points, count: {}, position: [0.1 + 0.2 * index, 0, 0]}}, shape: "
                    "{{type: box_shape, size: 0.2}}, density: 1000, {}",
                    count, sockets));
  }
  /// A unit cube that ends at this X.
  static std::string wall(float end = 0, const char* motion = "static") {
    return body(fmt::format("shape: $box, position: [{}, 0, 0], motion: {}", end - 0.5F, motion));
  }
  static std::string glued(const std::string& bodies, const std::string& strength = ".inf") {
    return fmt::format("{{type: glue, strength: {}, geometry: {{type: join_geometry, geometry: [{}]}}}}",
                       strength, bodies);
  }

  template <class T = float>
  std::vector<T> edges(const char* attribute, const std::string& output = "end") const {
    return result.attribute<T>(output, attribute, Domain::Edge);
  }
  /// The indices of the broken constraints.
  std::vector<int> broken(const std::string& output = "end") const {
    std::vector<int> indices;
    for (int index = 0; const bool holds : edges<bool>("enabled", output)) {
      if (!holds) indices.push_back(index);
      ++index;
    }
    return indices;
  }
};

}  // namespace scree::test
