#include "core/io/readers/builtin_fit.hpp"

#include <cmath>

#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

/// Past this a float may have lost digits of the number in the file.
constexpr float largest_exact = 16'777'215;

std::optional<Array> whole_numbers(const Array& numbers, Type type) {
  Array result(type, numbers.size());
  auto* out = result.edit_plane<int32_t>();
  for (size_t i = 0; i < numbers.size(); ++i) {
    if (numbers.type() == Type::Float) {
      const float value = numbers.plane<float>()[i];
      if (!(std::abs(value) <= largest_exact) || value != std::trunc(value)) return std::nullopt;
      out[i] = int32_t(value);
    } else {
      out[i] = numbers.ints()[i];
    }
    if (type == Type::Bool) out[i] = out[i] != 0 ? 1 : 0;
  }
  return result;
}

Array as_texts(const Array& numbers) {
  std::vector<std::string> texts;
  for (size_t i = 0; i < numbers.size(); ++i) {
    texts.push_back(numbers.type() == Type::Float ? fmt::format("{}", numbers.plane<float>()[i])
                                                  : fmt::format("{}", numbers.ints()[i]));
  }
  return Array::of(texts);
}

}  // namespace

bool may_fit(Type type, const Builtin& attribute, Domain domain) {
  if (attribute.is(Builtin::ReadOnly) && attribute.domain != domain) return false;
  if (type == attribute.type) return true;
  if (&attribute == &builtin::name) return is_scalar(type);
  if (type == Type::Vector) return attribute.type == Type::Color;
  return (type == Type::Int || type == Type::Float) &&
         (is_scalar(attribute.type) || &attribute == &builtin::scale);
}

std::optional<Array> fitted(std::string_view name, const Array& values, Domain domain) {
  const Builtin* known = find_builtin(name);
  if (known == nullptr) return values;
  if (!may_fit(values.type(), *known, domain)) return std::nullopt;
  if (widens_to(values.type(), known->type)) return widen(values, known->type);
  if (known->type == Type::String) return as_texts(values);
  if (known->type != Type::Color) return whole_numbers(values, known->type);
  Array colors(Type::Color, values.size());
  for (int p = 0; p < 3; ++p) std::copy_n(values.plane(p), values.size(), colors.edit_plane(p));
  return colors;
}

void warn_of_misfit(const Source& source, std::string_view heading, std::string_view builtin_name,
                    const std::string& name, Type type) {
  source.warn(fmt::format("{} is read as {}, as it does not fit the built-in {}", excerpt(heading),
                          spelling_of(name, type), builtin_name));
}

Attributes::Entry fit_to_points(const Source& source, const std::string& name, const Array& values,
                                bool is_taken) {
  if (std::optional<Array> fit = is_taken ? std::nullopt : fitted(name, values, Domain::Point))
    return {name, *std::move(fit)};
  warn_of_misfit(source, name, name, misfit_name(name), values.type());
  return {misfit_name(name), values};
}

}  // namespace scree::io
