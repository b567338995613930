#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/writers.hpp"

namespace scree::io {
namespace {

struct Property {
  FlatColumn column;
  bool is_byte = false;
};

void rename(std::vector<Property>& properties,
            std::initializer_list<std::pair<const char*, const char*>> names) {
  for (const auto& [from, to] : names) {
    for (Property& property : properties) {
      if (!property.column.is_custom && property.column.name == from) property.column.name = to;
    }
  }
}

/// Programs expect colors as sRGB bytes. The linear floats stay as well, unless the bytes say all.
void add_display_colors(Attributes& attributes, std::vector<Property>& properties) {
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
    properties.push_back({{std::array{"red", "green", "blue"}[p], std::move(bytes)}, true});
  }
  if (exact) attributes.remove(builtin::color.name);
  const Array* alpha = find_typed(attributes, alpha_attribute, Type::Float);
  if (alpha == nullptr) return;
  std::vector<int32_t> bytes;
  for (const float value : std::span(alpha->plane<float>(), alpha->size())) {
    bytes.push_back(to_byte(value));
    if (float(bytes.back()) / 255 != value) return;
  }
  properties.push_back({{std::string(alpha_attribute), Array::of(bytes)}, true});
  attributes.remove(alpha_attribute);
}

std::vector<Property> properties_of(Attributes attributes, Domain domain) {
  std::vector<Property> colors, properties;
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
    properties.push_back({std::move(column), type == Type::Bool});
  }
  rename(properties, {{"normal_x", "nx"},
                      {"normal_y", "ny"},
                      {"normal_z", "nz"},
                      {"point1", "vertex1"},
                      {"point2", "vertex2"}});
  if (flat_uvs) rename(properties, {{"uv_x", "s"}, {"uv_y", "t"}});
  properties.insert(properties.end(), colors.begin(), colors.end());
  std::vector<FlatColumn*> columns;
  for (Property& property : properties) columns.push_back(&property.column);
  set_apart(columns, domain, domain == Domain::Point);
  return properties;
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
  std::set<std::string> taken;
  for (const Property& property : properties) {
    if (!property.column.is_apart) taken.insert(property.column.name);
  }
  std::string text;
  for (const auto& [column, is_byte] : properties) {
    const Type type = column.array.type();
    std::string name = column.name;
    std::ranges::replace_if(name, [](char c) { return static_cast<uint8_t>(c) <= ' '; }, '_');
    while (column.is_apart && !taken.insert(name).second) name += '_';
    text += fmt::format("property {} {}\n",
                        is_byte                  ? "uchar"
                        : has_float_planes(type) ? "float"
                                                 : "int",
                        name);
    if (column.is_apart) text += fmt::format("comment scree attribute {}\n", percent_encoded(column.name));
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
  for (const Property& property : properties) append_word(bytes, property.column.word(row), property.is_byte);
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

  const std::vector<Property> of_points = properties_of(mesh.points(), Domain::Point);
  const std::vector<Property> of_faces = properties_of(faces, Domain::Face);
  const std::vector<Property> of_edges = properties_of(mesh.edges(), Domain::Edge);
  std::vector<int32_t> edges = lists_sides ? std::vector<int32_t>() : loose_edges(whole);
  if (lists_sides) {
    const Array all = Array::counting(mesh.edges().size());
    edges.assign(all.ints().begin(), all.ints().end());
  }
  const std::vector<int32_t> starts = face_starts(mesh);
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
