#include "core/base/buffer.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <map>
#include <mutex>
#include <vector>

#include "core/base/error.hpp"
#include "core/base/option_names.hpp"
#include "core/base/pool.hpp"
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

/// Blocks up to this size come from malloc, whose caches for each thread need no lock.
constexpr size_t largest_small_block = reuses_blocks ? 32768 : 0;

}  // namespace

/// The bytes in use, and the large blocks that wait to be used again. It lives until the last block is back.
class Store {
 public:
  explicit Store(size_t limit) : limit_(limit) {}
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store() { trim(0); }

  size_t limit() const { return limit_; }
  size_t used() const { return static_cast<size_t>(std::max<int64_t>(used_, 0)); }
  size_t peak() const { return peak_; }
  /// How much must be freed before this many more bytes fit.
  size_t lacking(size_t bytes) const {
    const size_t room = limit_ - std::min(used(), limit_);
    return bytes - std::min(bytes, room);
  }

  void count(int64_t bytes) {
    used_ += bytes;
    const size_t now = used();
    for (size_t peak = peak_; peak < now && !peak_.compare_exchange_weak(peak, now);) {
    }
  }

  /// Null if it does not fit the limit.
  void* take(size_t capacity) {
    const std::lock_guard lock(mutex_);
    if (lacking(capacity) > 0) return nullptr;
    void* block = nullptr;
    if (const auto found = idle_.find(capacity); found != idle_.end() && !found->second.empty()) {
      block = found->second.back();
      found->second.pop_back();
      idle_bytes_ -= capacity;
    } else {
      // Idle blocks may add a quarter to the peak, and must never push the run past its limit.
      const size_t needed = std::min(used() + capacity, limit_);
      const size_t peak = std::max<size_t>(peak_, needed);
      trim(std::min(limit_, peak + peak / 4 + 8 * mebibyte) - needed);
      block = platform::allocate_block(capacity, Buffer::alignment);
      if (block == nullptr) throw std::bad_alloc();
    }
    count(static_cast<int64_t>(capacity));
    return block;
  }

  void give_back(void* block, size_t capacity) noexcept {
    const std::lock_guard lock(mutex_);
    used_ -= static_cast<int64_t>(capacity);
    if (!reuses_blocks || closed_) return std::free(block);
    try {
      idle_[capacity].push_back(block);
      idle_bytes_ += capacity;
    } catch (const std::bad_alloc&) {
      std::free(block);
    }
  }

  /// No more will be taken, so nothing is worth keeping.
  void close() {
    const std::lock_guard lock(mutex_);
    closed_ = true;
    trim(0);
  }

 private:
  void trim(size_t allowed) {
    for (auto entry = idle_.begin(); entry != idle_.end() && idle_bytes_ > allowed;) {
      for (void* block : entry->second) std::free(block);
      idle_bytes_ -= entry->first * entry->second.size();
      entry = idle_.erase(entry);
    }
  }

  size_t limit_;
  /// Signed, since one thread may take off what another has yet to add.
  std::atomic<int64_t> used_ = 0;
  std::atomic<size_t> peak_ = 0;
  std::mutex mutex_;
  std::map<size_t, std::vector<void*>> idle_;
  size_t idle_bytes_ = 0;
  bool closed_ = false;
};

namespace {

thread_local Pool* pool_in_use = nullptr;

Pool& current_pool() {
  if (pool_in_use != nullptr) return *pool_in_use;
  // Never destroyed, since other threads may still allocate while the process ends.
  static const auto* const outside_any_run = new std::shared_ptr<Pool>(make_pool(0));
  return **outside_any_run;
}

/// One lock for each buffer would not fit its header.
std::mutex& mutex_for(const void* block) {
  static std::array<std::mutex, 61> mutexes;
  return mutexes[reinterpret_cast<uintptr_t>(block) / Buffer::alignment % mutexes.size()];
}

}  // namespace

/// A thread's way to the store. Threads that counted each small block in one place would wait for that cache
/// line.
struct alignas(Buffer::alignment) Buffer::Account {
  explicit Account(std::shared_ptr<Store> store) : store(std::move(store)) {}

  void count_small(int64_t bytes) {
    // Larger blocks are few enough to be counted at once, which keeps the peak of a small run true.
    constexpr int64_t step = 8192, most_deferred = 2048;
    if (std::abs(bytes) > most_deferred) return store->count(bytes);
    const int64_t before = small_bytes.fetch_add(bytes, std::memory_order_relaxed);
    if (const int64_t steps = (before + bytes) / step - before / step; steps != 0) store->count(steps * step);
  }

  std::shared_ptr<Store> store;
  std::atomic<int64_t> small_bytes = 0;
};

struct Buffer::Derived {
  const void* kind;
  uint64_t key;
  Buffer value;
  std::unique_ptr<Derived> next;
};

class Pool {
 public:
  explicit Pool(size_t limit) : store(std::make_shared<Store>(limit)) {
    for (auto& account : accounts_) account = std::make_shared<Buffer::Account>(store);
  }
  Pool(const Pool&) = delete;
  Pool& operator=(const Pool&) = delete;
  ~Pool() { store->close(); }

  void require(size_t bytes) const {
    for (size_t lacking = store->lacking(bytes); lacking > 0; lacking = store->lacking(bytes)) {
      if (bytes <= store->limit() && reclaim && reclaim(lacking)) continue;
      throw Error(fmt::format("this needs {:.1f} MiB more memory, which is past the limit of {:.1f} MiB",
                              double(bytes) / mebibyte, double(store->limit()) / mebibyte),
                  "use fewer elements, or raise the limit with " + option_name("max_memory"));
    }
  }

  const std::shared_ptr<Buffer::Account>& account() const {
    static std::atomic<size_t> threads = 0;
    thread_local size_t number = 0;
    if (number == 0) number = ++threads;
    return accounts_[number % accounts_.size()];
  }

  const std::shared_ptr<Store> store;
  std::function<bool(size_t)> reclaim;

 private:
  std::array<std::shared_ptr<Buffer::Account>, 16> accounts_;
};

std::shared_ptr<Pool> make_pool(size_t limit) {
  return std::make_shared<Pool>(limit != 0 ? limit : platform::available_memory() / 4 * 3);
}

Pool* use_pool(Pool* pool) { return std::exchange(pool_in_use, pool); }

size_t peak_bytes(const Pool& pool) { return pool.store->peak(); }

size_t used_bytes(const Pool& pool) { return pool.store->used(); }

size_t limit_bytes(const Pool& pool) { return pool.store->limit(); }

void set_reclaimer(Pool& pool, std::function<bool(size_t)> reclaim) { pool.reclaim = std::move(reclaim); }

Reservation::~Reservation() { pool_->store->count(-static_cast<int64_t>(bytes_)); }

void Reservation::resize(size_t bytes) {
  if (bytes > bytes_) pool_->require(bytes - bytes_);
  pool_->store->count(static_cast<int64_t>(bytes) - static_cast<int64_t>(std::exchange(bytes_, bytes)));
}

void require_memory(size_t bytes) { current_pool().require(bytes); }

uint64_t unique_stamp() {
  constexpr uint64_t batch = 1U << 16U;
  static std::atomic<uint64_t> batches = 0;
  thread_local uint64_t next = 0;
  if (next % batch == 0) next = (batches.fetch_add(1, std::memory_order_relaxed) + 1) * batch;
  return next++;
}

Buffer::Buffer(size_t bytes) {
  const Pool& pool = current_pool();
  pool.require(bytes);
  const std::shared_ptr<Account>& account = pool.account();
  size_t capacity = bytes + sizeof(Block) + alignment - alignof(std::max_align_t);
  void *allocation = nullptr, *place = nullptr;
  if (capacity <= largest_small_block) {
    // Aligned by hand, since posix_memalign goes past malloc's caches.
    place = allocation = std::malloc(capacity);
    if (allocation == nullptr) throw std::bad_alloc();
    size_t space = capacity;
    std::align(alignment, bytes + sizeof(Block), place, space);
    account->count_small(static_cast<int64_t>(capacity));
  } else {
    capacity = size_class(std::max(bytes + sizeof(Block), largest_small_block + 1));
    while ((place = allocation = pool.store->take(capacity)) == nullptr) pool.require(capacity);
  }
  block_ = new (place) Block{{1}, capacity, unique_stamp(), account, allocation, nullptr};
}

void Buffer::release(Block* block) noexcept {
  delete block->derived;
  const std::shared_ptr<Account> account = std::move(block->account);
  const size_t capacity = block->capacity;
  void* allocation = block->allocation;
  block->~Block();
  if (capacity > largest_small_block) return account->store->give_back(allocation, capacity);
  std::free(allocation);
  account->count_small(-static_cast<int64_t>(capacity));
}

void Buffer::mark_changed() {
  if (block_ == nullptr) return;
  block_->version = unique_stamp();
  delete std::exchange(block_->derived, nullptr);
}

Buffer Buffer::derived(const void* kind, uint64_t key, FunctionRef<Buffer()> make) const {
  if (block_ == nullptr) return make();
  const auto find = [&] {
    Derived* entry = block_->derived;
    while (entry != nullptr && entry->kind != kind) entry = entry->next.get();
    return entry;
  };
  std::unique_lock lock(mutex_for(block_));
  if (const Derived* known = find(); known != nullptr && known->key == key) return known->value;
  // Not under the lock: a thread that waits for a parallel loop may take up a task that asks for the same.
  lock.unlock();
  Buffer made = make();
  lock.lock();
  Derived* entry = find();
  if (entry == nullptr)
    entry = block_->derived = new Derived{kind, key, {}, std::unique_ptr<Derived>(block_->derived)};
  entry->key = key;
  entry->value = made;
  return made;
}

}  // namespace scree
