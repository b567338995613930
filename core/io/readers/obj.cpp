#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/io/conventions.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/mtl.hpp"
#include "core/io/readers/scanning.hpp"
#include "core/mesh/mesh.hpp"
#include "core/mesh/topology.hpp"

namespace scree::io {
namespace {

/// A kind of flaw that costs no more than itself. One warning tells of all of them.
struct Flaw {
  void note(size_t line) {
    if (count++ == 0) first_line = line;
  }
  void report(const Source& source, std::string_view message) const {
    if (count == 0) return;
    source.warn(fmt::format("line {}{}: {}", first_line,
                            count > 1 ? fmt::format(" and {} more", count - 1) : "", message));
  }

  size_t count = 0, first_line = 0;
};

/// What `o`, `g` or `usemtl` said last, for each face.
struct Labels {
  Array names() const { return array_of_rows(Type::String, faces, table.table()); }
  size_t count() const { return table.table().size() - 1; }

  TableBuilder table{Type::String};
  Word current = 0;
  std::vector<Word> faces;
};

int64_t index_in(std::string_view word, const Lines& lines) {
  const auto number = parse_integer(word);
  if (!number) lines.fail(excerpt(word) + " is not an index");
  return *number;
}

/// Indices of vertices. They may point ahead, so the check comes last.
struct PointReferences {
  int32_t resolve(std::string_view word, size_t count_so_far, const Lines& lines) {
    const int64_t number = index_in(word, lines);
    if (number == 0 || number < -int64_t(count_so_far) || number > int64_t(max_elements)) {
      lines.fail(fmt::format("the index {} is out of range, as vertices count from 1 and there are {}",
                             number, count_so_far));
    }
    if (number > highest) highest = number, highest_line = lines.number();
    return int32_t(number > 0 ? number - 1 : int64_t(count_so_far) + number);
  }
  void check(size_t count) const {
    if (size_t(highest) <= count) return;
    fail("line {}: the index {} is out of range, as there are {} vertices", highest_line, highest, count);
  }

  std::vector<int32_t> corners;
  int64_t highest = 0;
  size_t highest_line = 0;
};

/// The list `vt` or `vn`, and each corner's index in it. A corner whose value does not exist goes without.
struct CornerValues {
  static constexpr int32_t none = -1, nowhere = INT32_MAX;

  void add_corner(std::string_view word, const Lines& lines) {
    const int64_t number = word.empty() ? 0 : index_in(word, lines);
    const int64_t index = number < 0 ? int64_t(values.size()) + number : number - 1;
    corners.push_back(number == 0 ? none : index < 0 || index > nowhere ? nowhere : int32_t(index));
    if (corners.back() > highest) highest = corners.back(), highest_line = lines.number();
  }
  void drop_absent(const Source& source, std::string_view plural) {
    if (highest < std::ssize(values)) return;
    std::ranges::replace_if(corners, [&](int32_t index) { return index >= std::ssize(values); }, none);
    source.warn(
        fmt::format("line {}: faces name {} that the file lacks, as it has {}, and are read without them",
                    highest_line, plural, values.size()));
  }

  std::vector<Vector> values;
  std::vector<int32_t> corners;
  int32_t highest = none;
  size_t highest_line = 0;
};

class ObjReader {
 public:
  ObjReader(const Source& source, std::string_view text)
      : source_(source),
        lines_(text),
        library_(source),
        ends_in_mid_line_(!text.ends_with('\n') && !text.ends_with('\r')) {}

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
    uvs_.drop_absent(source_, "texture coordinates");
    normals_.drop_absent(source_, "normals");
    short_faces_.report(source_, "a face of fewer than 3 corners is left out");
    bad_vectors_.report(source_, "a normal or texture coordinate lacks finite numbers, and is read as zero");
    flat_vertices_.report(source_, "a vertex has only 2 coordinates, and gets a z of zero");
    vertex_tails_.report(source_, "what follows a vertex's coordinates is left out, as it is no color");
    return Geometry(build());
  }

 private:
  size_t held_bytes() const {
    const size_t words = 3 * points_.corners.size() + 4 * counts_.size() + 2 * edge_starts_.size();
    return places_.size() * sizeof(Place) +
           (colors_.size() + uvs_.values.size() + normals_.values.size()) * sizeof(Vector) +
           words * sizeof(Word);
  }

  void read_statement(std::string_view line) {
    const std::string_view word = take_word(line);
    if (word.empty() || word[0] == '#') return;
    const std::string keyword = lower_case(word);
    // Old compilers print what is not a number as 1.#QNAN, where the # starts no comment.
    const size_t mark = line.find('#');
    const bool is_nan =
        mark != std::string_view::npos && line.substr(0, mark).ends_with("1.") &&
        (line.substr(mark).starts_with("#IN") || line.substr(mark + 1).substr(0, 4).ends_with("NAN"));
    const std::string_view values = is_nan ? line : line.substr(0, mark);
    if (keyword == "v") {
      read_vertex(values);
    } else if (keyword == "vt" || keyword == "vn") {
      (keyword == "vt" ? uvs_ : normals_).values.push_back(read_vector(values, keyword == "vt" ? 1 : 3));
    } else if (keyword == "f" || keyword == "fo") {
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

  /// A flaw here is more likely where the file was cut.
  bool is_at_cut() const { return ends_in_mid_line_ && lines_.rest().empty(); }

  Vector read_vector(std::string_view values, int least) {
    float parts[3] = {};
    for (int i = 0; i < least || (i < 3 && !trim(values).empty()); ++i) {
      parts[i] =
          float(is_at_cut() ? lines_.take_number(values) : obj_number(take_word(values)).value_or(NAN));
      if (std::isfinite(parts[i])) continue;
      bad_vectors_.note(lines_.number());
      return {};
    }
    return {parts[0], parts[1], parts[2]};
  }

  void read_vertex(std::string_view values) {
    Place& place = places_.emplace_back(Place{lines_.take_number(values), lines_.take_number(values)});
    if (trim(values).empty() && !is_at_cut()) {
      flat_vertices_.note(lines_.number());
    } else {
      place[2] = lines_.take_number(values);
    }
    check_element_count(double(places_.size()));
    float more[3] = {};
    int count = 0;
    while (count < 3 && !trim(values).empty()) {
      const std::optional<double> number = obj_number(take_word(values));
      if (!number) return vertex_tails_.note(lines_.number());
      more[count++] = float(*number);
    }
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
      uvs_.add_corner(uv, lines_);
      normals_.add_corner(normal, lines_);
    }
    if (count < 3 && is_at_cut())
      lines_.fail(fmt::format("the face has {} corners, and needs at least 3", count),
                  "the file may have been cut short");
    if (count < 3) {
      for (auto* corners : {&points_.corners, &uvs_.corners, &normals_.corners})
        corners->resize(corners->size() - count);
      return short_faces_.note(lines_.number());
    }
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

  static void add_to_corners(Component& mesh, std::string_view name, CornerValues list) {
    std::vector<Vector>& values = list.values;
    std::vector<int32_t>& indices = list.corners;
    if (std::ranges::all_of(indices, [](int32_t index) { return index == CornerValues::none; })) return;
    values.emplace_back();
    std::ranges::replace(indices, CornerValues::none, int32_t(values.size() - 1));
    mesh[Domain::Corner].set(name, gather(Array::of(values), indices));
    move_to_points(mesh, name);
  }

  void add_labels(Component& mesh) {
    const Labels& labels =
        objects_.count() > 1 || (objects_.count() == 1 && groups_.count() < 2) ? objects_ : groups_;
    if (labels.count() > 0) {
      mesh[Domain::Corner].set(builtin::name.name, gather(labels.names(), Topology(mesh).corner_faces()));
      move_to_points(mesh, builtin::name.name);
      if (mesh[Domain::Corner].remove(builtin::name.name))
        mesh[Domain::Face].set(builtin::name.name, labels.names());
    }
    if (materials_.count() == 0) return;
    Table table{nullptr};
    for (const ObjectPtr& name : std::span(materials_.table.table()).subspan(1)) {
      table.push_back(library_.find(static_cast<const Text&>(*name).value));
    }
    library_.warn_of_undefined();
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
    warn_of_rounding(source_, places_);
    const Array positions = round_places(places_, source_.options);
    Component component(ComponentKind::Points, places_.size());
    if (counts_.empty()) {
      component.points().set(builtin::position.name, positions);
      if (normals_.values.size() == places_.size())
        component.points().set(builtin::normal.name, Array::of(normals_.values));
    } else {
      component = make_mesh(positions, Array::of(counts_), Array::of(points_.corners));
      add_to_corners(component, builtin::normal.name, std::move(normals_));
      add_to_corners(component, uv_attribute, std::move(uvs_));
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
  bool ends_in_mid_line_;
  std::vector<Place> places_;
  /// As the file has them; negative where a vertex has none.
  std::vector<Color> colors_;
  CornerValues uvs_, normals_;
  PointReferences points_;
  std::vector<int32_t> counts_, edge_starts_, edge_ends_;
  Labels objects_, groups_, materials_;
  Flaw short_faces_, bad_vectors_, flat_vertices_, vertex_tails_;
  size_t unknown_line_ = 0;
  std::string unknown_word_;
};

}  // namespace

Geometry read_obj(const Source& source) {
  std::string storage;
  return ObjReader(source, decode_text(source.bytes, storage)).read();
}

}  // namespace scree::io
