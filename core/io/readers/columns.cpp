#include "core/io/readers/columns.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

bool is_number(Type type) { return type == Type::Int || type == Type::Float; }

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

}  // namespace scree::io
