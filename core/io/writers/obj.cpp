#include <map>

#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/curves/curves.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/writers/writers.hpp"
#include "core/mesh/topology.hpp"

namespace scree::io {
namespace {

void append_numbers(TextBuffer& text, std::initializer_list<float> numbers) {
  for (const float number : numbers) {
    text.push_back(' ');
    append(text, number);
  }
}

/// Writes each distinct value once, as `vt` or `vn`, and gives each corner's index from 1.
std::vector<int32_t> write_distinct(OutputFile& file, const std::optional<Array>& at_corners,
                                    std::string_view keyword) {
  std::vector<int32_t> indices;
  if (!at_corners) return indices;
  std::map<Words, int32_t> known;
  std::vector<Vector> values;
  for (size_t i = 0; i < at_corners->size(); ++i) {
    constexpr size_t bytes_per_value = 80;
    if (i % light_grain == 0) {
      check_canceled();
      require_memory(at_corners->size() * sizeof(int32_t) + values.size() * bytes_per_value);
    }
    const auto [entry, is_new] = known.try_emplace(at_corners->words(i), int32_t(values.size() + 1));
    if (is_new) values.push_back(at_corners->view<Vector>()[i]);
    indices.push_back(entry->second);
  }
  write_rows(file, values.size(), [&](TextBuffer& text, size_t i) {
    append(text, keyword);
    append_numbers(text, {values[i].x, values[i].y});
    if (keyword == "vn" || values[i].z != 0) append_numbers(text, {values[i].z});
    text.push_back('\n');
  });
  return indices;
}

/// For each corner, those of the set that its face's material uses.
std::optional<Array> corner_uvs(const Component& mesh) {
  std::optional<Array> uvs = at_corners(mesh, uv_attribute, Type::Vector);
  const Array materials = read(mesh[Domain::Face], builtin::material);
  std::vector<int> set_of_row;
  for (const ObjectPtr& row : materials.table())
    set_of_row.push_back(row ? main_uv_set(static_cast<const Material&>(*row)) : 0);
  for (const int set : std::set(set_of_row.begin(), set_of_row.end())) {
    const std::optional<Array> other = set > 0 ? at_corners(mesh, uv_name(set), Type::Vector) : std::nullopt;
    if (!other) continue;
    if (!uvs) uvs = Array::filled(other->size(), Vector{});
    const Indices faces = Topology(mesh).corner_faces();
    const auto out = uvs->edit<Vector>();
    for (size_t corner = 0; corner < faces.size(); ++corner) {
      if (set_of_row[materials.plane()[faces[corner]]] == set) out.set(corner, other->view<Vector>()[corner]);
    }
  }
  return uvs;
}

void warn_of_attributes(const Component& mesh, Export& output) {
  std::vector<std::string> lost;
  const bool has_faces = mesh[Domain::Face].size() > 0,
             has_curves = mesh.points().find(on_curve_attribute) != nullptr;
  for (const Attributes& attributes : mesh.domains) {
    for (const auto& [name, array] : attributes) {
      const Builtin* known = find_builtin(name);
      const bool kept = is_private(name) ||
                        (has_faces && (name == uv_attribute || known == &builtin::name)) ||
                        known == &builtin::position || known == &builtin::normal ||
                        known == &builtin::color || known == &builtin::point1 || known == &builtin::point2;
      const bool is_in_lines = has_curves && (name == closed_attribute || name == "curve");
      if (!kept && !is_in_lines) lost.push_back(spelling_of(name, array.type()));
    }
  }
  if (!lost.empty())
    output.warn("OBJ cannot hold " + listed(lost, "or"), "write .ply or .usda to keep all attributes");
}

/// OBJ has colors on points only, so points are split where their faces' colors differ.
Component with_point_colors(const Component& mesh) {
  Component colors_only = mesh;
  for (const auto& entry : mesh[Domain::Corner]) {
    if (!is_private(entry.name) && entry.name != builtin::color.name)
      colors_only[Domain::Corner].remove(entry.name);
  }
  Component split = split_at_seams(colors_only, std::array{std::string(builtin::color.name)});
  for (const auto& [name, array] : mesh[Domain::Corner]) {
    if (!is_private(name) && name != builtin::color.name) split[Domain::Corner].set(name, array);
  }
  return split;
}

void write_points(const Attributes& points, OutputFile& file) {
  const View<Vector> positions = points.find(builtin::position.name)->view<Vector>();
  const Array* colors = find_typed(points, builtin::color.name, Type::Color);
  write_rows(file, points.size(), [&](TextBuffer& text, size_t i) {
    text.push_back('v');
    append_numbers(text, {positions[i].x, positions[i].y, positions[i].z});
    if (colors != nullptr) {
      const auto [r, g, b] = colors->view<Color>()[i];
      append_numbers(text, {to_srgb(saturate(r)), to_srgb(saturate(g)), to_srgb(saturate(b))});
    }
    text.push_back('\n');
  });
}

void write_faces(const Component& mesh, std::span<const std::string> material_names, OutputFile& file) {
  const std::vector<int32_t> uvs = write_distinct(file, corner_uvs(mesh), "vt");
  const std::vector<int32_t> normals =
      write_distinct(file, at_corners(mesh, builtin::normal.name, Type::Vector), "vn");
  const std::optional<Array> names = at_corners(mesh, builtin::name.name, Type::String);
  const Indices starts = Topology(mesh).face_starts();
  const Array points = read(mesh[Domain::Corner], builtin::corner_point),
              materials = read(mesh[Domain::Face], builtin::material);
  write_rows(file, materials.size(), [&](TextBuffer& text, size_t face) {
    if (names && names->text(starts[face]) != (face > 0 ? names->text(starts[face - 1]) : "")) {
      append(text, "o " + one_line(names->text(starts[face])) + '\n');
    }
    if (!material_names.empty() && (face == 0 || materials.plane()[face] != materials.plane()[face - 1])) {
      append(text, "usemtl " + material_names[materials.plane()[face]] + '\n');
    }
    text.push_back('f');
    for (int32_t corner = starts[face]; corner < starts[face + 1]; ++corner) {
      text.push_back(' ');
      append(text, points.ints()[corner] + 1);
      if (!uvs.empty() || !normals.empty()) text.push_back('/');
      if (!uvs.empty()) append(text, uvs[corner]);
      if (!normals.empty()) text.push_back('/');
      if (!normals.empty()) append(text, normals[corner]);
    }
    text.push_back('\n');
  });
}

}  // namespace

void write_obj(const Geometry& geometry, const std::string& path, OutputFile& file, Export& output) {
  const Component whole = output.appearance.merged(geometry, true), mesh = with_point_colors(whole);
  warn_of_attributes(mesh, output);
  file.write("# Written by Scree, in meters with Z up.\n");
  std::vector<std::string> material_names;
  if (const Array* materials = mesh[Domain::Face].find(builtin::material.name)) {
    const size_t start = path.rfind('/') + 1;
    const std::string library = plain_file_name(path.substr(start, path.rfind('.') - start)) + ".mtl";
    material_names = write_mtl(materials->table(), path_beside(path, library), output);
    file.write("mtllib " + library + '\n');
  }
  write_points(mesh.points(), file);
  if (mesh[Domain::Face].size() > 0) {
    write_faces(mesh, material_names, file);
  } else if (const Array* normals = find_typed(mesh.points(), builtin::normal.name, Type::Vector)) {
    write_rows(file, normals->size(), [&](TextBuffer& text, size_t i) {
      const Vector normal = normals->view<Vector>()[i];
      append(text, "vn");
      append_numbers(text, {normal.x, normal.y, normal.z});
      text.push_back('\n');
    });
  }
  const std::vector<int32_t> edges = loose_edges(whole);
  const Array first = read(mesh.edges(), builtin::point1), second = read(mesh.edges(), builtin::point2);
  write_rows(file, edges.size(), [&](TextBuffer& text, size_t i) {
    append(text, fmt::format("l {} {}\n", first.ints()[edges[i]] + 1, second.ints()[edges[i]] + 1));
  });
}

}  // namespace scree::io
