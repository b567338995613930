// Parallel loops whose results do not depend on the number of threads.
#pragma once

#include <cstddef>
#include <memory>

#include "core/base/function_ref.hpp"

namespace scree {

/// Calls `body(begin, end)` for consecutive ranges of exactly `grain` elements (the last may be
/// shorter), so `begin / grain` numbers a range, and partial results combined in that order are the
/// same at any thread count. One range runs on the calling thread. Checks for cancellation.
void parallel_for(size_t size, size_t grain, FunctionRef<void(size_t begin, size_t end)> body);

constexpr size_t range_count(size_t size, size_t grain) { return (size + grain - 1) / grain; }

/// A good grain for loops that do little per element.
inline constexpr size_t light_grain = 16384;

/// The threads that the current run may use.
int thread_count();

/// Lets the whole process use this many threads, even past the number of cores, while the result is
/// held. For programs only: a library must leave this setting to its host.
std::shared_ptr<void> allow_threads(int threads);

}  // namespace scree
