// Scenes with matter, and what tests read from it.
#pragma once

#include "core/base/parallel.hpp"
#include "core/matter/matter.hpp"
#include "tests/nodes/physics/scene.hpp"
#include "tests/support/properties.hpp"

namespace scree::test {

class MatterScene : public Scene {
 protected:
  static std::string placed(const std::string& geometry, const std::string& sockets) {
    return fmt::format("{{type: transform_geometry, geometry: {}, {}}}", geometry, sockets);
  }
  static std::string grid(int faces, const std::string& sockets = "scale: 1") {
    return placed(fmt::format("{{type: grid_mesh, columns: {0}, rows: {0}}}", faces), sockets);
  }
  static std::string cloth(const std::string& mesh, const std::string& sockets = "name: sheet") {
    return fmt::format("{{type: cloth, mesh: {}, {}}}", mesh, sockets);
  }
  /// The nodes `world`, and `end`, which is that after steps of 1/60 s. `edit` makes of `$now` what is
  /// stepped, at the time `$t`.
  static std::string run_for(double seconds, const std::string& things, const std::string& edit = "$now",
                             const std::string& gravity = "[0, 0, -9.81]") {
    return fmt::format("world: {{type: physics_world, bodies: [{}], gravity: {}}}\n", things, gravity) +
           go_on("end", "$world", seconds, edit);
  }
  static std::string go_on(const std::string& name, const std::string& world, double seconds,
                           const std::string& edit = "$now") {
    return fmt::format(
        "{0}: ${0}_loop.now\n{0}_loop: {{type: repeat, iterations: {1}, state: {{now: {2}, t: 1 / 60}}, "
        "next: {{now: {{type: time_step, "
        "geometry: {3}, delta_time: 1 / 60}}, t: $t + 1 / 60}}}}\n",
        name, std::lround(seconds * 60), world, edit);
  }
  /// An edit that brings things to rest.
  static std::string calmed(double rate, const std::string& world = "$now") {
    return fmt::format("{{type: apply_force_field, geometry: {}, force: -velocity * {}, mode: acceleration}}",
                       world, rate);
  }
  /// An edit that puts the pins somewhere.
  static std::string pins_at(const std::string& position) {
    return fmt::format(
        "{{type: set_attributes, geometry: $now, component: matter, selection: b@pinned, values: {{position: "
        "'{}'}}}}",
        position);
  }

  const Component& part(ComponentKind kind = matter_kind, const std::string& output = "end") const {
    return *result[output].geometry().find(kind);
  }
  template <class T = Vector>
  std::vector<T> all(const char* attribute, ComponentKind kind = matter_kind,
                     const std::string& output = "end", Domain domain = Domain::Point) const {
    const Array& array = *part(kind, output)[domain].find(attribute);
    std::vector<T> values;
    for (size_t i = 0; i < array.size(); ++i) values.push_back(array.view<T>()[i]);
    return values;
  }
  Vector last_body(const char* attribute = "position", const std::string& output = "end") const {
    return all(attribute, ComponentKind::Physics, output).back();
  }
  float lowest(const std::string& output = "end") const {
    return std::ranges::min(all("position", matter_kind, output), {}, &Vector::z).z;
  }
  float highest(const std::string& output = "end") const {
    return std::ranges::max(all("position", matter_kind, output), {}, &Vector::z).z;
  }
  float top_speed(const std::string& output = "end") const {
    float speed = 0;
    for (const Vector velocity : all("velocity", matter_kind, output))
      speed = is_finite(velocity) ? std::max(speed, length(velocity)) : INFINITY;
    return speed;
  }
  static void expect_same(const Geometry& a, const Geometry& b) {
    for (const ComponentKind kind : {matter_kind, ComponentKind::Physics}) {
      for (const Builtin* attribute : {&builtin::position, &builtin::velocity})
        EXPECT_TRUE(
            same_values(read(a.find(kind)->points(), *attribute), read(b.find(kind)->points(), *attribute)));
    }
  }
  /// On 1, 2 and 8 threads, and with each instruction set.
  void expect_to_repeat(const std::string& graph) {
    const std::shared_ptr<void> allowed = allow_threads(8);
    play(graph, "end", 1);
    const Geometry first = result["end"].geometry();
    for (const int threads : {2, 8}) {
      play(graph, "end", threads);
      expect_same(first, result["end"].geometry());
    }
    on_each_simd_target([&] {
      play(graph);
      expect_same(first, result["end"].geometry());
    });
  }
  /// Of the matter and the bodies.
  Vector momentum(const std::string& output = "end") const {
    Vector sum;
    for (const ComponentKind kind : {matter_kind, ComponentKind::Physics}) {
      if (part(kind, output).points().size() == 0) continue;
      const Array masses = read(part(kind, output).points(), builtin::mass),
                  velocities = read(part(kind, output).points(), builtin::velocity);
      for (size_t i = 0; i < masses.size(); ++i)
        sum = sum + velocities.view<Vector>()[i] * masses.view<float>()[i];
    }
    return sum;
  }
};

}  // namespace scree::test
