#include "core/base/execution.hpp"
#include "core/base/parallel.hpp"
#include "core/base/text.hpp"
#include "core/geometry/builtin.hpp"
#include "core/geometry/mesh.hpp"
#include "core/io/mesh_parts.hpp"
#include "core/io/readers/columns.hpp"
#include "core/io/readers/ply_header.hpp"

namespace scree::io {
namespace {

constexpr const char* cut_short = "the file may have been cut short";

Column column_for(const PlyElement& element, const PlyProperty& property) {
  Column column{property.name, property.scalar >= Scalar::Float32 ? Type::Float : Type::Int};
  if (property.scalar == Scalar::Uint8) column.full_channel = 255;
  if (property.scalar == Scalar::Uint16) column.full_channel = 65535;
  if (property.is_bool) column.type = Type::Bool;
  if (!property.texts.empty() && column.type == Type::Int) column.type = Type::String;
  if (element.name == "edge" && column.name == "vertex1") column.name = builtin::point1.name;
  if (element.name == "edge" && column.name == "vertex2") column.name = builtin::point2.name;
  column.is_apart = !property.attribute.empty();
  if (column.is_apart) column.name = property.attribute;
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
  if (const float* table = target.from_byte) {
    fill([&] { return table[load<uint8_t>(at)]; });
  } else if (target.type == Type::Float && target.words != nullptr && target.places == nullptr &&
             !big_endian) {
    fill([&] { return float(load<T>(at)); });
  } else {
    for (size_t i = begin; i < end; ++i, at += stride) target.set(i, load<T>(at, big_endian));
  }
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
      } else if (element.name == "face" && faces.size() == 0) {
        faces = read_element(element, Domain::Face);
      } else if (element.name == "edge" && edges.size() == 0) {
        edges = read_element(element, Domain::Edge);
      } else if (read_element(element, Domain::Corner).size() > 0) {
        source_.warn(fmt::format("the element {} is left out", excerpt(element.name)));
      }
    }
    if (!trim(is_text() ? lines_.rest() : rest_).empty()) {
      source_.warn("it holds more data than its header announces, and the rest is left out");
    }
    if (!points || points->size() != point_count_) fail("it must have one element 'vertex'");
    if (points->find(builtin::position.name) == nullptr) fail("its vertices have no properties x, y and z");
    if (corner_counts_.size() != faces.size()) fail("its faces must have one list 'vertex_indices'");
    check_edges(edges);
    Component component = faces.size() > 0 ? make_surface(*points, faces) : Component(ComponentKind::Points);
    component.points() = *std::move(points);
    move_to_points(component, uv_attribute);
    set_listed_edges(component, edges);
    return Geometry(std::move(component));
  }

 private:
  enum class ListUse : uint8_t { None, Corners, Uvs };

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
      if (scalar < Scalar::Float32 && !(std::abs(value) <= UINT32_MAX && value == std::floor(value))) {
        fail_here(fmt::format("{} is not a whole number of 32 bits, as the header promises", value));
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
    if (use == ListUse::Corners) {
      if (length < 3) fail_here(fmt::format("it has {} corners, and needs at least 3", length));
      check_element_count(double(corner_points_.size()) + length);
      corner_counts_.push_back(int32_t(length));
    }
    for (size_t i = 0; i < size_t(length); ++i) {
      const double value = take(property.scalar);
      if (use == ListUse::Uvs) uvs_.push_back(float(value));
      if (use != ListUse::Corners) continue;
      if (!(value >= 0 && value < double(point_count_))) {
        fail_here(fmt::format("the index {} is out of range, as there are {} vertices", value, point_count_));
      }
      corner_points_.push_back(int32_t(value));
    }
  }

  void read_rows(const ColumnTable& table, std::span<const ListUse> uses) {
    for (row_ = 0; row_ < element_->count; ++row_) {
      if (row_ % 65536 == 0) check_canceled();
      while (is_text() && trim(line_).empty()) {
        if (!lines_.next(line_)) fail_here("the file ends before it", cut_short);
      }
      size_t column = 0, list = 0;
      for (const PlyProperty& property : element_->properties) {
        if (property.list) {
          read_list(property, uses[list++]);
        } else {
          table[column++].set(row_, take(property.scalar));
        }
      }
      if (!trim(line_).empty()) fail_here("it has more values than the header announces");
    }
  }

  /// Rows of one size are read a column at a time, in blocks that stay in the cache.
  void read_records(const ColumnTable& table, size_t stride) {
    parallel_for(element_->count, light_grain, [&](size_t begin, size_t end) {
      const size_t block = std::max<size_t>(16, 16384 / stride);
      for (; begin < end; begin += block) {
        const char* first = rest_.data();
        for (size_t column = 0; const PlyProperty& property : element_->properties) {
          visit_scalar(property.scalar, [&](auto zero) {
            copy_column<decltype(zero)>(first, stride, is_big_endian(), table[column++], begin,
                                        std::min(begin + block, end));
            first += sizeof zero;
          });
        }
      }
    });
    rest_.remove_prefix(element_->count * stride);
  }

  ListUse use_of(const PlyProperty& list, Domain domain) const {
    const std::string name = lower_case(list.name);
    if (domain == Domain::Face && (name == "vertex_indices" || name == "vertex_index"))
      return ListUse::Corners;
    if (domain == Domain::Face && name == "texcoord") return ListUse::Uvs;
    if (domain != Domain::Corner) source_.warn(fmt::format("the list {} is left out", excerpt(list.name)));
    return ListUse::None;
  }

  Attributes read_element(const PlyElement& element, Domain domain) {
    element_ = &element;
    if (element.properties.empty()) return Attributes();
    std::vector<Column> columns;
    std::vector<const PlyProperty*> scalars;
    std::vector<ListUse> uses;
    size_t least_bytes = 0;
    for (const PlyProperty& property : element.properties) {
      least_bytes += is_text() ? 2 : size_of(property.list.value_or(property.scalar));
      if (property.list) {
        uses.push_back(use_of(property, domain));
      } else {
        columns.push_back(column_for(element, property));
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
    }
    return table.finish();
  }

  void resolve_texts(const ColumnTable::Target& target, const PlyProperty& property) const {
    std::vector<Word> rows;
    for (const std::string& text : property.texts) rows.push_back(target.texts->row_of(text));
    for (Word& word : std::span(target.words, element_->count)) {
      word = target.type == Type::Float ? target.texts->row_of(fmt::format("{}", std::bit_cast<float>(word)))
             : word < rows.size()       ? rows[word]
                                        : target.texts->row_of(std::to_string(int32_t(word)));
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
    Component mesh = make_mesh(scree::read(points, builtin::position), Array::of(corner_counts_),
                               Array::of(corner_points_));
    for (const auto& [name, array] : faces) mesh[Domain::Face].set(name, array);
    if (uvs_.size() == 2 * corner_points_.size()) {
      std::vector<Vector> uvs;
      for (size_t i = 0; i < uvs_.size(); i += 2) uvs.push_back({uvs_[i], uvs_[i + 1], 0});
      mesh[Domain::Corner].set(uv_attribute, Array::of(uvs));
    } else if (!uvs_.empty()) {
      source_.warn("the list 'texcoord' is left out, as it does not have two values for each corner");
    }
    if (!header_.texture_file.empty()) {
      const auto material = std::make_shared<Material>();
      material->base_color = {1, 1, 1};
      material->base_color_texture = read_image(source_, source_.path, header_.texture_file);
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
  std::vector<int32_t> corner_counts_, corner_points_;
  std::vector<float> uvs_;
};

}  // namespace

Geometry read_ply(const Source& source) {
  std::string storage;
  const bool is_wide_text = source.bytes.substr(0, 4).find('\0') != std::string_view::npos;
  return PlyReader(source, is_wide_text ? decode_text(source.bytes, storage) : source.bytes).read();
}

}  // namespace scree::io
