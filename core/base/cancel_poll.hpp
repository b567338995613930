// For serial work whose steps are too short to check one by one, and have no index to go by.
#pragma once

#include "core/base/execution.hpp"

namespace scree {

/// Checks for cancellation on the first call, and now and then after it.
class CancelPoll {
 public:
  void operator()() {
    if (calls_++ % 65536 == 0) check_canceled();
  }

 private:
  size_t calls_ = 0;
};

/// The order, as one that lets a long sort be canceled.
template <class Less>
auto polling(CancelPoll& poll, Less less) {
  return [&poll, less](const auto& a, const auto& b) {
    poll();
    return less(a, b);
  };
}

}  // namespace scree
