// Random values per element, and smooth noise.
#include <numbers>

#include "core/field/build/inputs.hpp"
#include "core/field/build/noise.hpp"
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using enum Type;

/// Each function has streams of its own, so that two of them with one seed are unrelated.
enum Stream : int32_t { OfFloat = 0, OfVector = 1, OfRotation = 4 };

FloatField uniform(Arguments a, size_t seed_at, int32_t stream) {
  return field::random(field::attribute<int32_t>(builtin::id), a.size() > seed_at ? int_of(a[seed_at]) : 0,
                       stream);
}

Value random_float(Arguments a) {
  return float_of(a[0]) + (float_of(a[1]) - float_of(a[0])) * uniform(a, 2, OfFloat);
}

Value random_vector(Arguments a) {
  const VectorField unit =
      field::vec(uniform(a, 2, OfVector), uniform(a, 2, OfVector + 1), uniform(a, 2, OfVector + 2));
  return vector_of(a[0]) + (vector_of(a[1]) - vector_of(a[0])) * unit;
}

/// Shoemake's method, which is uniform over all rotations.
Value random_rotation(Arguments a) {
  constexpr float turn = 2 * std::numbers::pi_v<float>;
  const FloatField share = uniform(a, 0, OfRotation);
  const FloatField first = uniform(a, 0, OfRotation + 1) * turn,
                   second = uniform(a, 0, OfRotation + 2) * turn;
  const FloatField r = field::sqrt(1.0F - share), s = field::sqrt(share);
  return field::quaternion(r * field::sin(first), r * field::cos(first), s * field::sin(second),
                           s * field::cos(second));
}

template <auto function>
void add_noise(Registry& registry, const char* name, Type result, const char* description) {
  const Body body = [](Arguments a) -> Value {
    return function(vector_of(a[0]), a.size() > 2 ? float_of(a[2]) : 0.0F, a.size() > 1 ? int_of(a[1]) : 0);
  };
  Overloads(registry, name, {"position", "seed", "time"}, description)
      .add({Vector}, result, body)
      .add({Vector, Int}, result, body)
      .add({Vector, Int, Float}, result, body);
}

template <auto function>
void add_cells(Registry& registry, const char* name, const char* description) {
  const Body body = [](Arguments a) -> Value {
    return function(vector_of(a[0]), a.size() > 1 ? int_of(a[1]) : 0);
  };
  Overloads(registry, name, {"position", "seed"}, description)
      .add({Vector}, Float, body)
      .add({Vector, Int}, Float, body);
}

Value fractal_noise(Arguments a) {
  return field::fractal_noise(vector_of(a[0]), a.size() > 1 ? int_of(a[1]) : 4,
                              a.size() > 2 ? int_of(a[2]) : 0);
}

}  // namespace

void add_randomness(Registry& registry) {
  constexpr auto element = Function::Reads::Element;
  Overloads(registry, "random", {"min", "max", "seed"},
            "A number spread evenly from min to max. It depends only on the element's `id` and the seed, "
            "which is 0 "
            "if left out.",
            element)
      .add({Float, Float}, Float, random_float)
      .add({Float, Float, Int}, Float, random_float);
  Overloads(registry, "random_vector", {"min", "max", "seed"},
            "Like `random`, with each component on its own.", element)
      .add({Vector, Vector}, Vector, random_vector)
      .add({Vector, Vector, Int}, Vector, random_vector);
  Overloads(registry, "random_rotation", {"seed"}, "Like `random`, spread evenly over all rotations.",
            element)
      .add({}, Rotation, random_rotation)
      .add({Int}, Rotation, random_rotation);

  add_noise<field::noise>(
      registry, "noise", Float,
      "Smooth noise in [-1, 1] that swings about once per unit of position or time. The seed "
      "and the time are 0 if left out.");
  add_noise<field::noise_vector>(registry, "noise_vector", Vector, "Three unrelated noises.");
  add_noise<field::curl_noise>(
      registry, "curl_noise", Vector,
      "A swirling flow with a speed of about 1, which neither gathers nor spreads what it "
      "carries.");
  Overloads(registry, "fractal_noise", {"position", "octaves", "seed"},
            "Layers of `noise`, each twice as fine and half as strong as the last, in [-1, 1]. There are "
            "from 1 to 24 octaves, and 4 if left out.")
      .add({Vector}, Float, fractal_noise)
      .add({Vector, Int}, Float, fractal_noise)
      .add({Vector, Int, Int}, Float, fractal_noise);
  add_cells<field::cell_noise>(registry, "cell_noise",
                               "A number in [0, 1) that is the same throughout each Voronoi cell. Each unit "
                               "cube holds the site of one cell, at a random place.");
  add_cells<field::cell_distance>(registry, "cell_distance", "The distance to the site of that cell.");
}

}  // namespace scree::functions
