#include "core/field/build/math.hpp"

#include <numbers>

#include "core/field/build/expression.hpp"

namespace scree {
namespace {

using field::Op;
using field::operation;

template <class T = float>
Field<T> scalar(Op op, const AnyField& a) {
  return field::from_plane<T>(operation(op, a.planes[0]));
}

template <class T = float>
Field<T> scalar(Op op, const AnyField& a, const AnyField& b) {
  return field::from_plane<T>(operation(op, a.planes[0], b.planes[0]));
}

/// `b` is a vector or a float.
VectorField per_axis(Op op, const VectorField& a, const AnyField& b) {
  VectorField result;
  for (int p = 0; p < 3; ++p) {
    result.planes[p] = operation(op, a.planes[p], b.planes[b.type == Type::Vector ? p : 0]);
  }
  return result;
}

VectorField imaginary(const RotationField& q) {
  return field::vec(field::component(q, 0), field::component(q, 1), field::component(q, 2));
}

FloatField real(const RotationField& q) { return field::component(q, 3); }

RotationField from_parts(const VectorField& imaginary, const FloatField& real) {
  RotationField result;
  result.planes = {imaginary.planes[0], imaginary.planes[1], imaginary.planes[2], real.planes[0]};
  return result;
}

/// Whole quarter turns are taken out in degrees, where that is exact, so half a turn is exactly that.
RotationField about_unit_axis(const VectorField& axis, const FloatField& degrees) {
  using namespace field;
  const FloatField quarters = floor(degrees / 180.0F + 0.5F);
  const FloatField rest = (degrees - quarters * 180.0F) * (std::numbers::pi_v<float> / 360);
  const FloatField quadrant = quarters - floor(quarters * 0.25F) * 4.0F;
  const FloatField s = sin(rest), c = cos(rest);
  const BoolField odd = equal(quadrant, FloatField(1)) || equal(quadrant, FloatField(3));
  const FloatField sine = select(odd, c, s), cosine = select(odd, -s, c);
  const FloatField flip = select(quadrant >= 2.0F, FloatField(-1), 1.0F);
  // Adding zero turns -0 into 0, which reads better wherever the rotation is printed.
  return from_parts(axis * (sine * flip) + Vector{}, cosine * flip + 0.0F);
}

}  // namespace

FloatField operator+(const FloatField& a, const FloatField& b) { return scalar(Op::Add, a, b); }
FloatField operator-(const FloatField& a, const FloatField& b) { return scalar(Op::Subtract, a, b); }
FloatField operator*(const FloatField& a, const FloatField& b) { return scalar(Op::Multiply, a, b); }
FloatField operator/(const FloatField& a, const FloatField& b) { return scalar(Op::Divide, a, b); }
FloatField operator-(const FloatField& a) { return scalar(Op::Negate, a); }
BoolField operator<(const FloatField& a, const FloatField& b) { return scalar<bool>(Op::Less, a, b); }
BoolField operator<=(const FloatField& a, const FloatField& b) { return scalar<bool>(Op::LessEqual, a, b); }
BoolField operator>(const FloatField& a, const FloatField& b) { return b < a; }
BoolField operator>=(const FloatField& a, const FloatField& b) { return b <= a; }
BoolField operator&&(const BoolField& a, const BoolField& b) { return scalar<bool>(Op::And, a, b); }
BoolField operator||(const BoolField& a, const BoolField& b) { return scalar<bool>(Op::Or, a, b); }
BoolField operator!(const BoolField& a) { return scalar<bool>(Op::Not, a); }

VectorField operator+(const VectorField& a, const VectorField& b) { return per_axis(Op::Add, a, b); }
VectorField operator-(const VectorField& a, const VectorField& b) { return per_axis(Op::Subtract, a, b); }
VectorField operator*(const VectorField& a, const VectorField& b) { return per_axis(Op::Multiply, a, b); }
VectorField operator*(const VectorField& a, const FloatField& b) { return per_axis(Op::Multiply, a, b); }
VectorField operator/(const VectorField& a, const FloatField& b) { return per_axis(Op::Divide, a, b); }
VectorField operator-(const VectorField& a) { return per_axis(Op::Negate, a, FloatField()); }

VectorField operator*(const RotationField& rotation, const VectorField& vector) {
  if (rotation.constant() == Rotation{}) return vector;
  const VectorField axis = imaginary(rotation);
  const VectorField twice = field::cross(axis + axis, vector);
  return vector + twice * real(rotation) + field::cross(axis, twice);
}

RotationField operator*(const RotationField& a, const RotationField& b) {
  const VectorField u = imaginary(a), v = imaginary(b);
  return from_parts(v * real(a) + u * real(b) + field::cross(u, v), real(a) * real(b) - field::dot(u, v));
}

namespace field {

AnyField select(const BoolField& condition, const AnyField& then, const AnyField& otherwise) {
  AnyField result(then.type, {});
  for (int p = 0; p < plane_count(then.type); ++p) {
    result.planes[p] = operation(Op::Select, condition.planes[0], then.planes[p], otherwise.planes[p]);
  }
  return result;
}

BoolField equal(const AnyField& a, const AnyField& b) {
  if (a.type == Type::String) {
    const std::optional<std::string> first = a.constant_text(), second = b.constant_text();
    if (first && second) return *first == *second;
  }
  const Op op = has_float_planes(a.type) ? Op::Equal : Op::EqualInt;
  BoolField all = true;
  for (int p = 0; p < plane_count(a.type); ++p) {
    all = all && from_plane<bool>(operation(op, a.planes[p], b.planes[p]));
  }
  return all;
}

FloatField min(const FloatField& a, const FloatField& b) { return scalar(Op::Min, a, b); }
FloatField max(const FloatField& a, const FloatField& b) { return scalar(Op::Max, a, b); }
FloatField clamp(const FloatField& x, const FloatField& low, const FloatField& high) {
  return min(max(x, low), high);
}
FloatField mix(const FloatField& from, const FloatField& to, const FloatField& t) {
  return from * (1.0F - t) + to * t;  // Exact at both ends, which from + (to - from) * t is not.
}
FloatField abs(const FloatField& x) { return scalar(Op::Abs, x); }
FloatField sign(const FloatField& x) {
  return select(x > 0.0F, FloatField(1), select(x < 0.0F, FloatField(-1), 0.0F));
}
FloatField floor(const FloatField& x) { return scalar(Op::Floor, x); }
FloatField sqrt(const FloatField& x) { return scalar(Op::Sqrt, x); }

VectorField vec(const FloatField& x, const FloatField& y, const FloatField& z) {
  VectorField result;
  result.planes = {x.planes[0], y.planes[0], z.planes[0]};
  return result;
}

FloatField component(const AnyField& vector, int axis) { return from_plane<float>(vector.planes[axis]); }

FloatField dot(const VectorField& a, const VectorField& b) {
  const VectorField products = a * b;
  return component(products, 0) + component(products, 1) + component(products, 2);
}

VectorField cross(const VectorField& a, const VectorField& b) {
  const auto term = [&](int i, int j) {
    return component(a, i) * component(b, j) - component(a, j) * component(b, i);
  };
  return vec(term(1, 2), term(2, 0), term(0, 1));
}

FloatField length(const VectorField& a) { return sqrt(dot(a, a)); }
VectorField normalize(const VectorField& a) { return a / length(a); }
RotationField inverse(const RotationField& rotation) {
  return from_parts(Vector{} - imaginary(rotation), real(rotation));
}

RotationField quaternion(const FloatField& x, const FloatField& y, const FloatField& z, const FloatField& w) {
  const FloatField size = sqrt(x * x + y * y + z * z + w * w);
  return select(size > 0.0F, from_parts(vec(x, y, z) / size, w / size), Rotation{});
}

RotationField euler(const VectorField& degrees) {
  return about_unit_axis(Vector{0, 0, 1}, component(degrees, 2)) *
         about_unit_axis(Vector{0, 1, 0}, component(degrees, 1)) *
         about_unit_axis(Vector{1, 0, 0}, component(degrees, 0));
}

RotationField axis_angle(const VectorField& axis, const FloatField& degrees) {
  return select(length(axis) > 0.0F, about_unit_axis(normalize(axis), degrees), Rotation{});
}

RotationField slerp(const RotationField& from, const RotationField& to, const FloatField& t) {
  const RotationField between = inverse(from) * to;
  const VectorField axis = imaginary(between) * select(real(between) < 0.0F, FloatField(-1), 1.0F);
  const FloatField half_angle = atan2(length(axis), abs(real(between))) * t;
  return from * from_parts(normalize(axis) * sin(half_angle), cos(half_angle));
}

}  // namespace field
}  // namespace scree
