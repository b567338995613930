#include "core/io/writers/writers.hpp"

#include <fmt/compile.h>

#include <algorithm>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/readers/columns.hpp"

namespace scree::io {

void Export::warn(const std::string& message, const std::string& hint) {
  if (warnings_.insert(message).second) scree::warn(fmt::format("'{}': {}", path, message), hint);
}

std::string Export::write_image(const std::string& file, const Image& image) {
  std::string name =
      fmt::format("{}_{:08x}.{}", image.name.empty() ? "texture" : plain_file_name(image.name),
                  uint32_t(std::hash<std::string>()(image.bytes)), image.is_png() ? "png" : "jpg");
  if (images_.insert(path_beside(file, name)).second) {
    OutputFile out(path_beside(file, name));
    out.write(image.bytes);
    out.commit();
  }
  return name;
}

std::string plain_file_name(std::string_view name) {
  std::string plain(name.size() > 200 ? "unnamed" : name);
  for (char& c : plain) {
    const bool is_letter =
        (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || static_cast<uint8_t>(c) >= 0x80;
    if (!is_letter && !(c >= '0' && c <= '9') && c != '.' && c != '-') c = '_';
  }
  if (plain.starts_with('.') || plain.starts_with('-')) plain[0] = '_';
  return plain;
}

void append(TextBuffer& text, float value) {
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), std::isnan(value) ? std::abs(value) : value);
}

void append(TextBuffer& text, int32_t value) {
  fmt::format_to(fmt::appender(text), FMT_COMPILE("{}"), value);
}

void format_rows(size_t count, FunctionRef<void(TextBuffer&, size_t)> format,
                 FunctionRef<void(std::string_view)> sink) {
  constexpr size_t grain = 2048, batch = 32 * grain;
  for (size_t first = 0; first < count; first += batch) {
    const size_t size = std::min(batch, count - first);
    std::vector<TextBuffer> texts(range_count(size, grain));
    parallel_for(size, grain, [&](size_t begin, size_t end) {
      for (size_t i = begin; i < end; ++i) format(texts[begin / grain], first + i);
    });
    for (const TextBuffer& text : texts) sink({text.data(), text.size()});
  }
}

void write_rows(OutputFile& file, size_t count, FunctionRef<void(TextBuffer&, size_t)> format) {
  format_rows(count, format, [&](std::string_view text) { file.write(text); });
}

std::vector<FlatColumn> flatten(const Attributes& attributes) {
  std::vector<FlatColumn> columns;
  if (const Array* positions = attributes.find(builtin::position.name)) {
    columns = {{"x", *positions, 0}, {"y", *positions, 1}, {"z", *positions, 2}};
  }
  for (const auto& [name, array] : attributes) {
    if (is_private(name) || name == builtin::position.name) continue;
    const int planes = plane_count(array.type());
    for (int p = 0; p < planes; ++p) {
      std::string heading =
          planes == 1 ? name : name + '_' + (array.type() == Type::Color ? "rgb" : "xyzw")[p];
      columns.push_back({std::move(heading), array, p, planes == 1 && find_builtin(name) == nullptr});
    }
  }
  return columns;
}

void set_apart(std::span<FlatColumn* const> columns, Domain domain, bool surface) {
  std::set<std::string> reserved;
  for (const FlatColumn* column : columns) {
    if (!column->is_custom) reserved.insert(lower_case(column->name));
  }
  for (FlatColumn* column : columns)
    column->is_apart = column->is_custom && reserved.contains(lower_case(column->name));
  // Setting s and t apart leaves u and v to be taken for texture coordinates, so the reading is tried again.
  for (bool changed = true; changed;) {
    std::vector<Column> headings;
    for (const FlatColumn* column : columns) {
      const Type type = column->array.type();
      headings.push_back({column->name, has_float_planes(type) ? Type::Float : type, 0, column->is_apart});
    }
    std::vector<bool> is_kept(columns.size());
    for (const ColumnGroup& group : group_columns(headings, domain, surface)) {
      is_kept[group.columns[0]] = group.columns.size() == 1 && group.name == headings[group.columns[0]].name;
    }
    changed = false;
    for (size_t c = 0; c < columns.size(); ++c) {
      if (columns[c]->is_custom && !columns[c]->is_apart && !is_kept[c])
        changed = columns[c]->is_apart = true;
    }
  }
}

}  // namespace scree::io
