#include "core/base/buffer.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/execution.hpp"
#include "core/platform/memory.hpp"

namespace scree {
namespace {

constexpr size_t mebibyte = size_t{1} << 20U;

// A block that is rounded up or used again would hide faults from AddressSanitizer.
#ifdef SCREE_SANITIZE
constexpr bool reuses_blocks = false;
#else
constexpr bool reuses_blocks = true;
#endif

/// Rounds up to one of sixteen sizes per doubling, so that arrays which grow slowly reuse blocks.
size_t size_class(size_t bytes) {
  if (!reuses_blocks) return bytes;
  const size_t step = std::max(std::bit_floor(bytes) / 16, Buffer::alignment * 2);
  return (bytes + step - 1) / step * step;
}

}  // namespace

class Pool {
 public:
  explicit Pool(size_t limit) : limit_(limit) {}
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { trim(0); }

  void require(size_t bytes) const {
    if (bytes > limit_ || used_ > limit_ - bytes) {
      throw Error(fmt::format("this needs {:.1f} MiB more memory, which is past the limit of {:.1f} MiB",
                              double(bytes) / mebibyte, double(limit_) / mebibyte),
                  "use fewer elements, or raise the limit with --max-memory");
    }
  }

  void* take(size_t capacity) {
    const std::lock_guard lock(mutex_);
    require(capacity);
    void* block = nullptr;
    if (const auto found = idle_.find(capacity); found != idle_.end() && !found->second.empty()) {
      block = found->second.back();
      found->second.pop_back();
      idle_bytes_ -= capacity;
    } else {
      // Idle blocks may add a quarter to the peak, and must never push the run past its limit.
      const size_t needed = used_ + capacity;
      const size_t peak = std::max<size_t>(peak_, needed);
      trim(std::min(limit_, peak + peak / 4 + 8 * mebibyte) - needed);
      block = platform::allocate_block(capacity, Buffer::alignment);
      if (block == nullptr) throw std::bad_alloc();
    }
    used_ += capacity;
    peak_ = std::max<size_t>(peak_, used_);
    return block;
  }

  void give_back(void* block, size_t capacity) noexcept {
    const std::lock_guard lock(mutex_);
    used_ -= capacity;
    if (!reuses_blocks) return std::free(block);
    try {
      idle_[capacity].push_back(block);
      idle_bytes_ += capacity;
    } catch (const std::bad_alloc&) {
      std::free(block);
    }
  }

  size_t peak() const { return peak_; }

 private:
  void trim(size_t allowed) {
    for (auto entry = idle_.begin(); entry != idle_.end() && idle_bytes_ > allowed;) {
      for (void* block : entry->second) std::free(block);
      idle_bytes_ -= entry->first * entry->second.size();
      entry = idle_.erase(entry);
    }
  }

  std::mutex mutex_;
  std::map<size_t, std::vector<void*>> idle_;
  size_t idle_bytes_ = 0;
  size_t limit_;
  std::atomic<size_t> used_ = 0;
  std::atomic<size_t> peak_ = 0;
};

std::shared_ptr<Pool> make_pool(size_t limit) {
  return std::make_shared<Pool>(limit != 0 ? limit : platform::available_memory() / 4 * 3);
}

size_t peak_bytes(const Pool& pool) { return pool.peak(); }

void require_memory(size_t bytes) { Execution::current().pool()->require(bytes); }

uint64_t unique_stamp() {
  static std::atomic<uint64_t> last = 0;
  return last.fetch_add(1, std::memory_order_relaxed) + 1;
}

Buffer::Buffer(size_t bytes) {
  const std::shared_ptr<Pool>& pool = Execution::current().pool();
  pool->require(bytes);
  const size_t capacity = size_class(bytes + sizeof(Block));
  block_ = new (pool->take(capacity)) Block{{1}, capacity, unique_stamp(), pool};
}

void Buffer::release(Block* block) noexcept {
  const std::shared_ptr<Pool> pool = std::move(block->pool);
  const size_t capacity = block->capacity;
  block->~Block();
  pool->give_back(block, capacity);
}

}  // namespace scree
