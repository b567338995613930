#include "core/physics/rigid/allowance.hpp"

#include <algorithm>

namespace scree::physics {

void Allowance::hold(size_t bytes) {
  check();
  bytes += bodies_.bytes();
  while (!reserves_.empty() && reserved_ - reserves_.back().second >= 2 * bytes) {
    reserved_ -= reserves_.back().second;
    reserves_.pop_back();
  }
  if (bytes <= reserved_) return;
  const size_t more = std::max(bytes - reserved_, reserved_ / 8);
  try {
    reserves_.emplace_back(Buffer(more), more);
  } catch (const Error& error) {
    throw Error(fmt::format("for the world's bodies and contacts, {}", error.what()), error.hint());
  }
  reserved_ += more;
}

bool Allowance::must_stop() noexcept {
  if (stopped_.load(std::memory_order_relaxed)) return true;
  try {
    execution_->check();
    return false;
  } catch (...) {
    if (!stopped_.exchange(true)) reason_ = std::current_exception();
    return true;
  }
}

void Allowance::check() {
  if (must_stop()) std::rethrow_exception(reason_);
}

}  // namespace scree::physics
