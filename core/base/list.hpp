// An array that grows, in pooled memory. Unlike a std::vector it counts against the run's limit, and adds no
// fresh pages to an operation that runs again and again.
#pragma once

#include <algorithm>
#include <type_traits>

#include "core/base/buffer.hpp"

namespace scree {

template <class T>
class List {
  static_assert(std::is_trivially_destructible_v<T>);

 public:
  List() = default;
  /// Uninitialized.
  explicit List(size_t size) { resize(size); }
  List(size_t size, T value) : List(size) { std::fill_n(data_, size, value); }
  List(List&& other) noexcept { *this = std::move(other); }
  List& operator=(List&& other) noexcept {
    std::swap(buffer_, other.buffer_);
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(room_, other.room_);
    return *this;
  }

  size_t size() const { return size_; }
  /// The size, for a list whose elements are named by 32-bit indices.
  int32_t count() const { return static_cast<int32_t>(size_); }
  bool empty() const { return size_ == 0; }
  T* data() const { return data_; }
  T* begin() const { return data_; }
  T* end() const { return data_ + size_; }
  T& operator[](size_t i) const { return data_[i]; }
  T& back() const { return data_[size_ - 1]; }

  void reserve(size_t room) {
    if (room <= room_) return;
    Buffer larger(room * sizeof(T));
    std::copy_n(data_, size_, larger.data<T>());
    buffer_ = std::move(larger);
    data_ = buffer_.data<T>();
    room_ = room;
  }
  /// Added elements are uninitialized.
  void resize(size_t size) {
    reserve(size);
    size_ = size;
  }
  void clear() { size_ = 0; }
  [[gnu::always_inline]] void push_back(T value) {
    if (size_ == room_) grow();
    data_[size_++] = value;
  }
  T pop_back() { return data_[--size_]; }

 private:
  /// Apart, so that push_back is small enough to be inlined.
  [[gnu::noinline]] void grow() { reserve(std::max<size_t>(2 * room_, 32)); }

  Buffer buffer_;
  T* data_ = nullptr;
  size_t size_ = 0, room_ = 0;
};

}  // namespace scree
