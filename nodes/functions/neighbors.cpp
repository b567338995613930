// Sums over neighbor lists, and the smoothing kernels of particle fluids.
#include "core/field/build/neighbors.hpp"

#include <numbers>

#include "core/field/build/inputs.hpp"
#include "nodes/functions/overloads.hpp"

namespace scree::functions {
namespace {

using enum Type;
using Reads = Function::Reads;

constexpr float pi = std::numbers::pi_v<float>;

field::NeighborList list_of(const Value& value) { return value.as<field::NeighborList>(); }

VectorField offset() {
  const VectorField position = field::attribute<scree::Vector>(builtin::position);
  return VectorField(field::other(position)) - position;
}

template <auto reduce>
void add_reduction(Registry& registry, const char* name, const char* description) {
  Overloads overloads(registry, name, {"neighbors", "value"}, description, Reads::Pairs);
  for (const Type type : {Int, Float, Vector, Color}) {
    overloads.add({Neighbors, type}, type,
                  [](Arguments a) -> Value { return reduce(list_of(a[0]), a[1].field()); });
  }
}

Value mean(Arguments a) {
  const Value sum = field::neighbor_sum(list_of(a[0]), a[1].field());
  return per_component(std::array{sum, Value(widen(field::neighbor_count(list_of(a[0])), Float))},
                       field::Op::Divide);
}

// The kernels work in units of h, since h to the ninth is past the range of floats for small particles.
// A radius that is not positive gives 0.

FloatField reciprocal(const FloatField& h) { return 1.0F / field::max(h, 0.0F); }

FloatField poly6(const FloatField& d, const FloatField& h) {
  const FloatField unit = reciprocal(h), t = field::max((h - d) * (h + d), 0.0F) * (unit * unit);
  return t * t * t * (unit * unit * unit * (315 / (64 * pi)));
}

FloatField spiky(const FloatField& d, const FloatField& h) {
  const FloatField unit = reciprocal(h), t = field::max(h - d, 0.0F) * unit;
  return t * t * t * (unit * unit * unit * (15 / pi));
}

FloatField spiky_slope(const FloatField& d, const FloatField& h) {
  const FloatField unit = reciprocal(h), t = field::max(h - d, 0.0F) * unit;
  return t * t * (unit * unit * unit * unit * (-45 / pi));
}

}  // namespace

void add_neighbors(Registry& registry) {
  Overloads other(registry, "other", {"value"}, "", Reads::Neighbor);
  for (const Type type : field_types)
    other.on(type, [](Arguments a) -> Value { return field::other(a[0].field()); });
  Overloads(registry, "other.offset", {}, "", Reads::Neighbor).on(Vector, [](Arguments) -> Value {
    return offset();
  });
  Overloads(registry, "other.distance", {}, "", Reads::Neighbor).on(Float, [](Arguments) -> Value {
    return field::length(offset());
  });

  Overloads(registry, "neighbor_count", {"neighbors"}, "How many neighbors the point has.", Reads::Element)
      .add({Neighbors}, Int, [](Arguments a) -> Value { return field::neighbor_count(list_of(a[0])); });
  Overloads(registry, "neighbor_index", {"neighbors", "k"},
            "The index of the point's neighbor number k, counting from 0; -1 past the end.", Reads::Element)
      .add({Neighbors, Int}, Int,
           [](Arguments a) -> Value { return field::neighbor_index(list_of(a[0]), int_of(a[1])); });
  add_reduction<field::neighbor_sum>(
      registry, "neighbor_sum",
      "The sum of the value over the point's neighbors. In it, `other.position` or `other.f@heat` reads the "
      "neighbor, `other.offset` leads to it, and `other.distance` is how far that is.");
  add_reduction<field::neighbor_min>(registry, "neighbor_min",
                                     "The least value over the neighbors, or 0 if there are none.");
  add_reduction<field::neighbor_max>(registry, "neighbor_max",
                                     "The greatest value over the neighbors, or 0 if there are none.");
  Overloads means(registry, "neighbor_mean", {"neighbors", "value"},
                  "The mean over the neighbors, or 0 if there are none.", Reads::Pairs);
  for (const Type type : {Float, Vector, Color}) means.add({Neighbors, type}, type, mean);

  Overloads(registry, "poly6", {"d", "h"}, "The kernel for densities: 315(h² − d²)³/(64πh⁹), and 0 beyond h.")
      .on(Float, binary<poly6>);
  Overloads(registry, "spiky", {"d", "h"}, "The kernel for pressure: 15(h − d)³/(πh⁶), and 0 beyond h.")
      .on(Float, binary<spiky>);
  Overloads(registry, "spiky_slope", {"d", "h"}, "The slope of `spiky`: −45(h − d)²/(πh⁶), and 0 beyond h.")
      .on(Float, binary<spiky_slope>);
}

}  // namespace scree::functions
