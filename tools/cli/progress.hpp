// Keeps standard error up to date while an instance runs: warnings always, a bar on a terminal.
#pragma once

#include <chrono>

#include "runtime/exec/instance.hpp"

namespace scree::cli {

class Progress {
 public:
  Progress(Instance& instance, int first_frame, int last_frame);
  ~Progress();
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

 private:
  using Clock = std::chrono::steady_clock;
  void update(int frame);
  void erase_bar();
  void print_new_warnings();

  Instance& instance_;
  int first_frame_, last_frame_;
  bool on_terminal_;
  bool bar_shown_ = false;
  size_t warnings_shown_ = 0;
  Clock::time_point start_ = Clock::now(), drawn_ = start_;
};

}  // namespace scree::cli
