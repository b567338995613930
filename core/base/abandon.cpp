#include "core/base/abandon.hpp"

#include <future>
#include <thread>

#include "core/base/execution.hpp"

namespace scree {

void run_or_abandon(std::function<void()> work) {
  enum State : uint8_t { Running, Abandoned, Ended };
  static std::atomic<int> abandoned = 0;
  if (abandoned > 0) return work();
  const auto state = std::make_shared<std::atomic<State>>(Running);
  std::packaged_task<void()> task(std::move(work));
  std::future<void> end = task.get_future();
  std::thread thread([state, task = std::move(task)]() mutable {
    task();
    if (state->exchange(Ended) == Abandoned) --abandoned;
  });
  try {
    while (end.wait_for(std::chrono::milliseconds(5)) != std::future_status::ready) check_canceled();
  } catch (...) {
    if (state->exchange(Abandoned) == Running) ++abandoned;
    thread.detach();
    throw;
  }
  thread.join();
  end.get();
}

}  // namespace scree
