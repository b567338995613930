#include "core/io/readers/gltf_attributes.hpp"

#include "core/base/execution.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/readers/builtin_fit.hpp"
#include "core/io/readers/columns.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

constexpr size_t max_extras = 4096;

bool fits_int(double value) { return value >= INT32_MIN && value <= INT32_MAX; }

/// Below 2^24, a float is as near as anybody expects.
void warn_if_rounded(GltfFile& file, std::string_view what, double value) {
  if (std::abs(value) > 0x1p24 &&
      (std::abs(value) > std::numeric_limits<float>::max() || float(value) != value))
    file.warn(fmt::format("{} is rounded, as it has numbers with more digits than 32 bits hold", what),
              "subtract an offset in the file, or store them as text");
}

/// Our writer notes each attribute's type in its accessor's extras.
Type custom_type(const JsonValue& accessor, const GltfValues& values) {
  if (const JsonValue note = accessor.member("extras").member("type"); note.kind() == JsonValue::Kind::Text) {
    const std::optional<Type> noted = type_named(note.text());
    if (noted && is_plain(*noted) && size_t(plane_count(*noted)) == values.width) return *noted;
  }
  if (values.width > 1) return Type::Vector;
  constexpr size_t float_type = 5126;
  const bool is_whole =
      accessor.member("componentType").whole() != float_type && !accessor.member("normalized").flag(false);
  return is_whole ? Type::Int : Type::Float;
}

/// The numbers of a list of two to four. None for anything else.
std::vector<double> vector_parts(const JsonValue& value) {
  std::vector<double> parts;
  if (value.kind() != JsonValue::Kind::List || value.size() < 2 || value.size() > 4) return {};
  for (const JsonValue& item : value.items()) {
    if (!item.is_number() && item.kind() != JsonValue::Kind::Bool) return {};
    parts.push_back(item.is_number() ? item.number() : double(item.flag(false)));
  }
  return parts;
}

class Extras {
 public:
  Extras(GltfFile& file, std::span<const std::string_view> taken) : file_(file), taken_(taken) {}

  /// An int among floats becomes one, so all must be seen before any is read.
  void survey(const JsonValue& extras) {
    for (const std::string& key : extras.keys()) {
      const JsonValue value = extras.member(key);
      if (value.kind() == JsonValue::Kind::Real || (value.is_number() && !fits_int(value.number())))
        has_floats_.insert(key);
    }
  }

  Attributes row_of(const JsonValue& extras) {
    Attributes row(1);
    for (const std::string& key : extras.keys()) {
      const JsonValue value = extras.member(key);
      const std::string name = attribute_name(key);
      if (!value) continue;
      const auto as_float = [&](double number) {
        warn_if_rounded(file_, "the extra " + excerpt(key), number);
        return float(number);
      };
      std::vector<double> parts = vector_parts(value);
      if (name.empty()) {
        left_out_.insert(excerpt(key));
      } else if (value.kind() == JsonValue::Kind::Bool) {
        set(row, name, Array::filled(1, value.flag(false)));
      } else if (value.kind() == JsonValue::Kind::Text) {
        set(row, name, Array::of(std::vector{std::string(value.text())}));
      } else if (value.is_number() && is_int(key, name, value.number())) {
        set(row, name, Array::filled(1, int32_t(value.number())));
      } else if (value.is_number()) {
        set(row, name, Array::filled(1, as_float(value.number())));
      } else if (!parts.empty()) {
        if (parts.size() == 4 && name != builtin::color.name)
          set(row, name + "_w", Array::filled(1, as_float(parts[3])));
        parts.resize(3);
        set(row, name, Array::filled(1, Vector{as_float(parts[0]), as_float(parts[1]), as_float(parts[2])}));
      } else {
        left_out_.insert(excerpt(key));
      }
    }
    return row;
  }

  size_t name_count() const { return is_text_.size(); }

  void warn_of_losses() {
    if (left_out_.empty()) return;
    constexpr size_t most_named = 5;
    std::vector<std::string> keys(left_out_.begin(), left_out_.end());
    if (keys.size() > most_named) {
      keys.resize(most_named);
      keys.back() = fmt::format("{} more", left_out_.size() - most_named + 1);
    }
    file_.warn(fmt::format("extras that are no named number, text or vector are left out: {}", listed(keys)));
  }

 private:
  bool is_int(const std::string& key, const std::string& name, double number) const {
    const Builtin* known = find_builtin(name);
    const bool wants_int = known != nullptr && known->type == Type::Int && number == std::trunc(number);
    return fits_int(number) && (wants_int || !has_floats_.contains(key));
  }

  void set(Attributes& row, const std::string& name, const Array& value) {
    auto [fit_name, fit] = fit_to_points(file_.source, name, value, std::ranges::count(taken_, name) > 0);
    const bool text = fit.type() == Type::String;
    if (is_text_.size() == max_extras && !is_text_.contains(fit_name)) {
      file_.warn(fmt::format("extras are left out, as they have more than {} names", max_extras));
    } else if (is_text_.try_emplace(fit_name, text).first->second == text) {
      row.set(fit_name, std::move(fit));
    } else {
      file_.warn(fmt::format(
          "the extra {} is text on some nodes only, and is left out where it differs from the first",
          excerpt(name)));
    }
  }

  GltfFile& file_;
  std::span<const std::string_view> taken_;
  std::set<std::string> has_floats_, left_out_;
  std::map<std::string, bool> is_text_;
};

}  // namespace

Array as_array(const GltfValues& values, Type type, size_t first) {
  Array array(type, values.count);
  for (int p = 0; p < plane_count(type); ++p) {
    Word* words = array.edit_plane(p);
    for (size_t i = 0; i < values.count; ++i) {
      const double value = first + p < values.width ? values.row(i)[first + p] : 0;
      words[i] = has_float_planes(type) ? std::bit_cast<Word>(float(value))
                 : type == Type::Bool   ? Word(value != 0)
                                        : Word(int32_t(value));
    }
  }
  return array;
}

void add_custom(GltfFile& file, Attributes& points, std::string_view semantic, const JsonValue& accessor,
                const GltfValues& values, std::span<const std::string_view> taken) {
  if (accessor.member("type").text().starts_with("MAT"))
    return file.warn(fmt::format("the attribute {} is left out, as it holds matrices", excerpt(semantic)));
  const JsonValue extras = accessor.member("extras"), texts = extras.member("texts");
  std::string name = attribute_name(semantic.substr(1));
  // Other exporters write these names in capitals.
  if (!extras.member("type") && !texts &&
      std::ranges::none_of(name, [](char c) { return c >= 'a' && c <= 'z'; }))
    name = lower_case(name);
  if (name.empty()) name = misfit_name(name);
  Type type = custom_type(accessor, values);
  if (type == Type::Int && !std::ranges::all_of(values.numbers, fits_int)) type = Type::Float;
  const std::string what = "the attribute " + excerpt(semantic);
  for (size_t i = 0; has_float_planes(type) && i < values.numbers.size(); ++i) {
    if (std::isfinite(values.numbers[i])) warn_if_rounded(file, what, values.numbers[i]);
  }
  Array array = as_array(values, type);
  if (type == Type::Int && texts.kind() == JsonValue::Kind::List) {
    std::vector<std::string> table, rows;
    for (const JsonValue& text : texts.items())
      table.emplace_back(text.kind() == JsonValue::Kind::Text ? text.text() : "");
    for (const int32_t row : array.ints()) rows.push_back(size_t(row) < table.size() ? table[row] : "");
    array = Array::of(rows);
  }
  auto [fit_name, fit] = fit_to_points(file.source, name, array, std::ranges::count(taken, name) > 0);
  points.set(fit_name, std::move(fit));
  if (type == Type::Vector && values.width == 4)
    points.set(fit_name + "_w", as_array(values, Type::Float, 3));
}

Attributes read_extras(GltfFile& file, std::span<const size_t> nodes,
                       std::span<const std::string_view> taken) {
  Extras extras(file, taken);
  for (const size_t node : nodes) extras.survey(file.node(node).member("extras"));
  std::vector<Attributes> rows;
  for (const size_t node : nodes) {
    check_canceled();
    rows.push_back(extras.row_of(file.node(node).member("extras")));
  }
  extras.warn_of_losses();
  return extras.name_count() == 0 ? Attributes(nodes.size()) : concatenate(rows);
}

}  // namespace scree::io
