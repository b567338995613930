#include "core/io/writers/tables.hpp"

#include "core/geometry/builtin.hpp"
#include "core/io/readers/columns.hpp"

namespace scree::io {

std::vector<OutputColumn> take_kept_columns(Attributes& rows, Export& output, bool drops_ids) {
  const std::vector<KeptColumn> kept = kept_columns(rows);
  if (kept.empty() && has_kept_digits(rows)) {
    output.warn("the points do not all come from files with the same columns, so they are written in 32 bits",
                "write each file's points by themselves");
  }
  std::vector<OutputColumn> columns;
  std::set<std::string> changed;
  for (const KeptColumn& column : kept) {
    const Array* array = rows.find(column.attribute);
    if (array == nullptr) continue;
    if (!column.is_current) {
      changed.insert(column.attribute);
    } else if (!column.has_values()) {
      if (plane_count(array->type()) > 1) continue;
      columns.push_back({{column.attribute, *array, 0, find_builtin(column.attribute) == nullptr}, column});
    } else if (column.attribute == builtin::position.name) {
      columns.push_back({{std::string(1, char('x' + column.plane)), *array}, column});
    } else {
      const std::string name = attribute_name(split_spelling(column.heading).first);
      columns.push_back({{name.empty() ? column.attribute : name, *array}, column});
    }
  }
  for (const std::string& name : changed) {
    if (!loss_in(kept, name)) continue;
    output.warn(fmt::format("'{}' has changed since it was read, so it is written in 32 bits", name));
  }
  if (drops_ids && !kept.empty() && has_row_numbers_as_ids(rows)) rows.remove(builtin::id.name);
  for (const OutputColumn& column : columns) rows.remove(column.kept->attribute);
  return columns;
}

std::vector<OutputColumn> arranged(std::vector<OutputColumn> kept, std::vector<OutputColumn> others,
                                   Domain domain, bool surface) {
  const bool has_position = others.size() >= 3 && !others[0].flat.is_custom && others[0].flat.name == "x";
  others.insert(others.begin() + (has_position ? 3 : 0), kept.begin(), kept.end());
  std::vector<FlatColumn*> columns;
  for (OutputColumn& column : others) columns.push_back(&column.flat);
  set_apart(columns, domain, surface);
  return others;
}

void warn_of_rounded_columns(const Geometry& geometry, Export& output) {
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    const std::vector<KeptColumn> kept = kept_columns(geometry.find(kind)->points());
    std::set<std::string> attributes;
    for (const KeptColumn& column : kept) {
      if (column.is_current) attributes.insert(column.attribute);
    }
    for (const std::string& name : attributes) {
      if (const auto example = loss_in(kept, name)) {
        output.warn(fmt::format("'{}' is rounded to 32 bits: {}", name, *example),
                    "write .ply, .csv or .xyz to keep every digit");
      }
    }
  }
}

}  // namespace scree::io
