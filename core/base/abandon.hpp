// Canceling for a library call that cannot be stopped.
#pragma once

#include <functional>

namespace scree {

/// Runs the work on a thread of its own, and waits. If the run is canceled meanwhile, this throws at once
/// and the work goes on to its end, so it must own all that it touches. So that such work cannot pile up,
/// further calls are not left behind until it has ended.
void run_or_abandon(std::function<void()> work);

}  // namespace scree
