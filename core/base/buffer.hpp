// Pooled, shared memory. Fresh pages cost several times the arithmetic that fills them, so freed
// blocks are kept for the next request. The pool also enforces a run's memory limit.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include "core/base/function_ref.hpp"

namespace scree {

class Pool;

/// `limit` is in bytes; 0 means most of what the machine, its container and its ulimit allow.
std::shared_ptr<Pool> make_pool(size_t limit);
/// The most bytes that were in use at once.
size_t peak_bytes(const Pool& pool);
/// Raises the memory-limit error unless the current run could take this many more bytes. Call it
/// before sizing a standard container by a number that a user gave.
void require_memory(size_t bytes);

/// A number that no other call returns, and never 0. A later one need not be larger.
uint64_t unique_stamp();

/// A reference-counted block from the current run's pool: uninitialized and aligned for SIMD.
class Buffer {
 public:
  static constexpr size_t alignment = 64;

  Buffer() = default;
  explicit Buffer(size_t bytes);
  Buffer(const Buffer& other) noexcept : block_(other.block_) {
    if (block_ != nullptr) block_->users.fetch_add(1, std::memory_order_relaxed);
  }
  Buffer(Buffer&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  Buffer& operator=(Buffer other) noexcept {
    std::swap(block_, other.block_);
    return *this;
  }
  ~Buffer() {
    if (block_ != nullptr && block_->users.fetch_sub(1, std::memory_order_acq_rel) == 1) release(block_);
  }

  template <class T = std::byte>
  T* data() const {
    return block_ != nullptr ? reinterpret_cast<T*>(block_ + 1) : nullptr;
  }
  /// What it takes of the pool, which is a little more than was asked for.
  size_t capacity() const { return block_ != nullptr ? block_->capacity : 0; }
  /// If it is 1, whatever other threads did with the contents is over, and they may be written.
  size_t users() const { return block_ != nullptr ? block_->users.load(std::memory_order_acquire) : 0; }
  uint64_t version() const { return block_ != nullptr ? block_->version : 0; }
  /// For the only user, before it writes.
  void mark_changed();

  /// What `make` computes from the contents, kept until they change. `kind` is an address that names the
  /// result, and `key` stands for whatever else it depends on. Threads that ask at once may each call `make`.
  Buffer derived(const void* kind, uint64_t key, FunctionRef<Buffer()> make) const;

 private:
  friend class Pool;
  struct Account;
  struct Derived;
  struct alignas(alignment) Block {
    std::atomic<size_t> users;
    size_t capacity;
    uint64_t version;
    std::shared_ptr<Account> account;
    void* allocation;
    Derived* derived;
  };
  static void release(Block* block) noexcept;

  Block* block_ = nullptr;
};

/// An uninitialized array of plain values in a pooled buffer, for an algorithm's working memory.
template <class T>
class Scratch {
 public:
  Scratch() = default;
  explicit Scratch(size_t size) : buffer_(size * sizeof(T)), size_(size) {}

  const Buffer& buffer() const { return buffer_; }
  T* data() const { return buffer_.data<T>(); }
  size_t size() const { return size_; }
  T& operator[](size_t i) const { return data()[i]; }
  T* begin() const { return data(); }
  T* end() const { return data() + size_; }

 private:
  Buffer buffer_;
  size_t size_ = 0;
};

}  // namespace scree
