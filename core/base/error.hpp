// How code below the runtime reports bad input. The runtime adds the place, the node and the frame.
#pragma once

#include <fmt/core.h>

#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace scree {

/// Something the user can mend. The message is lower case with no full stop; the hint is the way out.
class Error : public std::runtime_error {
 public:
  explicit Error(const std::string& message, std::string hint = {})
      : std::runtime_error(message), hint_(std::move(hint)) {}
  const std::string& hint() const { return hint_; }

 private:
  std::string hint_;
};

/// Unwinds a run that was canceled.
class Canceled : public std::runtime_error {
 public:
  Canceled() : std::runtime_error("canceled") {}
};

template <class... Args>
[[noreturn]] void fail(fmt::format_string<Args...> message, Args&&... args) {
  throw Error(fmt::format(message, std::forward<Args>(args)...));
}

/// "did you mean 'x'?" for the candidate nearest to a misspelled word; empty if none is near.
std::string suggest(std::string_view word, const std::vector<std::string>& candidates);

/// "a, b and c", shortened when long.
std::string listed(const std::vector<std::string>& words, std::string_view last_joint = "and");

}  // namespace scree
