#include "core/geometry/builtin.hpp"
#include "core/geometry/component_type.hpp"
#include "core/geometry/instances.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/readers/cells.hpp"
#include "core/io/writers/tables.hpp"

namespace scree::io {
namespace {

/// A whole number would be read back as an int.
template <class Real>
void append_real(TextBuffer& row, Real value) {
  const size_t start = row.size();
  if constexpr (std::is_same_v<Real, float>) {
    append(row, value);
  } else {
    fmt::format_to(fmt::appender(row), "{}", std::isnan(value) ? std::abs(value) : value);
  }
  if (std::all_of(row.begin() + start, row.end(), [](char c) { return c == '-' || (c >= '0' && c <= '9'); }))
    append(row, ".0");
}

std::string text_cell(std::string_view text, char separator) {
  std::string cell = csv_cell(text);
  if (separator != ' ' || cell.starts_with('"')) return cell;
  std::string_view rest = cell;
  return take_word(rest).empty() || !rest.empty() ? '"' + cell + '"' : cell;
}

void append_kept(TextBuffer& row, const KeptColumn& column, size_t i, char separator) {
  const double value = column.value(i);
  const std::string_view spelling = column.spellings.type() == Type::String     ? column.spellings.text(i)
                                    : column.scalar && is_whole(*column.scalar) ? "0"
                                                                                : "";
  if (spelling.starts_with('=')) {
    // A number, a bool or a mark for a missing value, none of which a spreadsheet takes for a formula.
    const std::string_view cell = spelling.substr(1);
    const bool is_bare = !cell.empty() && cell.find_first_of("#\"") == std::string_view::npos;
    append(row, is_bare ? std::string(cell) : text_cell(cell, separator));
  } else if (const auto decimals = parse_integer(spelling)) {
    fmt::format_to(fmt::appender(row), "{:.{}f}", value, std::clamp<int64_t>(*decimals, 0, 99));
  } else if (column.scalar == Scalar::Float32 && float(value) == value) {
    append_real(row, float(value));
  } else {
    append_real(row, value);
  }
}

void append_cell(TextBuffer& row, const OutputColumn& column, size_t i, char separator) {
  const FlatColumn& flat = column.flat;
  const Type type = flat.array.type();
  if (column.is_as_read()) {
    append_kept(row, *column.kept, i, separator);
  } else if (type == Type::String) {
    append(row, text_cell(flat.array.text(i), separator));
  } else if (type == Type::Bool) {
    append(row, flat.word(i) != 0 ? "true" : "false");
  } else if (type == Type::Int) {
    append(row, int32_t(flat.word(i)));
  } else {
    append_real(row, std::bit_cast<float>(flat.word(i)));
  }
}

/// Texts that look like numbers or bools need a heading that says what they are.
std::string heading_of(const OutputColumn& output) {
  const FlatColumn& column = output.flat;
  const bool has_own =
      output.kept && !output.kept->heading.empty() && (output.is_as_read() || !output.kept->scalar);
  if (has_own) return output.kept->heading;
  if (output.is_as_read()) return column.name;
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
    if ((!is_private(name) || is_kept_attribute(name)) && rows.find(name) == nullptr) rows.set(name, array);
  }
  return rows;
}

/// XYZ has no header of its own, so the headings go in a comment, where quotes mean nothing.
std::string xyz_header(std::span<const OutputColumn> columns, size_t rows) {
  const auto goes_without_saying = [&](const OutputColumn& column) {
    return column.kept ? column.kept->heading.empty() : columns.size() == 3;
  };
  if (rows > 0 && std::ranges::all_of(columns, goes_without_saying)) return {};
  std::string header = "#";
  for (const OutputColumn& column : columns) {
    const std::string heading = heading_of(column);
    std::string_view rest = heading;
    header += ' ' + std::string(take_word(rest));
    for (std::string_view word; !(word = take_word(rest)).empty();)
      header += (word.starts_with('(') || word.starts_with('[') ? "" : "_") + std::string(word);
  }
  return header + '\n';
}

void write_table(const Geometry& geometry, OutputFile& file, Export& output, char separator) {
  std::vector<Attributes> parts;
  for (const ComponentKind kind : components_by(&ComponentType::file_rank)) {
    if (geometry.size(kind) == 0) continue;
    if (kind == ComponentKind::Mesh && !parts.empty()) {
      output.warn("the mesh is left out, as the rows are the bodies and particles");
      continue;
    }
    parts.push_back(rows_of(*geometry.find(kind), unused_name(geometry, "instance")));
    if (kind != ComponentKind::Physics && geometry.size(kind, Domain::Edge) > 0) {
      output.warn(std::string(separator == ',' ? "CSV" : "a table") +
                      " holds points only, without their edges and faces",
                  "write .ply to keep them");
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
  const bool is_posed =
      geometry.size(ComponentKind::Physics) > 0 ||
      (geometry.size(ComponentKind::Points) > 0 && has_instances(*geometry.find(ComponentKind::Points)));
  const std::vector<OutputColumn> kept = take_kept_columns(rows, output, !is_posed);
  std::vector<OutputColumn> columns;
  for (FlatColumn& column : flatten(rows)) columns.push_back({std::move(column)});
  columns = arranged(kept, std::move(columns), Domain::Point, false);
  if (separator != ' ' && (kept.empty() || is_posed)) {
    std::ranges::stable_partition(
        columns, [](const OutputColumn& column) { return column.flat.name == builtin::name.name; });
  }

  std::string header;
  for (const OutputColumn& column : columns)
    header += csv_cell(heading_of(column)) + (&column == &columns.back() ? '\n' : separator);
  file.write(separator == ' ' ? xyz_header(columns, rows.size()) : header);
  write_rows(file, rows.size(), [&](TextBuffer& row, size_t i) {
    for (const OutputColumn& column : columns) {
      append_cell(row, column, i, separator);
      row.push_back(&column == &columns.back() ? '\n' : separator);
    }
  });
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
  write_table(geometry, file, output, ',');
}

void write_tsv(const Geometry& geometry, const std::string& /*path*/, OutputFile& file, Export& output) {
  write_table(geometry, file, output, '\t');
}

void write_xyz(const Geometry& geometry, const std::string& /*path*/, OutputFile& file, Export& output) {
  write_table(geometry, file, output, ' ');
}

}  // namespace scree::io
