#include "core/io/readers/column_table.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/builtin_fit.hpp"

namespace scree::io {
namespace {

constexpr size_t max_columns = 4096;

/// Of a color or an alpha.
float decoded(Type type, float fraction) { return type == Type::Color ? from_srgb(fraction) : fraction; }

const std::array<float, 256>& byte_values(Type type) {
  const auto tabulate = [](Type of) {
    std::array<float, 256> values;
    for (size_t i = 0; i < values.size(); ++i) values[i] = decoded(of, float(i) / 255);
    return values;
  };
  static const std::array<float, 256> colors = tabulate(Type::Color), alphas = tabulate(Type::Float);
  return type == Type::Color ? colors : alphas;
}

float length_squared(Rotation r) { return r.x * r.x + r.y * r.y + r.z * r.z + r.w * r.w; }
bool is_unit(Rotation r, float tolerance) { return std::abs(length_squared(r) - 1) < tolerance; }

/// Four columns that are no unit quaternions, such as tangents, become a vector and a float.
void add_rotations(Attributes& attributes, const std::string& name, Array array) {
  const EditView<Rotation> values = array.edit<Rotation>();
  bool all_unit = true;
  for (size_t i = 0; i < array.size(); ++i) all_unit = all_unit && is_unit(values[i], 0.02F);
  if (all_unit || name == builtin::rotation.name) {
    for (size_t i = 0; i < array.size(); ++i) {
      if (!is_unit(values[i], 1e-5F)) values.set(i, normalize(values[i]));
    }
    attributes.set(name, std::move(array));
    return;
  }
  Array vector(Type::Vector, array.size()), last(Type::Float, array.size());
  for (int p = 0; p < 4; ++p) {
    std::copy_n(array.plane(p), array.size(), p < 3 ? vector.edit_plane(p) : last.edit_plane());
  }
  attributes.set(name, std::move(vector));
  attributes.set(name + "_w", std::move(last));
}

}  // namespace

ColumnTable::ColumnTable(const Source& source, std::span<const Column> columns, size_t rows, Domain domain,
                         bool surface)
    : source_(source), columns_(columns), rows_(rows), domain_(domain), targets_(columns.size()) {
  if (columns.size() > max_columns)
    fail("it has {} columns, over the limit of {}", columns.size(), max_columns);
  check_element_count(double(rows));
  for (ColumnGroup& group : group_columns(columns, domain, surface)) groups_.push_back({std::move(group)});
  for (Group& group : groups_) {
    settle_name(group);
    group.array = Array(group.type, rows);
    if (group.type == Type::String) group.texts = std::make_unique<TableBuilder>(Type::String);
    const Builtin* known = find_builtin(group.name);
    const Type own_type = known != nullptr && widens_to(known->type, group.type) ? known->type : group.type;
    const Array unset = widen(default_array(group.name, own_type, 1), group.type);
    const bool are_bytes = group.encoded && std::ranges::all_of(group.columns, [&](size_t c) {
                             return columns[c].full_channel == 255;
                           });
    for (int p = 0; p < plane_count(group.type); ++p) {
      if (size_t(p) >= group.columns.size()) {
        std::fill_n(group.array.edit_plane(p), rows, 0);
        continue;
      }
      const bool holds_floats = has_float_planes(group.texts ? columns[group.columns[p]].type : group.type);
      targets_[group.columns[p]] = {.words = group.array.edit_plane(p),
                                    .type = holds_floats ? Type::Float : group.type,
                                    .default_word = group.texts ? 0 : unset.words(0)[p],
                                    .texts = group.texts.get(),
                                    .from_byte = are_bytes ? byte_values(group.type).data() : nullptr};
    }
    if (are_bytes) group.encoded = false;
  }
  add_extras();
}

bool ColumnTable::is_centered(const Group& group) const {
  return source_.options.recenter && group.name == builtin::position.name;
}

void ColumnTable::add_extras() {
  extras_.resize(columns_.size());
  std::vector<bool> is_needed(columns_.size());
  for (const Group& group : groups_) {
    for (const size_t c : group.columns) is_needed[c] = is_centered(group);
  }
  for (size_t c = 0; c < columns_.size(); ++c) {
    const Column& column = columns_[c];
    Target& target = targets_[c];
    Extra& extra = extras_[c];
    if (column.is_wide && target.type == Type::Float && !keeps()) target.rounding = &extra.rounding;
    const bool is_kept =
        keeps() && column.type != Type::String && !(column.scalar && column.type == Type::Bool);
    if (is_kept || is_needed[c] || (column.is_wide && target.type != Type::Float)) {
      extra.doubles = Scratch<double>(std::max<size_t>(rows_, 1));
      target.doubles = extra.doubles.data();
    }
    if (is_kept && !column.scalar) {
      extra.spellings = Array(Type::String, rows_);
      target.spellings = extra.spellings.edit_plane();
      target.spelling_texts = &extra.spelling_texts;
    }
  }
}

std::string ColumnTable::unused_name(const std::string& stem) {
  std::string name = stem;
  while (!names_.try_emplace(name, 1).second) name = fmt::format("{}_{}", stem, ++names_[stem]);
  return name;
}

void ColumnTable::rename_misfit(Group& group) {
  const std::string wanted = std::exchange(group.name, unused_name(misfit_name(group.name)));
  warn_of_misfit(source_, columns_[group.columns[0]].name, wanted, group.name, group.type);
}

void ColumnTable::settle_name(Group& group) {
  if (const Builtin* known = find_builtin(group.name)) {
    if (!may_fit(group.type, *known, domain_)) return rename_misfit(group);
    // A lone scale is widened, and floats are found to be whole or not, once they are read.
    if (known == &builtin::scale && group.columns.size() == 1) {
      group.type = Type::Float;
    } else if (group.type != Type::Float || !is_scalar(known->type)) {
      group.type = known->type;
    }
  }
  const std::string wanted = std::exchange(group.name, unused_name(group.name));
  if (group.name != wanted) {
    source_.warn(fmt::format("{} is read as {}, as its name is taken",
                             excerpt(columns_[group.columns[0]].name), spelling_of(group.name, group.type)));
  }
}

void ColumnTable::decode(Group& group) const {
  float full = columns_[group.columns[0]].full_channel;
  const int planes = plane_count(group.type);
  if (full == 0) {
    float largest = 0;
    for (int p = 0; p < planes; ++p) {
      for (size_t i = 0; i < rows_; ++i) largest = std::max(largest, group.array.plane<float>(p)[i]);
    }
    full = largest < 2 ? 1 : largest < 256 ? 255 : 65535;
  }
  for (int p = 0; p < planes; ++p) {
    auto* values = group.array.edit_plane<float>(p);
    parallel_for(rows_, light_grain, [&](size_t begin, size_t end) {
      for (float& value : std::span(values + begin, values + end)) value = decoded(group.type, value / full);
    });
  }
}

void ColumnTable::widen_large_ints(Group& group) {
  Extra& extra = extras_[group.columns[0]];
  // These are sets of bits, of which the sign is one.
  const bool is_bits =
      group.name == builtin::collision_group.name || group.name == builtin::collision_mask.name;
  if (group.type != Type::Int || extra.doubles.size() == 0 || is_bits) return;
  const std::span values(extra.doubles.data(), rows_);
  if (std::ranges::none_of(values, [](double value) { return value < INT32_MIN || value > INT32_MAX; }))
    return;
  group.array = Array(group.type = Type::Float, rows_);
  auto* out = group.array.edit_plane<float>();
  for (const double value : values) {
    *out++ = float(value);
    if (!keeps()) extra.rounding.add(value);
  }
}

void ColumnTable::settle_rounding(Group& group) {
  if (is_centered(group)) {
    require_memory(rows_ * sizeof(Place));
    std::vector<Place> places(rows_);
    for (size_t axis = 0; axis < group.columns.size(); ++axis) {
      for (size_t i = 0; i < rows_; ++i) places[i][axis] = extras_[group.columns[axis]].doubles[i];
    }
    group.array = round_places(places, source_.options);
    return warn_of_rounding(source_, places);
  }
  std::vector<Rounding> axes;
  for (const size_t c : group.columns) axes.push_back(extras_[c].rounding);
  if (group.name == builtin::position.name) return warn_of_rounding(source_, axes);
  const Rounding* worst = Rounding::worst_of(axes);
  if (worst == nullptr) return;
  const Column& column = columns_[group.columns[worst - axes.data()]];
  std::string hint = "subtract an offset in the file";
  if (!column.scalar) hint += ", or read it as text by starting its heading with s@";
  if (domain_ == Domain::Point) hint += "; `exact: true` writes it again as it came";
  source_.warn(fmt::format("{} is rounded to 32-bit floats: {}",
                           excerpt(column.name.empty() ? group.name : column.name), worst->example()),
               hint);
}

void ColumnTable::keep(Attributes& attributes) {
  // A column that is in no group repeats the color.
  std::vector<KeptColumn> kept(columns_.size(), {.attribute = std::string(builtin::color.name)});
  for (const Group& group : groups_) {
    for (int plane = 0; const size_t c : group.columns) {
      const bool was_split_off = plane == 3 && attributes.find(group.name)->type() != Type::Rotation;
      kept[c].attribute = is_centered(group) ? "" : was_split_off ? group.name + "_w" : group.name;
      kept[c].plane = plane++;
    }
  }
  for (size_t c = 0; c < columns_.size(); ++c) {
    Extra extra = std::move(extras_[c]);
    kept[c].heading = columns_[c].heading;
    kept[c].scalar = columns_[c].scalar;
    if (extra.doubles.size() > 0) kept[c].set_values({extra.doubles.data(), rows_});
    if (extra.spellings.type() == Type::String) extra.spellings.set_table(extra.spelling_texts.table());
    kept[c].spellings = std::move(extra.spellings);
  }
  std::erase_if(kept, [](const KeptColumn& column) { return column.attribute.empty(); });
  keep_columns(attributes, kept);
}

Attributes ColumnTable::finish() {
  Attributes attributes(rows_);
  for (Group& group : groups_) {
    if (group.texts) group.array.set_table(group.texts->table());
    if (group.encoded) decode(group);
    widen_large_ints(group);
    if (std::optional<Array> fit = fitted(group.name, group.array, domain_)) {
      group.array = *std::move(fit);
    } else {
      rename_misfit(group);
    }
    settle_rounding(group);
    if (group.type == Type::Rotation) {
      add_rotations(attributes, group.name, std::move(group.array));
    } else {
      attributes.set(group.name, std::move(group.array));
    }
  }
  if (keeps()) keep(attributes);
  return attributes;
}

}  // namespace scree::io
