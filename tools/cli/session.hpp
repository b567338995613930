// What the commands share: loading a graph with its settings, interrupts, and reporting.
#pragma once

#include <memory>
#include <string_view>

#include "runtime/api/destinations.hpp"
#include "runtime/api/settings.hpp"
#include "runtime/exec/instance.hpp"
#include "tools/cli/arguments.hpp"

namespace scree::cli {

std::shared_ptr<const Registry> registry_for(const Arguments& arguments);
std::vector<Setting> settings_of(const Arguments& arguments);
/// The output, which may be empty, and the path of an -o.
std::pair<std::string, std::string> split_destination(const std::string& text);
std::shared_ptr<const Program> load(const Arguments& arguments, CompileOptions options = {});
/// With the inputs that --set gives.
std::unique_ptr<Instance> instantiate(const std::shared_ptr<const Program>& program,
                                      const Arguments& arguments, std::vector<std::string> outputs = {});
/// `scree run`, on the instance of an earlier run if there is one.
void run_on(std::unique_ptr<Instance>& instance, const Arguments& arguments);

/// Ctrl-C cancels this execution for as long as the object lives.
class Interruptible {
 public:
  explicit Interruptible(Execution& execution);
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;
};
void catch_interrupts();
bool was_interrupted();

/// Prints whatever the command throws, and gives the exit status.
Status report_faults(FunctionRef<void()> command);

/// To standard output. Throws if that is full.
void print(std::string_view text);
void print_to_errors(std::string_view text);

}  // namespace scree::cli
