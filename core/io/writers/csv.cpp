#include "core/geometry/builtin.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/readers/cells.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

void append_cell(TextBuffer& row, const FlatColumn& column, size_t i) {
  const Type type = column.array.type();
  if (type == Type::String) {
    append(row, csv_cell(column.array.text(i)));
  } else if (type == Type::Bool) {
    append(row, column.word(i) != 0 ? "true" : "false");
  } else if (type == Type::Int) {
    append(row, int32_t(column.word(i)));
  } else {
    const size_t start = row.size();
    append(row, std::bit_cast<float>(column.word(i)));
    // A whole number would be read back as an int.
    if (std::all_of(row.begin() + start, row.end(),
                    [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
      append(row, ".0");
  }
}

/// Texts that look like numbers or bools need a heading that says what they are.
std::string heading_of(const FlatColumn& column) {
  if (column.is_apart) return spelling_of(column.name, column.array.type());
  if (column.array.type() != Type::String || column.name == builtin::name.name) return column.name;
  for (size_t i = 0; i < column.array.size(); ++i) {
    const Cell cell(column.array.text(i));
    if (cell.is_number() || cell.kind == Cell::Kind::Bool) return "s@" + column.name;
  }
  return column.name;
}

/// For a column that the writer adds, which gives way to an attribute of that name.
std::string unused_name(const Geometry& geometry, std::string name) {
  const auto has_it = [&](ComponentKind kind) {
    return geometry.size(kind) > 0 && geometry.find(kind)->points().find(name) != nullptr;
  };
  while (std::ranges::any_of(all_components, has_it)) name += '_';
  return name;
}

/// Bodies and instances always have a name, an id and a whole pose, and those come first.
Attributes rows_of(const Component& component, const std::string& instance_heading) {
  const Attributes& points = component.points();
  Attributes rows(points.size());
  rows.set(builtin::position.name, read(points, builtin::position));
  if (component.kind == ComponentKind::Physics || has_instances(component)) {
    rows.set(builtin::name.name, labels_of(component));
    for (const Builtin* attribute : {&builtin::id, &builtin::rotation, &builtin::scale}) {
      rows.set(attribute->name, read(points, *attribute));
    }
  }
  if (has_instances(component)) {
    const Array instances = read(points, builtin::instance);
    std::vector<std::string> names(points.size());
    for (size_t i = 0; i < names.size(); ++i) {
      if (const auto* prototype = instances.object<Prototype>(i)) names[i] = prototype->name;
    }
    rows.set(instance_heading, Array::of(names));
  }
  for (const auto& [name, array] : points) {
    if (!is_private(name) && rows.find(name) == nullptr) rows.set(name, array);
  }
  return rows;
}

}  // namespace

std::string csv_cell(std::string_view text) {
  std::string cell = needs_guard(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool needs_quotes = text.find_first_of(",;|\"\t\r\n#") != std::string_view::npos ||
                            text != trim(text) || text.starts_with("//");
  return needs_quotes ? '"' + cell + '"' : cell;
}

void write_csv(const Geometry& geometry, const std::string& /*path*/, OutputFile& file, Export& output) {
  std::vector<Attributes> parts;
  for (const ComponentKind kind : {ComponentKind::Physics, ComponentKind::Points, ComponentKind::Mesh}) {
    if (geometry.size(kind) == 0) continue;
    if (kind == ComponentKind::Mesh && !parts.empty()) {
      output.warn("the mesh is left out, as the rows are the bodies and particles");
      continue;
    }
    parts.push_back(rows_of(*geometry.find(kind), unused_name(geometry, "instance")));
    if (kind != ComponentKind::Physics && geometry.size(kind, Domain::Edge) > 0) {
      output.warn("CSV holds points only, without their edges and faces", "write .ply to keep them");
    }
  }
  if (parts.size() > 1) {
    const std::string heading = unused_name(geometry, "component");
    parts[0].set(heading, Array::filled(Type::String, parts[0].size(), std::make_shared<Text>("physics")));
    parts[1].set(heading, Array::filled(Type::String, parts[1].size(), std::make_shared<Text>("points")));
    parts[1].set(builtin::id.name, read(parts[1], builtin::id));
  }
  Attributes rows = concatenate(parts);
  materialize(rows, builtin::position);
  std::vector<FlatColumn> columns = flatten(rows);
  std::ranges::stable_partition(columns,
                                [](const FlatColumn& column) { return column.name == builtin::name.name; });

  std::vector<FlatColumn*> all;
  for (FlatColumn& column : columns) all.push_back(&column);
  set_apart(all, Domain::Point, false);

  write_rows(file, rows.size() + 1, [&](TextBuffer& row, size_t line) {
    for (const FlatColumn& column : columns) {
      if (line == 0) {
        append(row, csv_cell(heading_of(column)));
      } else {
        append_cell(row, column, line - 1);
      }
      row.push_back(&column == &columns.back() ? '\n' : ',');
    }
  });
}

}  // namespace scree::io
