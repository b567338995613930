#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <functional>
#include <numbers>

#include "tests/support/graph.hpp"
#include "tests/support/properties.hpp"

namespace scree {
namespace {

/// A vector of doubles, so that the formulas share no arithmetic with the product.
struct Exact {
  Exact(double x = 0, double y = 0, double z = 0) : x(x), y(y), z(z) {}
  Exact(Vector v) : x(v.x), y(v.y), z(v.z) {}
  Exact operator+(Exact b) const { return {x + b.x, y + b.y, z + b.z}; }
  Exact operator-(Exact b) const { return *this + b * -1; }
  Exact operator*(double s) const { return {x * s, y * s, z * s}; }
  double dot(Exact b) const { return x * b.x + y * b.y + z * b.z; }
  Exact cross(Exact b) const { return {y * b.z - z * b.y, z * b.x - x * b.z, x * b.y - y * b.x}; }
  double length() const { return std::sqrt(dot(*this)); }
  Exact unit() const { return *this * (1 / length()); }
  double x, y, z;
};

/// One element as a field sees it.
struct Seen {
  Exact p, v, axis;
  double mass;

  Exact flat() const { return p - axis * p.dot(axis); }
  Exact from_ring() const { return p - flat().unit() * 1.5; }
  Exact toward(Exact air, double factor) const { return (air - v) * std::min(factor, mass * 24); }
};

Exact push(Exact away) {
  const double r = away.length();
  return away.unit() * (0.5 - 2 * r + 3 / (r * r));
}

struct Formula {
  std::string type, axis_socket, sockets;
  std::function<Exact(const Seen&)> force;
  /// Null for a field that has no range.
  std::function<double(const Seen&)> from_shape = [](const Seen& e) { return e.p.length(); };
};

std::vector<Formula> formulas() {
  const std::string f = "constant: 0.5, linear: -2, inverse_square: 3";
  const auto from_axis = [](const Seen& e) { return e.flat().length(); };
  const auto local_vortex = [](double decay) {
    return [=](const Seen& e) {
      const double t = e.p.length() / 3, w = decay >= 0 ? std::pow(1 - t, decay) : std::pow(t, -decay);
      return t > 1 ? Exact() : e.v.cross(e.axis) * (2 * w) + e.flat().unit() * (5 * -0.4);
    };
  };
  const std::string vortex = "amplitude: 2, radial: -0.4, range: 3";
  return {
      {"spherical", "", f, [](const Seen& e) { return push(e.p); }},
      {"linear", "direction", f, [](const Seen& e) { return push(e.flat()); }, from_axis},
      {"planar", "normal", f, [](const Seen& e) { return push(e.p - e.flat()); },
       [](const Seen& e) { return std::abs(e.p.dot(e.axis)); }},
      {"spin", "axis", f, [](const Seen& e) { return e.axis.cross(push(e.flat())); }, from_axis},
      {"conical", "direction", f + ", angle: 70, rim: 0.25",
       [](const Seen& e) {
         const double share = std::acos(e.p.unit().dot(e.axis)) * 180 / std::numbers::pi / 70;
         return push(e.p) * (share > 1 ? 0 : 1 - 0.75 * share);
       }},
      {"ring", "normal", f + ", radius: 1.5, spin: 4",
       [](const Seen& e) { return push(e.from_ring()) + e.axis.cross(e.flat().unit()) * 4; },
       [](const Seen& e) { return e.from_ring().length(); }},
      {"drag", "", "linear: 2, square: 3, minimum_speed: 2.5",
       [](const Seen& e) { return e.toward({}, e.v.length() < 2.5 ? 0 : 2 + 3 * e.v.length()); }},
      {"wind", "average_direction", "drag: 9, average_speed: 4",
       [](const Seen& e) { return e.toward(e.axis * 4, 9); }},
      {"noise", "", "drag: 9, amplitude: 0", [](const Seen& e) { return e.toward({}, 9); }},
      {"vortex", "axis", vortex + ", local: true, decay: 1.5", local_vortex(1.5), nullptr},
      {"vortex", "axis", vortex + ", local: true, decay: -2", local_vortex(-2), nullptr},
      {"vortex", "axis", vortex + ", local: true", local_vortex(0), nullptr},
      {"vortex", "axis", vortex,
       [](const Seen& e) {
         return (e.p.unit() * -0.4 + e.v.cross(e.p)) * (2 / (1 + std::pow(e.p.length(), 3)));
       },
       nullptr},
  };
}

std::string text_of(Vector v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); }

/// Evaluates `v@f` on points with these attributes.
test::Result field_on(const std::string& points, const std::string& attributes, const std::string& field) {
  return test::run(fmt::format(R"(
nodes:
  p: {{type: set_attributes, geometry: {{type: points, {}}}, values: {{{}}}}}
outputs:
  p: {{type: set_attributes, geometry: $p, values: {{v@f: {}}}}}
)",
                               points, attributes, field));
}

void expect_formula(const Formula& formula, int variant, test::Dice& dice) {
  const Vector origin = dice.vector(1), axis = variant == 0 ? Vector{0, -2, 0} : dice.vector(3);
  const Rotation turn = variant == 2 ? dice.rotation() : Rotation{};
  std::string sockets = formula.sockets + ", position: " + text_of(variant == 2 ? Vector{9, 9, 9} : origin);
  if (variant == 2) {
    sockets +=
        fmt::format(", transform: {{type: transform, translation: {}, rotation: [{}, {}, {}, {}], scale: 3}}",
                    text_of(origin), turn.x, turn.y, turn.z, turn.w);
  }
  if (!formula.axis_socket.empty()) {
    sockets += fmt::format(", {}: {}", formula.axis_socket, variant == 3 ? "v@axis" : text_of(axis));
  }
  const bool ranged = formula.from_shape && variant % 2 == 1;
  if (ranged)
    sockets +=
        fmt::format(", min_range: 1, max_range: 3, range_from: {}", variant == 1 ? "position" : "shape");

  const test::Result result =
      field_on("count: 203, position: 'random_vector(-3, 3, 1)'",
               "velocity: 'random_vector(-3, 3, 2)', mass: 'random(0.01, 1, 3)', v@axis: " + text_of(axis),
               fmt::format("{{type: {}_field, {}}}", formula.type, sockets));
  const auto positions = result.attribute<Vector>("p", "position"),
             forces = result.attribute<Vector>("p", "f");
  const auto velocities = result.attribute<Vector>("p", "velocity");
  const auto masses = result.attribute<float>("p", "mass");
  for (size_t i = 0; i < positions.size(); ++i) {
    const Seen seen{Exact(positions[i]) - origin, velocities[i], Exact(turn * axis).unit(), masses[i]};
    const double r = ranged && variant == 3 ? formula.from_shape(seen) : seen.p.length();
    const Exact expected = ranged && (r < 1 || r > 3) ? Exact() : formula.force(seen);
    // Near the shape, the inverse square magnifies the rounding of r.
    const double tolerance = 2e-5 * (1 + expected.length()) * (1 + std::sqrt(expected.length()));
    ASSERT_LT((expected - forces[i]).length(), tolerance)
        << formula.type << ": " << sockets << ", point " << i;
  }
}

TEST(ForceFields, EachMatchesItsFormulaOnEveryTarget) {
  test::on_each_simd_target([] {
    test::Dice dice(1);
    for (const Formula& formula : formulas()) {
      for (int variant = 0; variant < 4; ++variant) expect_formula(formula, variant, dice);
    }
  });
}

TEST(ForceFields, ThereIsNoForceOnTheShapeEvenWhenItIsOblique) {
  for (const std::string field : {"spherical_field, position: position", "linear_field, direction: [1, 2, 3]",
                                  "spin_field, axis: [1, 2, 3]", "planar_field, normal: [1, 1, -1]",
                                  "conical_field, position: position"}) {
    const auto result = field_on("count: 50, position: 'vec(1, 2, 3) * index'", "mass: 1",
                                 "{constant: 1, linear: 1, inverse_square: 1, type: " + field + "}");
    for (const Vector force : result.attribute<Vector>("p", "f")) ASSERT_EQ(force, Vector{}) << field;
  }
}

TEST(ForceFields, RangesAndTheSideOfAConeAreInclusiveAndEnabledMayBeAField) {
  const auto pushed = [](const std::string& field) {
    std::string flags;
    for (const Vector force : field_on("count: 5, position: [index, 0, 2 * (index == 2)]", "mass: 1", field)
                                  .attribute<Vector>("p", "f")) {
      flags += force == Vector{} ? '-' : 'x';
    }
    return flags;
  };
  EXPECT_EQ(pushed("{type: spherical_field, constant: 1, min_range: 1, max_range: 3}"), "-xxx-");
  EXPECT_EQ(pushed("{type: conical_field, constant: 1, angle: 45}"), "--x--");
  EXPECT_EQ(pushed("{type: spherical_field, constant: 1, enabled: index > 2}"), "---xx");
}

TEST(ForceFields, AZeroAxisIsNoErrorWhereItIsNotUsed) {
  EXPECT_EQ(test::failure(R"(
outputs:
  p:
    type: apply_force_field
    geometry: {type: points, count: 3, position: [index, 0, 0]}
    selection: index > 0
    force: {type: spin_field, axis: position, constant: 1}
)"),
            "");
}

TEST(ForceFields, AZeroAxisIsAnErrorThatNamesTheNode) {
  for (const Formula& formula : formulas()) {
    if (formula.axis_socket.empty()) continue;
    for (const char* zero : {"0", "position"}) {
      const std::string error =
          test::failure(fmt::format(R"(
nodes:
  culprit: {{type: {}_field, {}: {}, {}}}
outputs:
  p: {{type: apply_force_field, geometry: {{type: points}}, force: $culprit}}
)",
                                    formula.type, formula.axis_socket, zero, formula.sockets));
      const bool unused = formula.type == "vortex" && formula.sockets.find("local") == std::string::npos;
      if (unused && zero[0] != '0') continue;
      EXPECT_NE(error.find(formula.axis_socket + " of " + formula.type + "_field is zero"), std::string::npos)
          << error;
      EXPECT_TRUE(zero[0] != '0' || error.find("culprit") != std::string::npos) << error;
    }
  }
}

/// The velocity of the air at the origin, on each substep of 100 seconds.
std::vector<Vector> air_over_time(const std::string& field) {
  return test::run(fmt::format(R"(
frames: {{end: 501, fps: 5}}
nodes:
  air: {{drag: 1, {}}}
  sim:
    type: simulation
    substeps: 4
    state: {{log: empty}}
    next:
      log:
        type: join_geometry
        geometry: [$log, {{type: set_attributes, geometry: {{type: points}}, values: {{v@air: $air}}}}]
outputs: {{log: $sim.log}}
)",
                               field))
      .attribute<Vector>("log", "air");
}

TEST(ForceFields, GustsAreSmoothUseTheirRangeAndFollowSubsteps) {
  for (const std::string field :
       {"type: wind_field, average_speed: 5, speed_variation: 2", "type: noise_field, amplitude: 2"}) {
    const std::vector<Vector> air = air_over_time(field);
    const float middle = field.find("wind") != std::string::npos ? 5 : 0;
    float low = 0, high = 0;
    int crossings = 0, repeats = 0;
    for (size_t i = 1; i < air.size(); ++i) {
      const float n = (air[i].x - middle) / 2, before = (air[i - 1].x - middle) / 2;
      ASSERT_LT(std::abs(n - before), 0.5F);
      low = std::min(low, n);
      high = std::max(high, n);
      crossings += n * before < 0 ? 1 : 0;
      repeats += n == before ? 1 : 0;
    }
    EXPECT_TRUE(low >= -1 && low < -0.6F && high > 0.6F && high <= 1) << field << low << " " << high;
    EXPECT_TRUE(crossings > 50 && crossings < 300) << field << crossings;
    EXPECT_LT(repeats, 100);
  }
}

TEST(ForceFields, TheWindVeersWithinItsVariationAndNeverBlowsBackward) {
  float widest = 0;
  for (const Vector air :
       air_over_time("type: wind_field, speed_variation: 3, direction_variation: [0, 0.5, 0]")) {
    ASSERT_TRUE(air.x >= 0 && air.z == 0 && std::abs(air.y) <= 0.5001F * air.x);
    widest = std::max(widest, air.x > 0 ? std::abs(air.y) / air.x : 0);
  }
  EXPECT_GT(widest, 0.3F);
}

TEST(ApplyForceField, SumsAddsAndScalesAnAccelerationByMass) {
  const test::Result result = test::run(R"(
nodes:
  p: {type: set_attributes, geometry: {type: points, count: 3}, values: {mass: 0.001 + 4 * index, force: [0, 0, 1]}}
  wind: {type: wind_field, drag: 2, average_speed: 3}
outputs:
  force: {type: apply_force_field, geometry: $p, force: [$wind, [0, 5, 0]], selection: index < 2}
  acceleration: {type: apply_force_field, geometry: $p, force: $wind, mode: acceleration}
)");
  const auto forces = result.attribute<Vector>("force", "force"),
             scaled = result.attribute<Vector>("acceleration", "force");
  EXPECT_NEAR(forces[0].x, 3 * 0.001 * 24, 1e-6);
  EXPECT_EQ(forces[1], (Vector{6, 5, 1}));
  EXPECT_EQ(forces[2], (Vector{0, 0, 1}));
  for (int i = 0; i < 3; ++i) EXPECT_NEAR(scaled[i].x, 6 * (0.001 + 4 * i), 1e-5);
}

TEST(Collection, TheLongestPathDecidesAndAnExcludeWinsATie) {
  const auto members = [](const std::string& sockets) {
    const auto result =
        field_on("count: 6",
                 R"x(name: "${if(index == 0, '/a', if(index == 1, '/a/b', if(index == 2, '/a/b/c', )x"
                 R"x(if(index == 3, '/ab', if(index == 4, 'loose', '')))))}")x",
                 "{type: collection, " + sockets + "}");
    std::string flags;
    for (const Vector flag : result.attribute<Vector>("p", "f")) flags += flag.x != 0 ? 'x' : '-';
    return flags;
  };
  EXPECT_EQ(members("includes: /a/"), "xxx---");
  EXPECT_EQ(members("includes: /"), "xxxxx-");
  EXPECT_EQ(members("includes: [/a, /a/b/c], excludes: /a/b"), "x-x---");
  EXPECT_EQ(members("includes: [/a, loose], excludes: /a"), "----x-");
  EXPECT_EQ(members("excludes: /a/b"), "x--xxx");
  EXPECT_EQ(members("includes: /a, expand: false"), "x-----");
  EXPECT_EQ(members("includes: /a, excludes: /a/b, include_root: false"), "-x----");
}

}  // namespace
}  // namespace scree
