#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/tables.hpp"
#include "core/mesh/topology.hpp"

namespace scree::io {
namespace {

struct Property : OutputColumn {
  Scalar scalar = Scalar::Float32;
};

constexpr std::array channel_names{"red", "green", "blue"};

void rename(std::vector<OutputColumn>& properties,
            std::initializer_list<std::pair<const char*, const char*>> names) {
  for (const auto& [from, to] : names) {
    for (OutputColumn& property : properties) {
      if (!property.flat.is_custom && property.flat.name == from) property.flat.name = to;
    }
  }
}

/// Programs expect colors as sRGB bytes. The linear floats stay as well, unless the bytes say all.
void add_display_colors(Attributes& attributes, std::vector<OutputColumn>& properties) {
  const Array* stored = find_typed(attributes, builtin::color.name, Type::Color);
  if (stored == nullptr) return;
  std::array<float, 256> decoded;
  for (size_t i = 0; i < decoded.size(); ++i) decoded[i] = from_srgb(float(i) / 255);
  bool exact = true;
  for (int p = 0; p < 3; ++p) {
    Array bytes(Type::Int, stored->size());
    Word* out = bytes.edit_plane();
    for (const float value : std::span(stored->plane<float>(p), stored->size())) {
      *out = to_byte(to_srgb(value));
      exact = exact && decoded[*out] == value;
      ++out;
    }
    properties.push_back({{channel_names[p], std::move(bytes)}, {}, true});
  }
  if (exact) attributes.remove(builtin::color.name);
  const Array* alpha = find_typed(attributes, alpha_attribute, Type::Float);
  if (alpha == nullptr) return;
  std::vector<int32_t> bytes;
  for (const float value : std::span(alpha->plane<float>(), alpha->size())) {
    bytes.push_back(to_byte(value));
    if (float(bytes.back()) / 255 != value) return;
  }
  properties.push_back({{std::string(alpha_attribute), Array::of(bytes)}, {}, true});
  attributes.remove(alpha_attribute);
}

bool holds(Scalar scalar, const KeptColumn& column) {
  return visit_scalar(scalar, [&]<class T>(T /*zero*/) {
    for (size_t i = 0; i < column.low.size(); ++i) {
      const double value = column.value(i);
      if constexpr (std::is_integral_v<T>) {
        using Limits = std::numeric_limits<T>;
        if (!(value >= double(Limits::min()) && value <= double(Limits::max()) && value == std::trunc(value)))
          return false;
      } else if (std::is_same_v<T, float> && loses_digits(value)) {
        return false;
      }
    }
    return true;
  });
}

/// A property keeps its type, unless a text file held more than that allows. PLY has none of 64 whole bits.
Scalar scalar_for(const KeptColumn& column, Type type, bool is_channel) {
  if (column.scalar && column.scalar < Scalar::Int64 && holds(*column.scalar, column)) return *column.scalar;
  if (is_channel && holds(Scalar::Uint8, column)) return Scalar::Uint8;
  if (is_channel && holds(Scalar::Uint16, column)) return Scalar::Uint16;
  const bool fits_an_int = holds(Scalar::Int32, column);
  if (fits_an_int && !has_float_planes(type)) return Scalar::Int32;
  return !fits_an_int && type != Type::Vector && holds(Scalar::Uint32, column) ? Scalar::Uint32
                                                                               : Scalar::Float64;
}

Property as_property(OutputColumn column, Export& output) {
  const Type type = column.flat.array.type();
  if (!column.is_as_read() || (type == Type::Bool && !column.kept->scalar)) {
    column.kept.reset();
    const bool is_byte = column.is_byte || type == Type::Bool;
    return {std::move(column), is_byte                  ? Scalar::Uint8
                               : has_float_planes(type) ? Scalar::Float32
                                                        : Scalar::Int32};
  }
  const KeptColumn& kept = *column.kept;
  std::string& name = column.flat.name;
  const auto [spelled, stated] = split_spelling(kept.heading);
  column.flat.is_apart = stated && plane_count(*stated) == 1;
  const bool is_channel =
      type == Type::Color && (name.size() == 1 || lower_case(name) == channel_names[kept.plane % 3]);
  if (kept.scalar) {
    name = spelled;
  } else if (is_channel) {
    name = channel_names[kept.plane % 3];
  }
  for (const ObjectPtr& row : kept.spellings.type() == Type::String ? kept.spellings.table() : Table()) {
    const std::string_view cell = row ? std::string_view(static_cast<const Text&>(*row).value) : "";
    if (!cell.starts_with('=') || cell.size() < 17) continue;
    const auto number = parse_number(cell.substr(1));
    if (!number || (cell.find('.') == std::string_view::npos && std::abs(*number) < 0x1p53)) continue;
    output.warn(fmt::format("'{}' has more digits than PLY can hold", name), "write .csv to keep them all");
  }
  const Scalar scalar = scalar_for(kept, type, is_channel);
  return {std::move(column), scalar};
}

std::vector<Property> properties_of(Attributes attributes, Domain domain, Export& output) {
  std::vector<OutputColumn> kept = take_kept_columns(attributes, output, true);
  std::vector<OutputColumn> colors, properties;
  add_display_colors(attributes, colors);
  const Array* uvs = domain == Domain::Point ? find_typed(attributes, uv_attribute, Type::Vector) : nullptr;
  const bool flat_uvs =
      uvs != nullptr &&
      std::all_of(uvs->plane<float>(2), uvs->plane<float>(2) + uvs->size(), [](float w) { return w == 0; });
  for (FlatColumn& column : flatten(attributes)) {
    if (flat_uvs && !column.is_custom && column.name == "uv_z") continue;
    const Type type = column.array.type();
    // Drops the texts that no element uses.
    if (type == Type::String) column.array = concatenate(std::span(&column.array, 1));
    properties.push_back({std::move(column), {}, type == Type::Bool});
  }
  rename(properties, {{"normal_x", "nx"},
                      {"normal_y", "ny"},
                      {"normal_z", "nz"},
                      {"point1", "vertex1"},
                      {"point2", "vertex2"}});
  if (flat_uvs) rename(properties, {{"uv_x", "s"}, {"uv_y", "t"}});
  properties.insert(properties.end(), colors.begin(), colors.end());
  for (OutputColumn& column : kept) {
    if (column.is_as_read() || column.flat.array.type() != Type::String) continue;
    column.flat.array = concatenate(std::span(&column.flat.array, 1));
  }
  std::vector<Property> typed;
  for (OutputColumn& column :
       arranged(std::move(kept), std::move(properties), domain, domain == Domain::Point))
    typed.push_back(as_property(std::move(column), output));
  return typed;
}

std::string percent_encoded(std::string_view text) {
  std::string encoded;
  for (const char c : text) {
    const auto byte = static_cast<uint8_t>(c);
    encoded += byte > ' ' && byte < 0x7F && c != '%' ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return encoded;
}

std::string describe(std::span<const Property> properties) {
  constexpr std::array scalar_names{"char", "uchar", "short", "ushort", "int", "uint", "float", "double"};
  std::set<std::string> taken, kept_names;
  for (const Property& property : properties) {
    if (!property.flat.is_apart) taken.insert(property.flat.name);
  }
  std::string text;
  for (const Property& property : properties) {
    const FlatColumn& column = property.flat;
    const Type type = column.array.type();
    std::string name = column.name;
    std::ranges::replace_if(name, [](char c) { return static_cast<uint8_t>(c) <= ' '; }, '_');
    while (column.is_apart && !taken.insert(name).second) name += '_';
    // A table may repeat a heading.
    while (property.kept && !kept_names.insert(name).second) name += '_';
    text += fmt::format("property {} {}\n", scalar_names[size_t(property.scalar)], name);
    if (column.is_apart) text += fmt::format("comment scree attribute {}\n", percent_encoded(column.name));
    if (property.kept) continue;
    if (type == Type::Bool) text += "comment scree bool\n";
    if (type != Type::String) continue;
    for (const ObjectPtr& row : column.array.table()) {
      std::string value = row ? percent_encoded(static_cast<const Text&>(*row).value) : "";
      // Some readers look for this word anywhere in the header.
      for (size_t at = 0; (at = value.find("end_header")) != std::string::npos;) value.replace(at, 1, "%65");
      text += fmt::format("comment scree text {}\n", value);
    }
  }
  return text;
}

void append_word(TextBuffer& bytes, Word word, bool is_byte) {
  const auto raw = std::bit_cast<std::array<char, sizeof word>>(word);
  bytes.append(raw.data(), raw.data() + (is_byte ? 1 : raw.size()));
}

void append_row(TextBuffer& bytes, std::span<const Property> properties, size_t row) {
  for (const Property& property : properties) {
    if (!property.kept) {
      append_word(bytes, property.flat.word(row), property.scalar == Scalar::Uint8);
      continue;
    }
    visit_scalar(property.scalar, [&]<class T>(T /*zero*/) {
      const auto raw = std::bit_cast<std::array<char, sizeof(T)>>(T(property.kept->value(row)));
      bytes.append(raw.data(), raw.data() + raw.size());
    });
  }
}

}  // namespace

void write_ply(const Geometry& geometry, const std::string& /*path*/, OutputFile& file, Export& output) {
  const Component whole = output.appearance.merged(geometry, false);
  Component mesh = split_at_seams(whole, {});
  // Edges that the faces imply are listed only if they have attributes.
  const bool lists_sides = flatten(whole.edges()).size() > 2;
  if (lists_sides) move_sides_with_faces(whole, mesh);
  const Attributes& faces = mesh[Domain::Face];
  if (faces.find(builtin::material.name) != nullptr)
    output.warn("PLY cannot hold materials", "write .glb, .usda or .obj to keep them");

  const std::vector<Property> of_points = properties_of(mesh.points(), Domain::Point, output);
  const std::vector<Property> of_faces = properties_of(faces, Domain::Face, output);
  const std::vector<Property> of_edges = properties_of(mesh.edges(), Domain::Edge, output);
  std::vector<int32_t> edges = lists_sides ? std::vector<int32_t>() : loose_edges(whole);
  if (lists_sides) {
    const Array all = Array::counting(mesh.edges().size());
    edges.assign(all.ints().begin(), all.ints().end());
  }
  const Indices starts = Topology(mesh).face_starts();
  const Array counts = read(faces, builtin::corner_count),
              corners = read(mesh[Domain::Corner], builtin::corner_point);
  const bool short_lists = std::ranges::all_of(counts.ints(), [](int32_t count) { return count < 256; });

  std::string header =
      fmt::format("ply\nformat binary_little_endian 1.0\ncomment Written by Scree\nelement vertex {}\n{}",
                  mesh.points().size(), describe(of_points));
  if (faces.size() > 0) {
    header += fmt::format("element face {}\nproperty list {} int vertex_indices\n{}", faces.size(),
                          short_lists ? "uchar" : "int", describe(of_faces));
  }
  if (!edges.empty()) header += fmt::format("element edge {}\n{}", edges.size(), describe(of_edges));
  file.write(header + "end_header\n");
  write_rows(file, mesh.points().size(),
             [&](TextBuffer& bytes, size_t i) { append_row(bytes, of_points, i); });
  write_rows(file, faces.size(), [&](TextBuffer& bytes, size_t i) {
    append_word(bytes, counts.plane()[i], short_lists);
    for (int32_t corner = starts[i]; corner < starts[i + 1]; ++corner)
      append_word(bytes, corners.plane()[corner], false);
    append_row(bytes, of_faces, i);
  });
  write_rows(file, edges.size(), [&](TextBuffer& bytes, size_t i) { append_row(bytes, of_edges, edges[i]); });
}

}  // namespace scree::io
