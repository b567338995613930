// One attribute's values, shared until written.
//
// Every type is stored as planes of 32-bit words in one allocation: a vector is three planes, which
// suits SIMD and is still one strided array to a host. Strings, shapes, instances and materials are one
// plane of rows in a table of objects, so gathering and joining treat all types alike.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "core/base/buffer.hpp"
#include "core/geometry/type.hpp"

namespace scree {

using ObjectPtr = std::shared_ptr<const Object>;
/// Row 0 is always null, which stands for no object or the empty string.
using Table = std::vector<ObjectPtr>;

/// Indices are 32-bit, so a domain holds at most this many elements.
inline constexpr size_t max_elements = INT32_MAX;
/// Raises an error past max_elements.
void check_element_count(double count);

/// Typed access to an array's planes. It owns nothing. W is `const Word` or `Word`.
template <Plain T, class W>
class Planes {
 public:
  Planes(W* first, size_t stride) : first_(first), stride_(stride) {}

  // Spelled out, because below -O3 GCC keeps a loop over the planes, and passes the value through memory.
  [[gnu::always_inline]] T operator[](size_t i) const {
    if constexpr (planes == 1) return from_words<T>({first_[i]});
    if constexpr (planes == 3) return {part(0, i), part(1, i), part(2, i)};
    if constexpr (planes == 4) return {part(0, i), part(1, i), part(2, i), part(3, i)};
  }
  void set(size_t i, T value) const {
    const Words words = to_words(value);
    first_[i] = words[0];
    if constexpr (planes > 1) first_[stride_ + i] = words[1], first_[2 * stride_ + i] = words[2];
    if constexpr (planes > 3) first_[3 * stride_ + i] = words[3];
  }

 private:
  static constexpr int planes = plane_count(type_of<T>);

  [[gnu::always_inline]] float part(size_t plane, size_t i) const {
    return std::bit_cast<float>(first_[plane * stride_ + i]);
  }

  W* first_;
  size_t stride_;
};
template <class T>
using View = Planes<T, const Word>;
template <class T>
using EditView = Planes<T, Word>;

class TableBuilder;

class Array {
 public:
  /// Each plane starts on a 64-byte boundary and may be read or written up to a multiple of this.
  static constexpr size_t padding = 16;
  static constexpr size_t padded(size_t size) { return (size + padding - 1) / padding * padding; }

  Array() = default;
  /// Uninitialized.
  Array(Type type, size_t size);
  static Array filled(Type type, size_t size, Words value);
  template <Plain T>
  static Array filled(size_t size, T value) {
    return filled(type_of<T>, size, to_words(value));
  }
  static Array filled(Type type, size_t size, ObjectPtr object);
  /// first, first + 1, ...
  static Array counting(size_t size, int32_t first = 0);
  template <Plain T>
  static Array of(const std::vector<T>& values) {
    Array array(type_of<T>, values.size());
    const EditView<T> out = array.edit<T>();
    for (size_t i = 0; i < values.size(); ++i) out.set(i, values[i]);
    return array;
  }
  static Array of(const std::vector<std::string>& texts);

  Type type() const { return type_; }
  size_t size() const { return size_; }
  /// Words from one plane to the next. Arrays of one size may differ in it.
  size_t stride() const { return stride_; }
  /// Equal versions mean equal contents. Every call that gives write access makes a new one.
  uint64_t version() const { return buffer_.version(); }
  /// How many arrays share these values.
  size_t users() const { return buffer_.users(); }
  const Buffer& buffer() const { return buffer_; }

  /// S is Word, float or int32_t.
  template <class S = Word>
  const S* plane(int p = 0) const {
    return buffer_.data<S>() + p * stride_;
  }
  /// Copies the values first if they are shared. Call it outside parallel loops.
  template <class S = Word>
  S* edit_plane(int p = 0) {
    own();
    return buffer_.data<S>() + p * stride_;
  }
  template <Plain T>
  View<T> view() const {
    return {plane(), stride_};
  }
  template <Plain T>
  EditView<T> edit() {
    return {edit_plane(), stride_};
  }
  std::span<const int32_t> ints() const { return {plane<int32_t>(), size_}; }
  Words words(size_t i) const;

  const Table& table() const;
  void set_table(Table table);
  void share_table(const Array& other) { rows_ = other.rows_; }
  template <class T = Object>
  const T* object(size_t i) const {
    return static_cast<const T*>(table()[plane()[i]].get());
  }
  std::string_view text(size_t i) const;

  /// Where the elements go that `extend` added. Valid until the array is next changed.
  struct Tail {
    Word* first;
    size_t stride;
    /// Null for a plain type. It must be asked for the new elements' rows in their order.
    TableBuilder* rows;
  };
  /// Adds uninitialized elements, and drops table rows that no element uses. An array that is extended again
  /// and again, and is not shared, takes time only for what is added.
  Tail extend(size_t count);

 private:
  struct Rows;
  void own();
  void reallocate(size_t stride);

  Buffer buffer_;
  std::shared_ptr<Rows> rows_;
  size_t size_ = 0;
  size_t stride_ = 0;
  Type type_ = Type::Float;
  bool extended_ = false;
};

/// Collects an array's table, giving each distinct object or text one row.
class TableBuilder {
 public:
  explicit TableBuilder(Type type) : type_(type) {}
  Word row_of(const ObjectPtr& object);
  Word row_of(std::string_view text);
  /// Writes the rows that stand for an array's elements. `out` may be the array's own plane.
  void rows_of(const Array& array, Word* out);
  const Table& table() const { return table_; }

 private:
  Type type_;
  Table table_{nullptr};
  std::unordered_map<const Object*, Word> objects_;
  std::unordered_map<std::string_view, Word> texts_;
};

/// An array of strings, instances or materials.
Array array_of_rows(Type type, std::span<const Word> rows, Table table);

/// out[i] = source[indices[i]]. The indices must be in range.
Array gather(const Array& source, std::span<const int32_t> indices);
/// Requires widens_to(source.type(), type).
Array widen(const Array& source, Type type);
/// The parts must have one type. Table rows that no element uses are dropped.
Array concatenate(std::span<const Array> parts);
/// Whether the types, sizes and bits are the same. Texts compare by value, other objects by identity.
bool same_values(const Array& a, const Array& b);
/// Mixes the words of a plain array into the seed, plane by plane.
uint64_t hash_words(uint64_t seed, const Array& array);

}  // namespace scree
