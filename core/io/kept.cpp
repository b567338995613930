#include "core/io/kept.hpp"

#include <fmt/core.h>

#include <set>

#include "core/base/hash.hpp"
#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"

namespace scree::io {
namespace {

// Bakes store these names, the layout and the checksums, so none of them can change.

/// A text on every point: for each column its attribute, plane, scalar and heading, each ended by a zero
/// byte.
constexpr std::string_view layout_name = ".kept";
constexpr std::array<std::string_view, 10> scalar_names{"int8",   "uint8",   "int16",   "uint16", "int32",
                                                        "uint32", "float32", "float64", "int64",  "uint64"};

std::string part_name(size_t column, std::string_view part) {
  return fmt::format(".kept.{}.{}", column, part);
}
std::string checksum_name(std::string_view attribute) { return fmt::format(".kept.sum.{}", attribute); }

Array checksums_of(const Array& array) {
  Array sums(Type::Int, array.size());
  Word* out = sums.edit_plane();
  parallel_for(array.size(), light_grain, [&](size_t begin, size_t end) {
    for (size_t i = begin; i < end; ++i) {
      uint64_t sum = 0;
      if (array.type() == Type::String) {
        for (const char c : array.text(i)) sum = hash_combine(sum, static_cast<uint8_t>(c));
      } else {
        for (int p = 0; p < plane_count(array.type()); ++p) sum = hash_combine(sum, array.plane(p)[i]);
      }
      out[i] = Word(sum);
    }
  });
  return sums;
}

bool is_as_read(const Attributes& points, std::string_view attribute) {
  const Array *now = points.find(attribute), *then = points.find(checksum_name(attribute));
  return now != nullptr && then != nullptr && same_values(checksums_of(*now), *then);
}

/// Empty unless all points have the same.
std::string_view layout_of(const Attributes& points) {
  const Array* layouts = points.find(layout_name);
  if (layouts == nullptr || layouts->type() != Type::String) return {};
  const auto rows = layouts->ints();
  if (std::ranges::adjacent_find(rows, std::not_equal_to()) != rows.end()) return {};
  const ObjectPtr& layout = rows.empty() ? layouts->table().back() : layouts->table()[rows[0]];
  return layout ? std::string_view(static_cast<const Text&>(*layout).value) : std::string_view();
}

std::string_view take_field(std::string_view& layout) {
  const std::string_view field = layout.substr(0, layout.find('\0'));
  layout.remove_prefix(std::min(field.size() + 1, layout.size()));
  return field;
}

Array part_of(const Attributes& points, size_t column, std::string_view part, Type type) {
  const Array* array = points.find(part_name(column, part));
  return array != nullptr && array->type() == type ? *array : Array();
}

/// The coordinates of a component's points on one axis.
class Axis {
 public:
  Axis(const Array& positions, std::span<const KeptColumn> columns, int axis)
      : rounded_(positions.plane<float>(axis)) {
    for (const KeptColumn& column : columns) {
      if (column.attribute == builtin::position.name && column.plane == axis && column.has_values())
        kept_ = &column;
    }
  }
  /// Each point is judged by itself, so one that was moved does not cost the others their digits.
  double operator[](size_t i) const {
    return kept_ != nullptr && float(kept_->value(i)) == rounded_[i] ? kept_->value(i) : rounded_[i];
  }

 private:
  const float* rounded_;
  const KeptColumn* kept_ = nullptr;
};

std::vector<KeptColumn> stored_columns(const Attributes& points) {
  std::vector<KeptColumn> columns;
  for (std::string_view layout = layout_of(points); !layout.empty();) {
    const size_t index = columns.size();
    KeptColumn& column = columns.emplace_back();
    column.attribute = take_field(layout);
    column.plane = int(parse_integer(take_field(layout)).value_or(0) & 3);
    if (const auto* found = std::ranges::find(scalar_names, take_field(layout)); found != scalar_names.end())
      column.scalar = Scalar(found - scalar_names.begin());
    column.heading = take_field(layout);
    column.high = part_of(points, index, "high", Type::Int);
    if (column.high.type() == Type::Int) column.low = part_of(points, index, "low", Type::Int);
    column.spellings = part_of(points, index, "spelling", Type::String);
  }
  return columns;
}

}  // namespace

void KeptColumn::set_values(std::span<const double> values) {
  low = Array(Type::Int, values.size());
  high = Array(Type::Int, values.size());
  Word *lows = low.edit_plane(), *highs = high.edit_plane();
  for (const double value : values) {
    *lows++ = Word(std::bit_cast<uint64_t>(value));
    *highs++ = Word(std::bit_cast<uint64_t>(value) >> 32U);
  }
}

void keep_columns(Attributes& points, std::span<const KeptColumn> columns) {
  std::string layout;
  std::set<std::string> attributes;
  for (size_t c = 0; c < columns.size(); ++c) {
    const KeptColumn& column = columns[c];
    std::string heading = column.heading;
    std::erase(heading, '\0');
    layout += fmt::format("{1}{0}{2}{0}{3}{0}{4}{0}", '\0', column.attribute, column.plane,
                          column.scalar ? scalar_names[size_t(*column.scalar)] : "", heading);
    if (!column.has_values()) continue;
    points.set(part_name(c, "low"), column.low);
    points.set(part_name(c, "high"), column.high);
    if (column.spellings.type() == Type::String) points.set(part_name(c, "spelling"), column.spellings);
    attributes.insert(column.attribute);
  }
  points.set(layout_name, Array::filled(Type::String, points.size(), std::make_shared<Text>(layout)));
  for (const std::string& name : attributes) {
    if (const Array* array = points.find(name)) points.set(checksum_name(name), checksums_of(*array));
  }
  if (points.find(builtin::id.name) == nullptr)
    points.set(checksum_name(builtin::id.name), checksums_of(read(points, builtin::id)));
}

bool has_kept_digits(const Attributes& points) {
  for (const auto& [name, array] : points) {
    if (!is_kept_attribute(name) || !name.ends_with(".low") || array.type() != Type::Int) continue;
    const Array* high = points.find(name.substr(0, name.size() - 3) + "high");
    if (high != nullptr && loss_in(std::array{KeptColumn{.low = array, .high = *high}}, {})) return true;
  }
  return false;
}

std::vector<KeptColumn> kept_columns(const Attributes& points) {
  std::vector<KeptColumn> columns = stored_columns(points);
  std::unordered_map<std::string, bool> verdicts;
  for (KeptColumn& column : columns) {
    const auto [verdict, is_new] = verdicts.try_emplace(column.attribute);
    if (is_new) {
      verdict->second = column.has_values() ? is_as_read(points, column.attribute)
                                            : points.find(column.attribute) != nullptr;
    }
    column.is_current = verdict->second;
  }
  return columns;
}

bool has_row_numbers_as_ids(const Attributes& points) {
  const std::vector<KeptColumn> columns = stored_columns(points);
  return std::ranges::count(columns, builtin::id.name, &KeptColumn::attribute) == 0 &&
         is_as_read(points, builtin::id.name);
}

bool is_kept_attribute(std::string_view name) { return name.starts_with(layout_name); }

std::optional<std::string> loss_in(std::span<const KeptColumn> columns, std::string_view attribute) {
  std::vector<Rounding> axes;
  for (const KeptColumn& column : columns) {
    if (column.attribute != attribute || !column.has_values()) continue;
    Rounding& axis = axes.emplace_back();
    for (size_t i = 0; i < column.low.size(); ++i) axis.add(column.value(i));
  }
  const Rounding* worst = Rounding::worst_of(axes);
  return worst != nullptr ? std::optional(worst->example()) : std::nullopt;
}

std::array<double, 3> median_place(const Geometry& geometry) {
  size_t total = 0;
  for (const ComponentKind kind : all_components) total += geometry.size(kind);
  const Scratch<double> values(total);
  std::array<double, 3> place{};
  for (int axis = 0; axis < 3; ++axis) {
    double* end = values.begin();
    for (const ComponentKind kind : all_components) {
      if (geometry.size(kind) == 0) continue;
      const Array positions = read(geometry.find(kind)->points(), builtin::position);
      const std::vector<KeptColumn> columns = stored_columns(geometry.find(kind)->points());
      const Axis coordinates(positions, columns, axis);
      for (size_t i = 0; i < positions.size(); ++i) {
        if (std::isfinite(coordinates[i])) *end++ = coordinates[i];
      }
    }
    if (end == values.begin()) continue;
    double* middle = values.begin() + (end - values.begin() - 1) / 2;
    std::nth_element(values.begin(), middle, end);
    place[axis] = *middle;
  }
  return place;
}

void move_to_origin(Component& component, const std::array<double, 3>& place) {
  const Array positions = read(component.points(), builtin::position);
  const std::vector<KeptColumn> columns = stored_columns(component.points());
  Array moved(Type::Vector, positions.size());
  for (int axis = 0; axis < 3; ++axis) {
    const Axis coordinates(positions, columns, axis);
    auto* out = moved.edit_plane<float>(axis);
    parallel_for(positions.size(), light_grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) out[i] = float(coordinates[i] - place[axis]);
    });
  }
  component.points().set(builtin::position.name, std::move(moved));
}

}  // namespace scree::io
