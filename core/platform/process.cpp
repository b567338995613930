#include "core/platform/process.hpp"

#include <unistd.h>

#include <csignal>

namespace scree::platform {

bool is_terminal(std::FILE* stream) { return isatty(fileno(stream)) != 0; }

void on_first_interrupt(void (*handler)(int)) {
  struct sigaction action{};
  action.sa_handler = handler;
  action.sa_flags = SA_RESETHAND | SA_RESTART;
  sigaction(SIGINT, &action, nullptr);
  sigaction(SIGTERM, &action, nullptr);
}

void survive_file_size_limit() { std::signal(SIGXFSZ, SIG_IGN); }

}  // namespace scree::platform
