// TBB's library is not built for ThreadSanitizer, which therefore cannot see that it orders the work that it
// hands from thread to thread. These calls tell it. In any other build they are nothing.
#pragma once

#ifdef SCREE_THREAD_SANITIZER
#include <sanitizer/tsan_interface.h>
/// For a function that reads its captures from TBB's memory before it can take the handoff.
#define SCREE_CALLED_BY_TBB __attribute__((no_sanitize("thread")))
#else
#define SCREE_CALLED_BY_TBB
#endif

namespace scree {

/// What a thread did before `give` happens before what another does after `take`.
struct Handoff {
#ifdef SCREE_THREAD_SANITIZER
  void give() { __tsan_release(this); }
  void take() { __tsan_acquire(this); }
#else
  void give() {}
  void take() {}
#endif
};

}  // namespace scree
