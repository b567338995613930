#include "tools/cli/session.hpp"

#include <cstdio>
#include <system_error>

#include "core/platform/process.hpp"
#include "runtime/api/c/host_nodes.hpp"
#include "runtime/document/expression.hpp"

namespace scree::cli {
namespace {

std::atomic<Execution*> running = nullptr;
std::atomic<bool> interrupt_seen = false;

void on_interrupt(int /*signal*/) {
  interrupt_seen = true;
  if (Execution* execution = running) execution->cancel();
}

void check_output(bool good) {
  if (good) return;
  throw GraphError(GraphError::Stage::Running,
                   {{{}, "cannot write to standard output: " + std::generic_category().message(errno)}});
}

}  // namespace

std::shared_ptr<const Registry> registry_for(const Arguments& arguments) {
  return c::registry_with(nullptr, arguments.plugins);
}

std::vector<Setting> settings_of(const Arguments& arguments) {
  std::vector<Setting> settings;
  for (const std::string& text : arguments.settings) {
    const size_t equals = text.find('=');
    if (equals == std::string::npos) fail("--set takes NAME=VALUE, not '{}'", text);
    settings.push_back({text.substr(0, equals), text.substr(equals + 1)});
  }
  return settings;
}

std::pair<std::string, std::string> split_destination(const std::string& text) {
  const size_t length = name_length(text);
  if (length == 0 || text[length] != '=') return {"", text};
  return {text.substr(0, length), text.substr(length + 1)};
}

std::shared_ptr<const Program> load(const Arguments& arguments, CompileOptions options) {
  options = with_settings(settings_of(arguments), std::move(options));
  Execution execution(arguments.run);
  const Interruptible interruptible(execution);
  std::shared_ptr<const Program> program;
  execution.run([&] { program = compile_file(arguments.file, registry_for(arguments), options); });
  return program;
}

std::unique_ptr<Instance> instantiate(const std::shared_ptr<const Program>& program,
                                      const Arguments& arguments, std::vector<std::string> outputs) {
  auto instance =
      std::make_unique<Instance>(program, InstanceOptions{arguments.run,
                                                          std::move(outputs),
                                                          arguments.profile,
                                                          {arguments.bake, arguments.replace_stale},
                                                          arguments.watch ? arguments.cache_budget : 0,
                                                          arguments.watch});
  for (const auto& [name, value] : input_values(instance->program(), settings_of(arguments)))
    instance->set_input(name, value);
  return instance;
}

Interruptible::Interruptible(Execution& execution) {
  running = &execution;
  if (interrupt_seen) execution.cancel();
}

Interruptible::~Interruptible() { running = nullptr; }

void catch_interrupts() {
  platform::on_first_interrupt(on_interrupt);
  platform::survive_file_size_limit();
}

bool was_interrupted() { return interrupt_seen; }

Status report_faults(FunctionRef<void()> command) {
  try {
    command();
    check_output(std::fflush(stdout) == 0);
    return done;
  } catch (const GraphError& problem) {
    print_to_errors(problem.what());
    return problem.stage == GraphError::Stage::Invalid ? invalid : failed;
  } catch (const Error& problem) {
    print_to_errors(to_text({{}, problem.what(), problem.hint()}));
    return invalid;
  } catch (const Canceled&) {
    print_to_errors("interrupted\n");
    return interrupted;
  } catch (const std::bad_alloc&) {
    print_to_errors("error: there is not enough memory\n");
  } catch (const std::exception& problem) {
    print_to_errors(to_text({{}, problem.what()}));
  }
  return failed;
}

void print(std::string_view text) {
  if (interrupt_seen) throw Canceled();
  check_output(std::fwrite(text.data(), 1, text.size(), stdout) == text.size());
}

void print_to_errors(std::string_view text) { std::fwrite(text.data(), 1, text.size(), stderr); }

}  // namespace scree::cli
