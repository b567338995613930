// Scenes with grains and liquid.
#pragma once

#include "tests/nodes/matter/stuff.hpp"

namespace scree::test {

class ParticleScene : public MatterScene {
 protected:
  static constexpr float g = 9.81F;

  static std::string level(const std::string& sockets = "friction: 1") {
    return body("shape: {type: plane_shape}, motion: static, " + sockets);
  }
  /// Two planes that face each other, across X or across Y.
  static std::string walls(float apart, bool across_y, float friction = 0.5F) {
    return body(
        fmt::format("points: {{type: points, count: 2}}, position: 'euler(0, 0, {0} + 180 * index) * "
                    "vec({1}, 0, 0)', rotation: "
                    "'euler(0, 0, {0} + 180 * index) * euler(0, 90, 0)', shape: {{type: plane_shape}}, "
                    "motion: static, friction: {2}",
                    across_y ? 90 : 0, -apart / 2, friction));
  }
  static std::string tank(float side) {
    return fmt::format("{}, {}, {}", level(), walls(side, false), walls(side, true));
  }
  /// It stands on `foot`, and each point is up to `jitter` spacings from the middle of its cube.
  static std::string lattice(std::array<int, 3> counts, float spacing, Vector foot = {}, float jitter = 0) {
    return fmt::format(
        "{{type: set_attributes, geometry: {{type: grid_points, counts: [{}], spacing: {}, origin: [{}, {}, "
        "{}]}}, values: {{position: "
        "'position + random_vector(-1, 1, 1) * {}'}}}}",
        fmt::format("{}, {}, {}", counts[0], counts[1], counts[2]), spacing,
        foot.x - float(counts[0] - 1) * spacing / 2, foot.y - float(counts[1] - 1) * spacing / 2,
        foot.z + spacing / 2, jitter * spacing);
  }
  static std::string water(std::array<int, 3> counts, float spacing, Vector foot = {},
                           const std::string& sockets = "name: water") {
    return fmt::format("{{type: liquid, points: {}, spacing: {}, {}}}", lattice(counts, spacing, foot),
                       spacing, sockets);
  }
  /// Loose, at a third of the density of its grains.
  static std::string sand(std::array<int, 3> counts, float radius, Vector foot = {},
                          const std::string& sockets = "name: sand") {
    return fmt::format("{{type: grains, points: {}, radius: {}, {}}}",
                       lattice(counts, 2.4F * radius, foot, 0.08F), radius, sockets);
  }
  static std::string box(const std::string& size, float height, const std::string& sockets) {
    return body(
        fmt::format("shape: {{type: box_shape, size: {}}}, position: [0, 0, {}], {}", size, height, sockets));
  }

  /// Of some of the particles.
  Vector mean(const char* attribute = "position", const std::string& output = "end", size_t first = 0,
              size_t end = SIZE_MAX) const {
    const std::vector<Vector> values = all(attribute, matter_kind, output);
    end = std::min(end, values.size());
    Vector sum;
    for (size_t i = first; i < end; ++i) sum = sum + values[i] / float(end - first);
    return sum;
  }
  template <class Test>
  size_t count_where(const Test& test, const std::string& output = "end") const {
    return std::ranges::count_if(all("position", matter_kind, output), test);
  }
};

}  // namespace scree::test
