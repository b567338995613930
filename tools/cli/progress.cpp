#include "tools/cli/progress.hpp"

#include <algorithm>

#include "core/platform/process.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {

Progress::Progress(Instance& instance, int first_frame, int last_frame)
    : instance_(instance),
      first_frame_(first_frame),
      last_frame_(last_frame),
      on_terminal_(platform::is_terminal(stderr)) {
  instance_.on_frame = [this](int frame) { update(frame); };
}

Progress::~Progress() {
  instance_.on_frame = nullptr;
  erase_bar();
  print_new_warnings();
}

void Progress::update(int frame) {
  print_new_warnings();
  if (!on_terminal_ || first_frame_ == last_frame_) return;
  const Clock::time_point now = Clock::now();
  if (bar_shown_ && now - drawn_ < std::chrono::milliseconds(100)) return;
  constexpr size_t width = 30;
  const double part = (double(frame) - first_frame_ + 1) / (double(last_frame_) - first_frame_ + 1);
  const auto filled = static_cast<size_t>(std::clamp(part, 0.0, 1.0) * width);
  const double seconds = std::chrono::duration<double>(now - start_).count();
  print_to_errors(fmt::format("\r[{}{}] frame {} of {}{}\033[K", std::string(filled, '#'),
                              std::string(width - filled, '.'), frame, last_frame_,
                              seconds > 1 ? fmt::format(", {:.0f} s left", seconds / part - seconds) : ""));
  bar_shown_ = true;
  drawn_ = now;
}

void Progress::erase_bar() {
  if (std::exchange(bar_shown_, false)) print_to_errors("\r\033[K");
}

void Progress::print_new_warnings() {
  while (warnings_shown_ < instance_.warnings().size()) {
    erase_bar();
    print_to_errors(to_text(instance_.warnings()[warnings_shown_++]));
  }
}

}  // namespace scree::cli
