#include "tools/benchmarks/workload.hpp"

#include <chrono>
#include <cstdio>

#include "runtime/api/standard.hpp"

namespace scree::bench {

Instance& Workload::load(const Setup& setup, const std::string& graph, const std::string& path) {
  instance_ = std::make_unique<Instance>(compile_text(graph, path, registry()),
                                         InstanceOptions{.run = {.threads = setup.threads}});
  return *instance_;
}

size_t Workload::peak_bytes() { return instance_ ? scree::peak_bytes(*instance_->execution().pool()) : 0; }

double Workload::next_frame() {
  const int frame = instance_->frame().value_or(instance_->program().frames.start) + 1;
  return timed([&] { instance_->evaluate(frame); });
}

std::vector<Registration>& Registration::all() {
  static std::vector<Registration> registrations;
  return registrations;
}

const std::shared_ptr<const Registry>& registry() {
  static const std::shared_ptr<const Registry> shared = standard_registry();
  return shared;
}

double timed(FunctionRef<void()> work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

void require(bool agrees, const std::string& difference) {
  if (!agrees) fail("the graph and the baseline disagree: {}", difference);
}

std::string run_python(const std::string& program) {
  // Debian's packages, such as NumPy, are installed for its own Python, which may not be first on the path.
  std::string command = "PATH=/usr/bin:$PATH python3 -c '";
  for (const char c : program) command += c == '\'' ? std::string("'\\''") : std::string(1, c);
  // NOLINTNEXTLINE(bugprone-command-processor): the program is one of our own, and quoted.
  FILE* pipe = popen((command + "'").c_str(), "r");
  if (pipe == nullptr) fail("python3 cannot be started");
  std::string output;
  for (int c = std::fgetc(pipe); c != EOF; c = std::fgetc(pipe)) output += static_cast<char>(c);
  if (pclose(pipe) != 0) fail("python3 failed");
  return output;
}

}  // namespace scree::bench
