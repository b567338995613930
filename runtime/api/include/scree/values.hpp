// Errors, values and arrays of the C++ interface. Include scree/scree.hpp instead.
#pragma once

#include <array>
#include <cstring>
#include <iterator>
#include <memory>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "scree.h"

namespace scree {
// Raised when a class gains a member, so that a host and a plugin built on different headers keep apart.
inline namespace v2 {}
namespace v1 = v2;

inline namespace v2 {

/// An error or a warning. Lines and columns count from 1, and are 0 where there is no place.
struct Diagnostic {
  std::string text, message, hint, file;
  int line = 0, column = 0;
  std::vector<Diagnostic> notes;
};

namespace detail {

inline std::vector<Diagnostic> diagnostics(const scree_diagnostic* const* list) {
  std::vector<Diagnostic> all;
  for (; *list != nullptr; ++list) {
    const scree_diagnostic& d = **list;
    all.push_back({d.text, d.message, d.hint, d.file, d.line, d.column, diagnostics(d.notes)});
  }
  return all;
}

inline std::vector<std::string> texts(const char* const* list) {
  std::vector<std::string> all;
  for (; *list != nullptr; ++list) all.emplace_back(*list);
  return all;
}

/// A sink whose context is a std::string.
inline scree_status append(void* context, const void* bytes, size_t count) noexcept {
  try {
    static_cast<std::string*>(context)->append(static_cast<const char*>(bytes), count);
    return SCREE_OK;
  } catch (const std::exception& problem) {
    return scree_fail(problem.what(), nullptr);
  }
}

inline const char* or_null(const std::string& text) { return text.empty() ? nullptr : text.c_str(); }

}  // namespace detail

/// `what` is the text that the command line would print.
class Error : public std::runtime_error {
 public:
  Error(scree_status code, const scree_error& error)
      : std::runtime_error(error.text), status(code), diagnostics(detail::diagnostics(error.diagnostics)) {}

  scree_status status;
  std::vector<Diagnostic> diagnostics;
};

/// Instance::cancel stopped the call.
class Canceled : public Error {
 public:
  using Error::Error;
};

/// Throws the failure of a call to the C interface.
inline void check(scree_status status) {
  if (status == SCREE_CANCELED) throw Canceled(status, *scree_last_error());
  if (status != SCREE_OK) throw Error(status, *scree_last_error());
}

struct Vector {
  float x = 0, y = 0, z = 0;
};
/// A unit quaternion.
struct Rotation {
  float x = 0, y = 0, z = 0, w = 1;
};
/// Linear RGB.
struct Color {
  float r = 0, g = 0, b = 0;
};
/// Scales, then turns, then moves.
struct Transform {
  Vector translation;
  Rotation rotation;
  Vector scale{1, 1, 1};
};
class Geometry;
class Neighbors;
class Sdf;
class SoftVolume;

/// The type of a graph that stands for T, or 0. Specialize it for a struct of your own with the same layout.
template <class T>
inline constexpr scree_type type_of =
    std::is_same_v<T, bool>                                                 ? SCREE_BOOL
    : std::is_same_v<T, int32_t>                                            ? SCREE_INT
    : std::is_same_v<T, float>                                              ? SCREE_FLOAT
    : std::is_same_v<T, Vector>                                             ? SCREE_VECTOR
    : std::is_same_v<T, Rotation>                                           ? SCREE_ROTATION
    : std::is_same_v<T, Color>                                              ? SCREE_COLOR
    : std::is_same_v<T, std::string> || std::is_same_v<T, std::string_view> ? SCREE_STRING
    : std::is_same_v<T, Transform>                                          ? SCREE_TRANSFORM
    : std::is_same_v<T, Geometry>                                           ? SCREE_GEOMETRY
    : std::is_same_v<T, SoftVolume>                                         ? SCREE_SOFT_VOLUME
    : std::is_same_v<T, Neighbors>                                          ? SCREE_NEIGHBORS
    : std::is_same_v<T, Sdf>                                                ? SCREE_SDF
                                                                            : 0;

namespace detail {

[[noreturn]] inline void wrong_type(const std::string& subject, scree_type found, scree_type wanted) {
  const auto name = [](scree_type type) -> std::string {
    constexpr const char* names[] = {"bool",  "int",         "float",     "vector", "rotation",
                                     "color", "string",      "transform", "path",   "geometry",
                                     "shape", "soft_volume", "neighbors", "graph",  "sdf"};
    return type >= SCREE_BOOL && type <= SCREE_SDF ? names[type - SCREE_BOOL] : "unknown";
  };
  scree_fail((subject + " has the type " + name(found) + ", not " + name(wanted)).c_str(), nullptr);
  throw Error(SCREE_INVALID, *scree_last_error());
}

}  // namespace detail

/// What travels along a link. Copies are cheap, and none sees another's edits.
class Value {
 public:
  Value(bool flag) {
    const int32_t word = flag ? 1 : 0;
    make(SCREE_BOOL, &word);
  }
  Value(double number) : Value(static_cast<float>(number)) {}
  template <class T, std::enable_if_t<(type_of<T> > SCREE_BOOL && type_of<T> <= SCREE_COLOR) ||
                                          type_of<T> == SCREE_TRANSFORM,
                                      int> = 0>
  Value(const T& plain) {
    make(type_of<T>, &plain);
  }
  Value(const char* text) { make(SCREE_STRING, text); }
  Value(const std::string& text) : Value(text.c_str()) {}
  /// Takes over a handle of the C interface. `keep` is what the callbacks behind a field need.
  explicit Value(scree_value* handle, std::shared_ptr<const void> keep = nullptr)
      : handle_(handle, [keep = std::move(keep)](scree_value* own) { scree_value_free(own); }) {}
  /// Or else any pointer would pass for a bool.
  Value(const void*) = delete;

  static Value copy_of(const scree_value* handle) {
    scree_value* copy = nullptr;
    check(scree_value_copy(handle, &copy));
    return Value(copy);
  }
  const scree_value* handle() const { return handle_.get(); }

  /// Bytes that every later release restores. A field has none.
  std::string save() const {
    std::string saved;
    check(scree_value_save(handle(), detail::append, &saved));
    return saved;
  }
  static Value restore(std::string_view saved) {
    scree_value* made = nullptr;
    check(scree_value_restore(saved.data(), saved.size(), &made));
    return Value(made);
  }

  scree_type type() const { return describe().first; }
  bool is_field() const { return describe().second != 0; }

  /// T is the value's own type, or one that it widens to.
  template <class T>
  T as() const {
    if constexpr (std::is_same_v<T, Value>) {
      return *this;
    } else if constexpr (std::is_base_of_v<Value, T>) {
      if (type() != type_of<T>) detail::wrong_type("the value", type(), type_of<T>);
      return T(*this);
    } else if constexpr (type_of<T> == SCREE_STRING) {
      return T(read<const char*>(type() == SCREE_PATH ? SCREE_PATH : SCREE_STRING));
    } else if constexpr (type_of<T> == SCREE_BOOL) {
      return read<int32_t>(SCREE_BOOL) != 0;
    } else {
      static_assert(type_of<T> != 0, "graphs have no such type");
      return read<T>(type_of<T>);
    }
  }

 protected:
  Value(scree_type type, std::nullptr_t) { make(type, nullptr); }

  std::shared_ptr<scree_value> handle_;

 private:
  void make(scree_type type, const void* data) {
    scree_value* made = nullptr;
    check(scree_value_new(type, data, &made));
    handle_.reset(made, scree_value_free);
  }
  std::pair<scree_type, int32_t> describe() const {
    std::pair<scree_type, int32_t> found;
    check(scree_value_type(handle(), &found.first, &found.second));
    return found;
  }
  template <class T>
  T read(scree_type type) const {
    T data{};
    check(scree_value_get(handle(), type, static_cast<void*>(&data)));
    return data;
  }
};

/// Elements in the library's memory, which the view keeps alive and unchanged. Strings are std::string_view.
template <class T>
class View {
 public:
  class Iterator {
   public:
    using iterator_category = std::input_iterator_tag;
    using value_type = T;
    using difference_type = ptrdiff_t;
    using pointer = void;
    using reference = T;

    Iterator() = default;
    Iterator(const View* view, size_t index) : view_(view), index_(index) {}
    T operator*() const { return (*view_)[index_]; }
    Iterator& operator++() { return ++index_, *this; }
    Iterator operator++(int) { return {view_, index_++}; }
    bool operator==(const Iterator& other) const { return index_ == other.index_; }
    bool operator!=(const Iterator& other) const { return index_ != other.index_; }

   private:
    const View* view_ = nullptr;
    size_t index_ = 0;
  };

  View(Value owner, const scree_array& array) : owner_(std::move(owner)), array_(array) {}

  size_t size() const { return array_.count; }
  Iterator begin() const { return {this, 0}; }
  Iterator end() const { return {this, size()}; }
  /// Where the parts lie, for example to upload them.
  const scree_array& array() const { return array_; }

  T operator[](size_t i) const {
    if constexpr (type_of<T> == SCREE_BOOL) {
      return read<int32_t>(i) != 0;
    } else if constexpr (type_of<T> == SCREE_STRING) {
      return T(static_cast<const char*>(array_.table[read<int32_t>(i)]));
    } else {
      return read<T>(i);
    }
  }

 private:
  template <class U>
  U read(size_t i) const {
    U value{};
    const char* first = static_cast<const char*>(array_.data) + ptrdiff_t(i) * array_.stride;
    for (size_t p = 0; p < sizeof(U) / 4; ++p)
      std::memcpy(reinterpret_cast<char*>(&value) + 4 * p, first + ptrdiff_t(p) * array_.part_stride, 4);
    return value;
  }

  Value owner_;
  scree_array array_;
};

/// An argument that refers to the host's elements, for the length of a call.
class Array {
 public:
  Array(const scree_array& array) : array_(array) {}
  /// `stride` is in bytes, for one member of an array of structs.
  template <class T>
  Array(const T* data, size_t count, ptrdiff_t stride = sizeof(T)) : array_(of(type_of<T>, count)) {
    static_assert(type_of<T> > SCREE_BOOL && type_of<T> <= SCREE_COLOR, "no attribute has this layout");
    array_.data = data;
    array_.stride = stride;
  }
  template <class T>
  Array(const std::vector<T>& values) : Array(values.data(), values.size()) {}
  template <class T>
  Array(const View<T>& view) : array_(view.array()) {}
  Array(const std::vector<bool>& flags)
      : words_(flags.begin(), flags.end()), array_(of(SCREE_BOOL, flags.size())) {
    array_.data = words_.data();
  }
  Array(const std::vector<std::string>& texts) : array_(of(SCREE_STRING, texts.size())) {
    for (const std::string& text : texts) table_.push_back(text.c_str());
    array_.table = table_.data();
    array_.table_size = table_.size();
  }
  Array(const Array&) = delete;
  Array& operator=(const Array&) = delete;

  const scree_array* get() const { return &array_; }

 private:
  static scree_array of(scree_type type, size_t count) { return {type, count, nullptr, 0, 0, nullptr, 0}; }

  std::vector<int32_t> words_;
  std::vector<const void*> table_;
  scree_array array_;
};

/// Which of a geometry's elements, spelled as in graphs. A null component is the only one that has elements.
struct Elements {
  Elements(const char* of = nullptr, const char* on = nullptr) : component(of), domain(on) {}
  const char* component;
  const char* domain;
};

/// How pictures look. Zero, or nothing, takes the default.
struct Preview {
  int width = 0, height = 0;
  std::optional<Vector> camera, look_at;
  double fov = 0;
  std::string color_by;
  /// scree_write_options says what these mean.
  std::optional<std::array<double, 12>> pose{};
  std::optional<std::array<double, 4>> intrinsics{};
  std::string layer{}, id_by{};

  scree_write_options options() const {
    return {sizeof(scree_write_options),
            width,
            height,
            camera ? &camera->x : nullptr,
            look_at ? &look_at->x : nullptr,
            fov,
            color_by.c_str(),
            pose ? pose->data() : nullptr,
            intrinsics ? intrinsics->data() : nullptr,
            layer.c_str(),
            id_by.c_str()};
  }
};

class Geometry : public Value {
 public:
  Geometry() : Value(SCREE_GEOMETRY, nullptr) {}
  explicit Geometry(Value value) : Value(std::move(value)) {}

  static Geometry points(const Array& positions) {
    return made(scree_points_new, positions.get(), nullptr, nullptr);
  }
  /// With edges between these ends.
  static Geometry points(const Array& positions, const Array& point1, const Array& point2) {
    return made(scree_points_new, positions.get(), point1.get(), point2.get());
  }
  /// Of triangles.
  static Geometry mesh(const Array& positions, const Array& corner_points) {
    return made(scree_mesh_new, positions.get(), nullptr, corner_points.get());
  }
  static Geometry mesh(const Array& positions, const Array& corner_counts, const Array& corner_points) {
    return made(scree_mesh_new, positions.get(), corner_counts.get(), corner_points.get());
  }
  /// One polyline through all the positions.
  static Geometry curves(const Array& positions) { return made(scree_curves_new, positions.get(), nullptr); }
  static Geometry curves(const Array& positions, const Array& point_counts) {
    return made(scree_curves_new, positions.get(), point_counts.get());
  }

  size_t size(Elements in = {}) const {
    size_t count = 0;
    check(scree_geometry_describe(handle(), in.component, in.domain, &count, nullptr));
    return count;
  }
  std::vector<std::string> names(Elements in = {}) const {
    const char* const* list = nullptr;
    check(scree_geometry_describe(handle(), in.component, in.domain, nullptr, &list));
    return detail::texts(list);
  }

  /// A built-in attribute that is absent reads as its default.
  template <class T>
  View<T> get(const std::string& name, Elements in = {}) const {
    const scree_array array = view(name.c_str(), in);
    if (array.type != type_of<T>) detail::wrong_type("the attribute '" + name + "'", array.type, type_of<T>);
    return {*this, array};
  }
  Geometry& set(const std::string& name, const Array& values, Elements in = {}) {
    Geometry edited(copy_of(handle()));
    check(scree_geometry_set(edited.handle_.get(), in.component, in.domain, name.c_str(), values.get()));
    return *this = std::move(edited);
  }
  /// A field's value on each element.
  template <class T>
  View<T> evaluate(const Value& field, Elements in = {}) const {
    if (field.type() != type_of<T>) detail::wrong_type("the field", field.type(), type_of<T>);
    Value owner = copy_of(handle());
    scree_array array{};
    check(scree_geometry_evaluate(owner.handle(), in.component, in.domain, field.handle(), &array));
    return {std::move(owner), array};
  }

  /// The meshes that are shown, and each point's index among them. An empty one is no instance.
  std::pair<std::vector<Geometry>, View<int32_t>> instances(Elements in = {}) const {
    scree_array rows = view(SCREE_INSTANCE, in);
    std::vector<Geometry> meshes(rows.table_size);
    for (size_t i = 0; i < meshes.size(); ++i) {
      if (rows.table[i] != nullptr)
        meshes[i] = Geometry(copy_of(static_cast<const scree_value*>(rows.table[i])));
    }
    rows.type = SCREE_INT;
    return {std::move(meshes), View<int32_t>(*this, rows)};
  }
  /// Point i shows meshes[picks[i]].
  Geometry& set_instances(const std::vector<Geometry>& meshes, const Array& picks, Elements in = {}) {
    scree_array rows = *picks.get();
    if (rows.type != SCREE_INT) detail::wrong_type("'picks'", rows.type, SCREE_INT);
    std::vector<const void*> table;
    for (const Geometry& each : meshes) table.push_back(each.size("mesh") > 0 ? each.handle() : nullptr);
    rows.type = SCREE_GEOMETRY;
    rows.table = table.data();
    rows.table_size = table.size();
    return set(SCREE_INSTANCE, rows, in);
  }

  /// These two keep alive what they point to.
  struct Batch : scree_batch {
    Geometry geometry() const { return Geometry(copy_of(mesh)); }
    Value owner;
  };
  struct Triangles : scree_triangles {
    Value owner;
  };
  /// Each mesh that it shows, with the matrices that place it.
  std::vector<Batch> batches() const {
    const scree_batch* const* list = nullptr;
    check(scree_geometry_batches(handle(), &list));
    std::vector<Batch> all;
    for (; *list != nullptr; ++list) all.push_back({**list, *this});
    return all;
  }
  /// Of the faces that are no instances.
  Triangles triangles() const {
    const scree_triangles* found = nullptr;
    check(scree_geometry_triangles(handle(), &found));
    return {*found, *this};
  }

  /// Row by row from the top left. scree_pixels says what each holds.
  struct Shot {
    std::vector<std::array<uint8_t, 3>> color;
    std::vector<float> depth;
    std::vector<Vector> normals;
    std::vector<int32_t> ids;
    std::vector<Diagnostic> warnings;
  };
  /// What a camera sees. It must have a width and a height.
  Shot render(const Preview& camera) const {
    const scree_write_options options = camera.options();
    const auto side = [](int pixels) {
      return pixels > 0 && pixels <= 8192 ? static_cast<size_t>(pixels) : 0;
    };
    const size_t count = side(camera.width) * side(camera.height);
    Shot shot;
    shot.color.resize(count), shot.depth.resize(count), shot.normals.resize(count), shot.ids.resize(count);
    const scree_pixels pixels{sizeof pixels, reinterpret_cast<uint8_t*>(shot.color.data()), shot.depth.data(),
                              reinterpret_cast<float*>(shot.normals.data()), shot.ids.data()};
    const scree_diagnostic* const* warnings = nullptr;
    check(scree_value_render(handle(), &options, &pixels, &warnings));
    shot.warnings = detail::diagnostics(warnings);
    return shot;
  }

  /// In the format of the extension. Gives the warnings, such as of what the format cannot hold.
  std::vector<Diagnostic> write(const std::string& path, const Preview& preview = {}) const {
    const scree_write_options options = preview.options();
    const scree_diagnostic* const* warnings = nullptr;
    check(scree_value_write(handle(), path.c_str(), &options, &warnings));
    return detail::diagnostics(warnings);
  }

 private:
  template <class Make, class... Arrays>
  static Geometry made(Make make, Arrays... arrays) {
    scree_value* handle = nullptr;
    check(make(arrays..., &handle));
    return Geometry(Value(handle));
  }
  scree_array view(const char* name, Elements in) const {
    scree_array array{};
    check(scree_geometry_get(handle(), in.component, in.domain, name, &array));
    return array;
  }
};

/// For each point, the indices of those near it.
class Neighbors : public Value {
 public:
  struct Row {
    const int32_t* begin() const { return first; }
    const int32_t* end() const { return last; }
    size_t size() const { return static_cast<size_t>(last - first); }
    int32_t operator[](size_t i) const { return first[i]; }
    const int32_t *first, *last;
  };

  explicit Neighbors(Value value) : Value(std::move(value)) { check(scree_neighbors_get(handle(), &rows_)); }

  size_t size() const { return rows_.row_count; }
  Row operator[](size_t i) const {
    return {rows_.indices + rows_.starts[i], rows_.indices + rows_.starts[i + 1]};
  }
  const scree_neighbors& rows() const { return rows_; }

 private:
  scree_neighbors rows_{};
};

/// A strength at every place.
class SoftVolume : public Value {
 public:
  explicit SoftVolume(Value value) : Value(std::move(value)) {}

  std::vector<float> sample(const Array& positions) const {
    std::vector<float> strengths(positions.get()->count);
    check(scree_soft_volume_sample(handle(), positions.get(), strengths.data()));
    return strengths;
  }
  float sample(Vector position) const { return sample(Array(&position, 1))[0]; }
};

/// A signed distance at every place, negative inside.
class Sdf : public Value {
 public:
  explicit Sdf(Value value) : Value(std::move(value)) {}

  std::vector<float> sample(const Array& positions) const {
    std::vector<float> distances(positions.get()->count);
    check(scree_sdf_sample(handle(), positions.get(), distances.data(), nullptr));
    return distances;
  }
  float sample(Vector position) const { return sample(Array(&position, 1))[0]; }
  /// The directions in which the distance grows.
  std::vector<Vector> normals(const Array& positions) const {
    std::vector<Vector> found(positions.get()->count);
    check(scree_sdf_sample(handle(), positions.get(), nullptr, reinterpret_cast<float*>(found.data())));
    return found;
  }
};

}  // namespace v2
}  // namespace scree
