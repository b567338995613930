// What a run does with its pool of memory. Everything else needs only buffer.hpp.
#pragma once

#include <functional>
#include <utility>

#include "core/base/buffer.hpp"

namespace scree {

/// Makes this thread's new buffers come from the pool, and returns the one that they came from. Null stands
/// for the pool of the process, which serves outside any run.
Pool* use_pool(Pool* pool);

/// Small buffers are counted in steps, so this may be short by a few KiB for each thread.
size_t used_bytes(const Pool& pool);
size_t limit_bytes(const Pool& pool);

/// Before the pool refuses a request it calls `reclaim` with the bytes that it lacks, again and again until
/// they are free or `reclaim` returns false. Any thread that allocates may make the call, and holds no lock
/// of the pool's. Set it only while nothing runs.
void set_reclaimer(Pool& pool, std::function<bool(size_t lacking)> reclaim);

/// A share of a pool's limit, for memory that comes from elsewhere.
class Reservation {
 public:
  explicit Reservation(std::shared_ptr<Pool> pool) : pool_(std::move(pool)) {}
  ~Reservation();
  Reservation(const Reservation&) = delete;
  Reservation& operator=(const Reservation&) = delete;

  /// Raises the memory-limit error, and then changes nothing, if it cannot grow that much.
  void resize(size_t bytes);
  /// The other is of the same pool.
  void take_over(Reservation& other) { bytes_ += std::exchange(other.bytes_, 0); }

 private:
  std::shared_ptr<Pool> pool_;
  size_t bytes_ = 0;
};

}  // namespace scree
