// Arithmetic on fields, with the meanings that expressions have: dividing by zero gives 0, as do sqrt
// and log outside their domain and normalize of zero. Constants fold as the field is built.
#pragma once

#include "core/field/field.hpp"

namespace scree {

using BoolField = Field<bool>;
using IntField = Field<int32_t>;
using FloatField = Field<float>;
using VectorField = Field<Vector>;
using RotationField = Field<Rotation>;

FloatField operator+(const FloatField& a, const FloatField& b);
FloatField operator-(const FloatField& a, const FloatField& b);
FloatField operator*(const FloatField& a, const FloatField& b);
FloatField operator/(const FloatField& a, const FloatField& b);
FloatField operator-(const FloatField& a);
BoolField operator<(const FloatField& a, const FloatField& b);
BoolField operator<=(const FloatField& a, const FloatField& b);
BoolField operator>(const FloatField& a, const FloatField& b);
BoolField operator>=(const FloatField& a, const FloatField& b);
BoolField operator&&(const BoolField& a, const BoolField& b);
BoolField operator||(const BoolField& a, const BoolField& b);
BoolField operator!(const BoolField& a);

VectorField operator+(const VectorField& a, const VectorField& b);
VectorField operator-(const VectorField& a, const VectorField& b);
VectorField operator*(const VectorField& a, const VectorField& b);
VectorField operator*(const VectorField& a, const FloatField& b);
VectorField operator/(const VectorField& a, const FloatField& b);
VectorField operator-(const VectorField& a);
VectorField operator*(const RotationField& rotation, const VectorField& vector);
RotationField operator*(const RotationField& a, const RotationField& b);

namespace field {

/// `then` and `otherwise` have one type.
AnyField select(const BoolField& condition, const AnyField& then, const AnyField& otherwise);
template <class T>
Field<T> select(const BoolField& condition, const Field<T>& then,
                const std::type_identity_t<Field<T>>& otherwise) {
  return Field<T>(
      select(condition, static_cast<const AnyField&>(then), static_cast<const AnyField&>(otherwise)));
}
/// Whether every component is equal. `a` and `b` have one type.
BoolField equal(const AnyField& a, const AnyField& b);

FloatField min(const FloatField& a, const FloatField& b);
FloatField max(const FloatField& a, const FloatField& b);
FloatField clamp(const FloatField& x, const FloatField& low, const FloatField& high);
FloatField mix(const FloatField& from, const FloatField& to, const FloatField& t);
FloatField abs(const FloatField& x);
FloatField sign(const FloatField& x);
FloatField floor(const FloatField& x);
FloatField sqrt(const FloatField& x);
/// 0 to the power 0 is 1.
FloatField pow(const FloatField& base, const FloatField& exponent);
FloatField exp(const FloatField& x);
FloatField log(const FloatField& x);
FloatField sin(const FloatField& x);
FloatField cos(const FloatField& x);
FloatField acos(const FloatField& x);
FloatField atan2(const FloatField& y, const FloatField& x);
FloatField tan(const FloatField& x);
/// Like acos, it takes an argument past 1 or -1 as that bound.
FloatField asin(const FloatField& x);
FloatField atan(const FloatField& x);
/// Division that rounds down, and its remainder, which has the sign of `b`.
FloatField floor_divide(const FloatField& a, const FloatField& b);
FloatField modulo(const FloatField& a, const FloatField& b);
IntField floor_divide_ints(const IntField& a, const IntField& b);
IntField modulo_ints(const IntField& a, const IntField& b);

VectorField vec(const FloatField& x, const FloatField& y, const FloatField& z);
FloatField component(const AnyField& vector, int axis);
FloatField dot(const VectorField& a, const VectorField& b);
VectorField cross(const VectorField& a, const VectorField& b);
FloatField length(const VectorField& a);
VectorField normalize(const VectorField& a);
RotationField inverse(const RotationField& rotation);
/// Normalized, and the identity where all four are zero.
RotationField quaternion(const FloatField& x, const FloatField& y, const FloatField& z, const FloatField& w);
/// About X, then Y, then Z, on fixed axes.
RotationField euler(const VectorField& degrees);
/// The identity for a zero axis.
RotationField axis_angle(const VectorField& axis, const FloatField& degrees);
/// At a steady rate, the short way round.
RotationField slerp(const RotationField& from, const RotationField& to, const FloatField& t);

}  // namespace field
}  // namespace scree
