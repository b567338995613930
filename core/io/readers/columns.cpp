#include "core/io/readers/columns.hpp"

#include "core/base/parallel.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/builtin_fit.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

constexpr size_t max_columns = 4096;

bool is_number(Type type) { return type == Type::Int || type == Type::Float; }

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

class Grouper {
 public:
  explicit Grouper(std::span<const Column> columns) : columns_(columns) {}
  std::vector<ColumnGroup> find_groups(Domain domain, bool surface);

 private:
  bool claim(const std::string& name, Type type, std::initializer_list<std::string> keys,
             bool encoded = false);

  std::span<const Column> columns_;
  /// The columns that are in no group yet, by their names in lower case.
  std::unordered_map<std::string, size_t> free_;
  std::vector<ColumnGroup> groups_;
};

bool Grouper::claim(const std::string& name, Type type, std::initializer_list<std::string> keys,
                    bool encoded) {
  std::vector<size_t> found;
  for (const std::string& key : keys) {
    const auto column = free_.find(key);
    if (column == free_.end() || !is_number(columns_[column->second].type)) return false;
    found.push_back(column->second);
  }
  const bool taken = std::ranges::count(groups_, name, &ColumnGroup::name) > 0;
  if (taken && !encoded) return false;
  for (const std::string& key : keys) free_.erase(key);
  if (!taken) groups_.push_back({name, type, found, encoded});
  return true;
}

std::vector<ColumnGroup> Grouper::find_groups(Domain domain, bool surface) {
  const std::vector<size_t> position =
      domain == Domain::Point ? position_columns(columns_) : std::vector<size_t>();
  if (!position.empty()) groups_.push_back({std::string(builtin::position.name), Type::Vector, position});
  std::vector<std::string> names(columns_.size()), keys(columns_.size());
  for (size_t c = 0; c < columns_.size(); ++c) {
    if (std::ranges::count(position, c) > 0) continue;
    names[c] = attribute_name(columns_[c].name);
    if (names[c].empty()) names[c] = fmt::format("column{}", c + 1);
    if (columns_[c].is_apart) {
      groups_.push_back({names[c], columns_[c].type, {c}});
      continue;
    }
    keys[c] = lower_case(names[c]);
    if (free_.contains(keys[c])) keys[c] += fmt::format(" {}", c);
    free_[keys[c]] = c;
  }
  for (size_t c = 0; c < columns_.size(); ++c) {
    if (names[c].size() < 3 || !(keys[c].ends_with("_x") || keys[c].ends_with("_r"))) continue;
    const std::string stem = keys[c].substr(0, keys[c].size() - 1), lower = stem.substr(0, stem.size() - 1);
    const std::string name = find_builtin(lower) != nullptr ? lower : names[c].substr(0, lower.size());
    if (keys[c].ends_with('r')) {
      claim(name, Type::Color, {stem + 'r', stem + 'g', stem + 'b'});
    } else if (!claim(name, Type::Rotation, {stem + 'x', stem + 'y', stem + 'z', stem + 'w'})) {
      claim(name, Type::Vector, {stem + 'x', stem + 'y', stem + 'z'});
    }
  }
  claim("normal", Type::Vector, {"nx", "ny", "nz"});
  if (claim("color", Type::Color, {"red", "green", "blue"}, true) ||
      claim("color", Type::Color, {"diffuse_red", "diffuse_green", "diffuse_blue"}, true) ||
      claim("color", Type::Color, {"r", "g", "b"}, true)) {
    const auto alpha = free_.find("alpha");
    if (alpha != free_.end() && columns_[alpha->second].full_channel > 0) {
      claim(std::string(alpha_attribute), Type::Float, {"alpha"}, true);
    }
  }
  if (const std::string uv(uv_attribute); surface) {
    claim(uv, Type::Vector, {"s", "t"});
    claim(uv, Type::Vector, {"texture_u", "texture_v"});
    if (!free_.contains("w")) claim(uv, Type::Vector, {"u", "v"});
  }
  for (const auto& [key, c] : free_) {
    groups_.push_back({find_builtin(key) != nullptr ? key : names[c], columns_[c].type, {c}});
  }
  std::ranges::sort(groups_, {}, [&](const ColumnGroup& group) {
    return group.columns == position ? 0 : group.columns[0] + 1;
  });
  return std::move(groups_);
}

}  // namespace

std::string attribute_name(std::string_view heading) {
  std::string name;
  bool gap = false;
  for (const char c : trim(heading)) {
    const bool keep = (c >= '0' && c <= '9') || (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') ||
                      c == '_' || static_cast<uint8_t>(c) >= 0x80;
    if (keep && gap && !name.empty()) name += '_';
    if (keep) name += c;
    gap = !keep;
  }
  return name;
}

std::vector<size_t> position_columns(std::span<const Column> columns) {
  std::vector<std::string> keys;
  for (const Column& column : columns) {
    // A unit may follow: "X (m)", "z [mm]".
    const std::string bare = column.name.substr(0, column.name.find_first_of("(["));
    keys.push_back(column.is_apart ? "" : lower_case(attribute_name(bare)));
  }
  std::vector<size_t> best;
  for (const std::string prefix : {"", "p", "p_", "pos_", "position_", "location_"}) {
    std::vector<size_t> found;
    for (const char axis : {'x', 'y', 'z'}) {
      const auto key = std::ranges::find(keys, prefix + axis);
      if (key == keys.end()) break;
      found.push_back(key - keys.begin());
    }
    if (found.size() > std::max<size_t>(best.size(), 1)) best = found;
  }
  return best;
}

std::vector<ColumnGroup> group_columns(std::span<const Column> columns, Domain domain, bool surface) {
  return Grouper(columns).find_groups(domain, surface);
}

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
    const Type own_type = known != nullptr && known->type < group.type ? known->type : group.type;
    const Array unset = widen(default_array(group.name, own_type, 1), group.type);
    const bool are_bytes = group.encoded && std::ranges::all_of(group.columns, [&](size_t c) {
                             return columns[c].full_channel == 255;
                           });
    const bool precise = group.name == builtin::position.name && source.options.recenter;
    if (precise) {
      require_memory(rows * sizeof(Place));
      places_.resize(rows);
    }
    for (int p = 0; p < plane_count(group.type); ++p) {
      if (size_t(p) >= group.columns.size()) {
        std::fill_n(group.array.edit_plane(p), rows, 0);
        continue;
      }
      const bool holds_floats = has_float_planes(group.texts ? columns[group.columns[p]].type : group.type);
      targets_[group.columns[p]] = {.words = group.array.edit_plane(p),
                                    .type = holds_floats ? Type::Float : group.type,
                                    .default_word = group.texts ? 0 : unset.words(0)[p],
                                    .places = precise ? places_.data() : nullptr,
                                    .axis = p,
                                    .texts = group.texts.get(),
                                    .from_byte = are_bytes ? byte_values(group.type).data() : nullptr};
    }
    if (are_bytes) group.encoded = false;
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
    } else if (group.type != Type::Float || known->type > Type::Float) {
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

Attributes ColumnTable::finish() {
  Attributes attributes(rows_);
  for (Group& group : groups_) {
    if (group.texts) group.array.set_table(group.texts->table());
    if (group.encoded) decode(group);
    if (std::optional<Array> fit = fitted(group.name, group.array, domain_)) {
      group.array = *std::move(fit);
    } else {
      rename_misfit(group);
    }
    if (group.name == builtin::position.name && !places_.empty()) {
      group.array = round_places(places_, source_.options);
    }
    if (group.type == Type::Rotation) {
      add_rotations(attributes, group.name, std::move(group.array));
    } else {
      attributes.set(group.name, std::move(group.array));
    }
  }
  return attributes;
}

}  // namespace scree::io
