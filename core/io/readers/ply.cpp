#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/topology.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/column_table.hpp"
#include "core/io/readers/ply_faces.hpp"
#include "core/io/readers/ply_header.hpp"
#include "core/mesh/mesh.hpp"

namespace scree::io {
namespace {

constexpr const char* cut_short = "the file may have been cut short";

Column column_for(const PlyElement& element, const PlyProperty& property, bool is_text) {
  Column column{.name = property.name,
                .type = is_whole(property.scalar) ? Type::Int : Type::Float,
                .heading = property.name,
                .scalar = property.scalar,
                .is_wide = is_text || (size_of(property.scalar) >= 4 && property.scalar != Scalar::Float32)};
  if (property.scalar == Scalar::Uint8) column.full_channel = 255;
  if (property.scalar == Scalar::Uint16) column.full_channel = 65535;
  if (property.is_bool) column.type = Type::Bool;
  if (!property.texts.empty() && column.type == Type::Int) column.type = Type::String;
  if (element.name == "edge" && column.name == "vertex1") column.name = builtin::point1.name;
  if (element.name == "edge" && column.name == "vertex2") column.name = builtin::point2.name;
  column.is_apart = !property.attribute.empty();
  if (column.is_apart) column.name = property.attribute;
  if (column.is_apart) column.heading = spelling_of(column.name, column.type);
  return column;
}

template <class T>
void copy_column(const char* first, size_t stride, bool big_endian, const ColumnTable::Target& target,
                 size_t begin, size_t end) {
  const char* at = first + begin * stride;
  const auto fill = [&, out = target.words](auto convert) {
#pragma GCC unroll 4
    for (size_t i = begin; i < end; ++i, at += stride) out[i] = std::bit_cast<Word>(convert());
  };
  const bool is_plain = target.words != nullptr && target.doubles == nullptr && !big_endian;
  if (const float* table = target.from_byte; table != nullptr && is_plain) {
    fill([&] { return table[load<uint8_t>(at)]; });
  } else if (target.type == Type::Float && is_plain) {
    fill([&] { return float(load<T>(at)); });
  } else {
    for (size_t i = begin; i < end; ++i, at += stride) target.set(i, double(load<T>(at, big_endian)));
  }
}

template <class T>
void survey_column(const char* first, size_t stride, bool big_endian, Rounding& rounding, size_t count) {
  // A copy can stay in registers.
  Rounding local = rounding;
  for (size_t i = 0; i < count; ++i) local.add(double(load<T>(first + i * stride, big_endian)));
  rounding = local;
}

class PlyReader {
 public:
  PlyReader(const Source& source, std::string_view bytes)
      : source_(source), lines_(bytes), header_(lines_), start_(bytes.data()), rest_(header_.body) {
    for (const PlyElement& element : header_.elements) {
      if (element.name == "vertex") point_count_ = element.count;
    }
  }

  Geometry read() {
    if (header_.unknown_line > 0)
      source_.warn(fmt::format("line {} is left out, as it is not PLY", header_.unknown_line));
    std::optional<Attributes> points;
    Attributes faces, edges;
    for (const PlyElement& element : header_.elements) {
      if (element.name == "vertex" && !points) {
        points = read_element(element, Domain::Point);
      } else if (element.name == "face" || element.name == "tristrips") {
        add_faces(faces, read_element(element, Domain::Face));
      } else if (element.name == "edge" && edges.size() == 0) {
        edges = read_element(element, Domain::Edge);
      } else if (read_element(element, Domain::Corner).size() > 0) {
        source_.warn(fmt::format("the element {} is left out", excerpt(element.name)));
      }
    }
    if (first_long_line_ > 0) {
      source_.warn(fmt::format("values that the header does not announce are left out, first on line {}",
                               first_long_line_));
    }
    if (!trim(is_text() ? lines_.rest() : rest_).empty()) {
      source_.warn("it holds more data than its header announces, and the rest is left out");
    }
    if (!points || points->size() != point_count_) fail("it must have one element 'vertex'");
    if (points->find(builtin::position.name) == nullptr) fail("its vertices have no properties x, y and z");
    if (faces_.too_small > 0) {
      source_.warn(fmt::format("faces with fewer than 3 corners are left out: {} in all, first number {}",
                               faces_.too_small, faces_.first_too_small + 1));
    }
    check_edges(edges);
    Component component = faces.size() > 0 ? make_surface(*points, faces) : Component(ComponentKind::Points);
    component.points() = *std::move(points);
    move_to_points(component, uv_attribute);
    set_listed_edges(component, edges);
    return Geometry(std::move(component));
  }

 private:
  enum class ListUse : uint8_t { None, Corners, Strips, Uvs };

  bool is_text() const { return header_.encoding == PlyHeader::Encoding::Text; }
  bool is_big_endian() const { return header_.encoding == PlyHeader::Encoding::BigEndian; }

  [[noreturn]] void fail_here(const std::string& message, const std::string& hint = {}) const {
    const std::string what =
        fmt::format("{} {} of {}: {}", element_->name, row_ + 1, element_->count, message);
    if (is_text()) lines_.fail(what, hint);
    throw Error(fmt::format("byte {}: {}", rest_.data() - start_, what), hint);
  }

  double take(Scalar scalar) {
    if (is_text()) {
      const double value = lines_.take_number(line_);
      const double limit = size_of(scalar) == 8 ? 0x1p64 : UINT32_MAX;
      if (is_whole(scalar) && !(std::abs(value) <= limit && value == std::floor(value))) {
        fail_here(fmt::format("{} is not a whole number of the size that the header promises", value));
      }
      return value;
    }
    if (rest_.size() < size_of(scalar)) fail_here("the file ends here", cut_short);
    const char* at = rest_.data();
    rest_.remove_prefix(size_of(scalar));
    return visit_scalar(scalar, [&](auto zero) { return double(load<decltype(zero)>(at, is_big_endian())); });
  }

  void read_list(const PlyProperty& property, ListUse use) {
    const double length = take(*property.list);
    if (!(length >= 0 && length <= double(is_text() ? line_.size() : rest_.size()))) {
      fail_here(fmt::format("a list of {} values does not fit in what is left", length), cut_short);
    }
    check_element_count(double(faces_.corner_points.size()) + length * (use == ListUse::Strips ? 3 : 1));
    indices_.clear();
    for (size_t i = 0; i < size_t(length); ++i) {
      const double value = take(property.scalar);
      if (use == ListUse::Uvs) uvs_.push_back(float(value));
      if (use != ListUse::Corners && use != ListUse::Strips) continue;
      const bool restarts = use == ListUse::Strips && (value == -1 || value == UINT32_MAX);
      if (!restarts && !(value >= 0 && value < double(point_count_))) {
        fail_here(fmt::format("the index {} is out of range, as there are {} vertices", value, point_count_));
      }
      indices_.push_back(restarts ? -1 : int32_t(value));
    }
    if (use == ListUse::Corners) faces_.add_polygon(row_, indices_);
    if (use == ListUse::Strips) faces_.add_strips(row_, indices_);
  }

  /// Gives the faces that the last element made the attributes of their rows.
  void add_faces(Attributes& faces, Attributes rows) {
    const std::vector<int32_t> sources = std::exchange(faces_.rows, {});
    if (element_->name == "tristrips" || sources.size() != rows.size()) rows = gather(rows, sources);
    faces = faces.size() == 0 ? rows : concatenate(std::array{faces, rows});
  }

  static bool is_blank_or_comment(std::string_view line) {
    line = trim(line);
    return line.empty() || line.starts_with('#') || line.starts_with("comment");
  }

  void read_rows(const ColumnTable& table, std::span<const ListUse> uses) {
    for (row_ = 0; row_ < element_->count; ++row_) {
      if (row_ % 65536 == 0) check_canceled();
      while (is_text() && is_blank_or_comment(line_)) {
        if (!lines_.next(line_)) fail_here("the file ends before it", cut_short);
      }
      size_t column = 0, list = 0;
      const size_t uv_count = uvs_.size(), too_small = faces_.too_small;
      for (const PlyProperty& property : element_->properties) {
        if (property.list) {
          read_list(property, uses[list++]);
        } else {
          table[column++].put(row_, take(property.scalar));
        }
      }
      if (faces_.too_small > too_small) uvs_.resize(uv_count);
      if (is_blank_or_comment(line_)) continue;
      // A list says how long it is, so what follows it cannot have shifted what was read.
      if (element_->properties.size() > 1 || uses.empty())
        fail_here("it has more values than the header announces");
      if (first_long_line_ == 0) first_long_line_ = lines_.number();
      line_ = {};
    }
  }

  /// Rows of one size are read a column at a time, in blocks that stay in the cache.
  void read_records(const ColumnTable& table, size_t stride) {
    const size_t width = element_->properties.size();
    std::atomic<bool> is_finite = true;
    std::vector<Rounding> roundings(range_count(element_->count, light_grain) * width);
    parallel_for(element_->count, light_grain, [&](size_t begin, size_t end) {
      Rounding* of_range = &roundings[begin / light_grain * width];
      const size_t block = Array::padded(1 + 16384 / stride);
      for (; begin < end; begin += block) {
        const size_t count = std::min(block, end - begin);
        const char* first = rest_.data();
        for (size_t c = 0; c < width; ++c) {
          visit_scalar(element_->properties[c].scalar, [&]<class T>(T /*zero*/) {
            copy_column<T>(first, stride, is_big_endian(), table[c], begin, begin + count);
            if (table[c].rounding != nullptr)
              survey_column<T>(first + begin * stride, stride, is_big_endian(), of_range[c], count);
            first += sizeof(T);
          });
          const bool has_floats = table[c].type == Type::Float && table[c].from_byte == nullptr;
          if (has_floats && table[c].words != nullptr &&
              may_not_be_finite(table[c].words, begin, begin + count))
            is_finite = false;
        }
      }
    });
    for (size_t i = 0; i < roundings.size(); ++i) {
      if (Rounding* whole = table[i % width].rounding) whole->add(roundings[i]);
    }
    if (element_ == &header_.elements[0] && element_->name == "vertex")
      source_.has_finite_positions = is_finite;
    rest_.remove_prefix(element_->count * stride);
  }

  ListUse use_of(const PlyProperty& list, Domain domain) const {
    const std::string name = lower_case(list.name);
    if (domain == Domain::Face && &list == corner_list_of(*element_))
      return element_->name == "tristrips" ? ListUse::Strips : ListUse::Corners;
    if (domain == Domain::Face && name == "texcoord") return ListUse::Uvs;
    if (domain != Domain::Corner) source_.warn(fmt::format("the list {} is left out", excerpt(list.name)));
    return ListUse::None;
  }

  Attributes read_element(const PlyElement& element, Domain domain) {
    element_ = &element;
    if (element.properties.empty()) return Attributes();
    if (domain == Domain::Face && element.count > 0 && corner_list_of(element) == nullptr)
      fail("its faces must have one list 'vertex_indices'");
    std::vector<Column> columns;
    std::vector<const PlyProperty*> scalars;
    std::vector<ListUse> uses;
    size_t least_bytes = 0;
    for (const PlyProperty& property : element.properties) {
      least_bytes += is_text() ? 2 : size_of(property.list.value_or(property.scalar));
      if (property.list) {
        uses.push_back(use_of(property, domain));
      } else {
        columns.push_back(column_for(element, property, is_text()));
        scalars.push_back(&property);
      }
    }
    if (const size_t left = is_text() ? lines_.rest().size() + 1 : rest_.size();
        element.count > left / least_bytes) {
      throw Error(
          fmt::format(
              "the header announces {} of the element {}, but the data from {} {} on can hold {} at most",
              element.count, excerpt(element.name), is_text() ? "line" : "byte",
              is_text() ? lines_.number() + 1 : size_t(rest_.data() - start_), left / least_bytes),
          cut_short);
    }
    ColumnTable table(source_, columns, element.count, domain, domain == Domain::Point);
    if (is_text() || !uses.empty()) {
      read_rows(table, uses);
    } else {
      read_records(table, least_bytes);
    }
    for (size_t c = 0; c < columns.size(); ++c) {
      if (table[c].texts != nullptr) resolve_texts(table[c], *scalars[c]);
      if (source_.options.exact) check_digits(table[c], *scalars[c]);
    }
    return table.finish();
  }

  /// What is kept is a double, which does not hold every whole number of 64 bits.
  void check_digits(const ColumnTable::Target& target, const PlyProperty& property) const {
    if (target.doubles == nullptr || !is_whole(property.scalar)) return;
    const auto is_large = [](double value) { return std::abs(value) >= 0x1p53; };
    if (std::any_of(target.doubles, target.doubles + element_->count, is_large))
      source_.warn(fmt::format("{} keeps only the first 15 digits of its numbers", excerpt(property.name)));
  }

  void resolve_texts(const ColumnTable::Target& target, const PlyProperty& property) const {
    std::vector<Word> rows;
    for (const std::string& text : property.texts) rows.push_back(target.texts->row_of(text));
    for (size_t i = 0; i < element_->count; ++i) {
      Word& word = target.words[i];
      if (target.type != Type::Float && word < rows.size()) {
        word = rows[word];
      } else if (target.type != Type::Float) {
        word = target.texts->row_of(
            fmt::format("{:.0f}", target.doubles != nullptr ? target.doubles[i] : double(int32_t(word))));
      } else {
        word = target.texts->row_of(fmt::format("{}", std::bit_cast<float>(word)));
      }
    }
  }

  void check_edges(const Attributes& edges) const {
    for (const Builtin* end : {&builtin::point1, &builtin::point2}) {
      const Array* points = edges.find(end->name);
      if (points == nullptr && edges.size() > 0) fail("its edges need the whole numbers vertex1 and vertex2");
      for (size_t i = 0; i < edges.size(); ++i) {
        if (points->plane()[i] < point_count_) continue;
        fail("edge {} of {}: the index {} is out of range, as there are {} vertices", i + 1, edges.size(),
             points->ints()[i], point_count_);
      }
    }
  }

  Component make_surface(const Attributes& points, const Attributes& faces) const {
    Component mesh = make_mesh(scree::read(points, builtin::position), Array::of(faces_.corner_counts),
                               Array::of(faces_.corner_points));
    for (const auto& [name, array] : faces) mesh[Domain::Face].set(name, array);
    if (uvs_.size() == 2 * faces_.corner_points.size()) {
      std::vector<Vector> uvs;
      for (size_t i = 0; i < uvs_.size(); i += 2) uvs.push_back({uvs_[i], uvs_[i + 1], 0});
      mesh[Domain::Corner].set(uv_attribute, Array::of(uvs));
    } else if (!uvs_.empty()) {
      source_.warn("the list 'texcoord' is left out, as it does not have two values for each corner");
    }
    if (!header_.texture_file.empty()) {
      const auto material = std::make_shared<Material>();
      material->base_color = {1, 1, 1};
      material->base_color_texture.image = read_image(source_, source_.path, header_.texture_file);
      mesh[Domain::Face].set(builtin::material.name, Array::filled(Type::Material, faces.size(), material));
    }
    return mesh;
  }

  const Source& source_;
  Lines lines_;
  PlyHeader header_;
  const char* start_;
  /// What is left of the binary data, and of the line of text.
  std::string_view rest_, line_;
  const PlyElement* element_ = nullptr;
  size_t row_ = 0;
  size_t point_count_ = 0;
  std::vector<int32_t> indices_;
  PlyFaces faces_;
  size_t first_long_line_ = 0;
  std::vector<float> uvs_;
};

}  // namespace

Geometry read_ply(const Source& source) {
  std::string storage;
  const bool is_wide_text = source.bytes.substr(0, 4).find('\0') != std::string_view::npos;
  return PlyReader(source, is_wide_text ? decode_text(source.bytes, storage) : source.bytes).read();
}

}  // namespace scree::io
