// Plain values to bytes and back, in this machine's layout. A class lists its members once, in a function
// that takes either of these.
#pragma once

#include <cstring>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "core/base/error.hpp"

namespace scree::physics {

class Archive {
 public:
  /// Appends to the bytes.
  explicit Archive(std::string& bytes) : out_(&bytes) {}
  /// Reads the bytes. Reading past their end is an Error.
  explicit Archive(std::string_view bytes) : in_(bytes) {}

  template <class... Values>
  void operator()(Values&... values) {
    (transfer(values), ...);
  }

  bool reading() const { return out_ == nullptr; }
  std::string_view unread() const { return in_; }
  std::string_view take(size_t size) {
    require(size <= in_.size());
    return std::exchange(in_, in_.substr(size)).substr(0, size);
  }
  static void require(bool sound) {
    if (!sound) throw Error("the saved world is damaged");
  }

 private:
  template <class T>
  void transfer(T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
      transfer_bytes(&value, sizeof value);
    } else {
      using Item = std::remove_pointer_t<decltype(value.data())>;
      static_assert(std::is_trivially_copyable_v<Item>);
      uint64_t size = value.size();
      transfer(size);
      if (reading()) {
        require(size <= in_.size() / sizeof(Item));
        value.resize(size);
      }
      if (size > 0) transfer_bytes(value.data(), size * sizeof(Item));
    }
  }

  void transfer_bytes(void* data, size_t size) {
    if (!reading()) return void(out_->append(static_cast<const char*>(data), size));
    take(size).copy(static_cast<char*>(data), size);
  }

  std::string* out_ = nullptr;
  std::string_view in_;
};

}  // namespace scree::physics
