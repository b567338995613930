// tinyobjloader reads the materials. It is not used for the geometry, where it takes a malformed number for
// zero, miscounts faces of over 255 corners and cannot say on which line an index is out of range.
#include <tiny_obj_loader.h>

#include <sstream>

#include "core/base/files.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/readers.hpp"
#include "core/io/readers/scanning.hpp"

namespace scree::io {
namespace {

class MaterialLibrary {
 public:
  explicit MaterialLibrary(const Source& source) : source_(source) {}

  /// The line names one file, perhaps with spaces in its name, or several.
  void load_line(std::string_view line) {
    if (std::ranges::count(lines_, line) > 0) return;
    lines_.emplace_back(line);
    while (!(line = trim(line)).empty()) {
      const size_t found = lower_case(line).find(".mtl ");
      std::string name(line.substr(0, found == std::string::npos ? found : found + 4));
      line.remove_prefix(name.size());
      std::ranges::replace(name, '\\', '/');
      std::erase(name, '"');
      load(path_beside(source_.path, name));
    }
  }

  /// A material that no library defines still has its name.
  ObjectPtr find(const std::string& name) {
    ObjectPtr& material = materials_[name];
    if (!material && !name.empty()) {
      const auto plain = std::make_shared<Material>();
      plain->name = name;
      material = plain;
    }
    return material;
  }

 private:
  void load(const std::string& path) {
    std::istringstream stream;
    try {
      std::string storage;
      stream.str(std::string(decode_text(read_file(path).view(), storage)));
    } catch (const Error& error) {
      source_.warn(fmt::format("its materials stay plain: {}", error.what()));
      return;
    }
    std::map<std::string, int> indices;
    std::vector<tinyobj::material_t> parsed;
    std::string ignored;
    tinyobj::LoadMtl(&indices, &parsed, &stream, &ignored, &ignored);
    for (const tinyobj::material_t& material : parsed) {
      const std::string name(trim(material.name));
      if (!name.empty()) materials_[name] = convert(name, material, path);
    }
  }

  ObjectPtr convert(const std::string& name, const tinyobj::material_t& from, const std::string& path) {
    const auto image = [&](const std::string& reference) -> std::shared_ptr<const Image> {
      if (reference.empty()) return nullptr;
      const auto [entry, is_new] = images_.try_emplace(path_beside(path, reference));
      if (is_new) entry->second = read_image(source_, path, reference);
      return entry->second;
    };
    const auto material = std::make_shared<Material>();
    material->name = name;
    material->base_color_texture = image(from.diffuse_texname);
    material->normal_texture = image(from.normal_texname);
    material->emission_texture = image(from.emissive_texname);
    // Programs show the texture in place of Kd, whatever that is.
    material->base_color = material->base_color_texture
                               ? Color{1, 1, 1}
                               : Color{from.diffuse[0], from.diffuse[1], from.diffuse[2]};
    material->emission = {from.emission[0], from.emission[1], from.emission[2]};
    material->alpha = from.dissolve;
    if (from.dissolve < 1) material->alpha_mode = Material::AlphaMode::Blend;
    material->metallic = from.metallic;
    material->roughness =
        from.roughness > 0 ? from.roughness : 1 - std::sqrt(saturate(from.shininess / 1000));
    return material;
  }

  const Source& source_;
  std::vector<std::string> lines_;
  std::map<std::string, ObjectPtr> materials_;
  std::map<std::string, std::shared_ptr<const Image>> images_;
};

/// What `o`, `g` or `usemtl` said last, for each face.
struct Labels {
  Array names() const { return array_of_rows(Type::String, faces, table.table()); }
  size_t count() const { return table.table().size() - 1; }

  TableBuilder table{Type::String};
  Word current = 0;
  std::vector<Word> faces;
};

/// The indices into one of the lists `v`, `vt` and `vn`. They may point ahead, so the check comes last.
struct References {
  int32_t resolve(std::string_view word, size_t count_so_far, const Lines& lines) {
    const auto number = parse_integer(word);
    if (!number) lines.fail(excerpt(word) + " is not an index");
    if (*number == 0 || *number < -int64_t(count_so_far) || *number > int64_t(max_elements)) {
      lines.fail(fmt::format("the index {} is out of range, as {} count from 1 and there are {}", *number,
                             plural, count_so_far));
    }
    if (*number > highest) highest = *number, highest_line = lines.number();
    return int32_t(*number > 0 ? *number - 1 : int64_t(count_so_far) + *number);
  }
  void check(size_t count) const {
    if (size_t(highest) <= count) return;
    fail("line {}: the index {} is out of range, as there are {} {}", highest_line, highest, count, plural);
  }

  const char* plural;
  /// For each corner; -1 where it has none.
  std::vector<int32_t> corners;
  int64_t highest = 0;
  size_t highest_line = 0;
};

class ObjReader {
 public:
  ObjReader(const Source& source, std::string_view text) : source_(source), lines_(text), library_(source) {}

  Geometry read() {
    std::string joined;
    for (std::string_view line; lines_.next(line);) {
      if (lines_.number() % 4096 == 0) require_memory(held_bytes());
      line = trim(line);
      if (line.ends_with('\\') && (!joined.empty() || line[0] == 'f' || line[0] == 'v' || line[0] == 'l')) {
        joined.append(line.substr(0, line.size() - 1)) += ' ';
      } else {
        read_statement(joined.empty() ? line : joined.append(line));
        joined.clear();
      }
    }
    read_statement(joined);
    if (places_.empty() && unknown_line_ > 0)
      fail("it has no vertices, and line {} is not OBJ", unknown_line_);
    if (unknown_line_ > 0)
      source_.warn(fmt::format("line {} is left out, as {} is not supported", unknown_line_, unknown_word_));
    points_.check(places_.size());
    uv_references_.check(uvs_.size());
    normal_references_.check(normals_.size());
    return Geometry(build());
  }

 private:
  size_t held_bytes() const {
    const size_t words = 3 * points_.corners.size() + 4 * counts_.size() + 2 * edge_starts_.size();
    return places_.size() * sizeof(Place) +
           (colors_.size() + uvs_.size() + normals_.size()) * sizeof(Vector) + words * sizeof(Word);
  }

  void read_statement(std::string_view line) {
    const std::string_view word = take_word(line);
    if (word.empty() || word[0] == '#') return;
    const std::string keyword = lower_case(word);
    const std::string_view values = line.substr(0, line.find('#'));
    if (keyword == "v") {
      read_vertex(values);
    } else if (keyword == "vt" || keyword == "vn") {
      (keyword == "vt" ? uvs_ : normals_).push_back(read_vector(values, keyword == "vt" ? 1 : 3));
    } else if (keyword == "f") {
      read_face(values);
    } else if (keyword == "l") {
      read_line(values);
    } else if (keyword == "o" || keyword == "g" || keyword == "usemtl") {
      Labels& labels = keyword == "o" ? objects_ : keyword == "g" ? groups_ : materials_;
      labels.current = labels.table.row_of(trim(line));
    } else if (keyword == "mtllib") {
      library_.load_line(trim(line));
    } else if (keyword != "s" && keyword != "p" && unknown_line_ == 0) {
      unknown_line_ = lines_.number();
      unknown_word_ = excerpt(word);
    }
  }

  Vector read_vector(std::string_view values, int least) const {
    float parts[3] = {};
    for (int i = 0; i < least || (i < 3 && !trim(values).empty()); ++i)
      parts[i] = float(lines_.take_number(values));
    return {parts[0], parts[1], parts[2]};
  }

  void read_vertex(std::string_view values) {
    places_.push_back({lines_.take_number(values), lines_.take_number(values), lines_.take_number(values)});
    check_element_count(double(places_.size()));
    float more[3] = {};
    int count = 0;
    while (count < 3 && !trim(values).empty()) more[count++] = float(lines_.take_number(values));
    if (count < 3) return;
    colors_.resize(places_.size() - 1, {-1, -1, -1});
    colors_.push_back({more[0], more[1], more[2]});
  }

  void read_face(std::string_view values) {
    int32_t count = 0;
    for (std::string_view word = take_word(values); !word.empty(); word = take_word(values), ++count) {
      const auto part = [&] {
        const std::string_view first = word.substr(0, word.find('/'));
        word.remove_prefix(std::min(word.size(), first.size() + 1));
        return first;
      };
      const std::string_view point = part(), uv = part(), normal = part();
      points_.corners.push_back(points_.resolve(point, places_.size(), lines_));
      uv_references_.corners.push_back(
          uv.empty() || uv == "0" ? -1 : uv_references_.resolve(uv, uvs_.size(), lines_));
      normal_references_.corners.push_back(
          normal.empty() || normal == "0" ? -1 : normal_references_.resolve(normal, normals_.size(), lines_));
    }
    if (count < 3) lines_.fail(fmt::format("the face has {} corners, and needs at least 3", count));
    check_element_count(double(points_.corners.size()));
    counts_.push_back(count);
    for (Labels* labels : {&objects_, &groups_, &materials_}) labels->faces.push_back(labels->current);
  }

  void read_line(std::string_view values) {
    int32_t before = -1;
    for (std::string_view word = take_word(values); !word.empty(); word = take_word(values)) {
      const int32_t point = points_.resolve(word.substr(0, word.find('/')), places_.size(), lines_);
      if (before >= 0) {
        edge_starts_.push_back(before);
        edge_ends_.push_back(point);
      }
      before = point;
    }
  }

  static void add_to_corners(Component& mesh, std::string_view name, std::vector<Vector> values,
                             const References& references) {
    if (std::ranges::all_of(references.corners, [](int32_t index) { return index < 0; })) return;
    values.emplace_back();
    std::vector<int32_t> indices = references.corners;
    std::ranges::replace(indices, -1, int32_t(values.size() - 1));
    mesh[Domain::Corner].set(name, gather(Array::of(values), indices));
    move_to_points(mesh, name);
  }

  void add_labels(Component& mesh) {
    const Labels& labels =
        objects_.count() > 1 || (objects_.count() == 1 && groups_.count() < 2) ? objects_ : groups_;
    if (labels.count() > 0) {
      mesh[Domain::Corner].set(builtin::name.name, gather(labels.names(), corner_faces(mesh)));
      move_to_points(mesh, builtin::name.name);
      if (mesh[Domain::Corner].remove(builtin::name.name))
        mesh[Domain::Face].set(builtin::name.name, labels.names());
    }
    if (materials_.count() == 0) return;
    Table table{nullptr};
    for (const ObjectPtr& name : std::span(materials_.table.table()).subspan(1)) {
      table.push_back(library_.find(static_cast<const Text&>(*name).value));
    }
    mesh[Domain::Face].set(builtin::material.name,
                           array_of_rows(Type::Material, materials_.faces, std::move(table)));
  }

  Array linear_colors() {
    colors_.resize(places_.size(), {-1, -1, -1});
    const bool are_bytes =
        std::ranges::any_of(colors_, [](Color c) { return std::max({c.r, c.g, c.b}) >= 2; });
    const auto decode = [&](float value) {
      return value < 0 ? 1 : from_srgb(are_bytes ? value / 255 : value);
    };
    for (Color& color : colors_) color = {decode(color.r), decode(color.g), decode(color.b)};
    return Array::of(colors_);
  }

  Component build() {
    const Array positions = round_places(places_, source_.options);
    Component component(ComponentKind::Points, places_.size());
    if (counts_.empty()) {
      component.points().set(builtin::position.name, positions);
      if (normals_.size() == places_.size())
        component.points().set(builtin::normal.name, Array::of(normals_));
    } else {
      component = make_mesh(positions, Array::of(counts_), Array::of(points_.corners));
      add_to_corners(component, builtin::normal.name, std::move(normals_), normal_references_);
      add_to_corners(component, uv_attribute, std::move(uvs_), uv_references_);
      add_labels(component);
    }
    if (!colors_.empty()) component.points().set(builtin::color.name, linear_colors());
    Attributes edges(edge_starts_.size());
    edges.set(builtin::point1.name, Array::of(edge_starts_));
    edges.set(builtin::point2.name, Array::of(edge_ends_));
    set_listed_edges(component, edges);
    return component;
  }

  const Source& source_;
  Lines lines_;
  MaterialLibrary library_;
  std::vector<Place> places_;
  /// As the file has them; negative where a vertex has none.
  std::vector<Color> colors_;
  std::vector<Vector> uvs_, normals_;
  References points_{"vertices"}, uv_references_{"texture coordinates"}, normal_references_{"normals"};
  std::vector<int32_t> counts_, edge_starts_, edge_ends_;
  Labels objects_, groups_, materials_;
  size_t unknown_line_ = 0;
  std::string unknown_word_;
};

}  // namespace

Geometry read_obj(const Source& source) {
  std::string storage;
  return ObjReader(source, decode_text(source.bytes, storage)).read();
}

}  // namespace scree::io
