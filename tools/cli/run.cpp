// scree run
#include <algorithm>

#include "core/base/text.hpp"
#include "tools/cli/columns.hpp"
#include "tools/cli/progress.hpp"
#include "tools/cli/session.hpp"
#include "tools/cli/values.hpp"
#include "tools/sheets/summary.hpp"
#include "tools/view/scene/html.hpp"

namespace scree::cli {
namespace {

Destinations open_destinations(const Program& program, const Arguments& arguments) {
  Destinations destinations(program, arguments.preview, view::program_formats());
  for (const std::string& text : arguments.destinations) {
    const auto [output, path] = split_destination(text);
    destinations.add(output, path);
  }
  return destinations;
}

void refuse_field_outputs(const Program& program) {
  Report report;
  for (size_t i = 0; i < program.outputs.size(); ++i) {
    if (!program.outputs[i].type.field) continue;
    report.error(program.graph.outputs[i].place,
                 fmt::format("the output '{}' is a field, and only a single value can be printed",
                             program.outputs[i].name),
                 "store it on a geometry with set_attributes, or use this graph as a group in another");
  }
  report.throw_if_any();
}

void print_frame_as_json(Instance& instance) {
  print(fmt::format(R"({{"frame": {}, "outputs": {{)", *instance.frame()));
  const char* separator = "";
  for (const OutputInfo& output : instance.program().outputs) {
    print(std::exchange(separator, ", ") + json_quoted(output.name) + ": ");
    print_json(instance.output(output.name));
  }
  print(R"(}, "warnings": [)");
  separator = "";
  for (const Diagnostic& warning : instance.warnings()) {
    print(std::exchange(separator, ", ") +
          json_quoted(headline(warning) + (warning.hint.empty() ? "" : "; " + warning.hint)));
  }
  print("]}\n");
}

void print_summary(Instance& instance, bool is_one_of_many = false) {
  const Frames& frames = instance.program().frames;
  if (is_one_of_many || frames.end > frames.start || instance.frame() != frames.start)
    print(fmt::format("frame {}\n", *instance.frame()));
  for (const OutputInfo& output : instance.program().outputs) {
    print(fmt::format("{}: {}\n", output.name, summary_of(instance.output(output.name))));
  }
}

std::string profile_table(Instance& instance) {
  const std::vector<ProfileRow> profile = instance.profile();
  Cost total;
  for (const ProfileRow& row : profile) {
    total.time += row.cost.time;
    total.bytes_copied += row.cost.bytes_copied;
  }
  std::vector<std::vector<std::string>> rows{{"node", "type", "runs", "time (ms)", "share", "bytes copied"}};
  const auto add = [&](const std::string& label, const std::string& type, const Cost& cost) {
    const auto time = double(cost.time.count());
    rows.push_back({label, type, cost.calls > 0 ? std::to_string(cost.calls) : "",
                    fmt::format("{:.2f}", time / 1e6),
                    fmt::format("{:.0f}%", 100 * time / std::max(double(total.time.count()), 1.0)),
                    std::to_string(cost.bytes_copied)});
  };
  for (const ProfileRow& row : profile) add(row.label, row.type, row.cost);
  add("total", "", total);
  return in_columns(rows, "llr") +
         fmt::format("arrays took at most {:.1f} MiB\n",
                     double(peak_bytes(*instance.execution().pool())) / (1U << 20U));
}

}  // namespace

void run(const Arguments& arguments) {
  std::unique_ptr<Instance> instance;
  run_on(instance, arguments);
}

void run_on(std::unique_ptr<Instance>& instance, const Arguments& arguments) {
  const std::shared_ptr<const Program> program = load(arguments);
  Destinations destinations = open_destinations(*program, arguments);
  const bool prints = arguments.json || arguments.destinations.empty();
  if (prints) refuse_field_outputs(*program);
  std::vector<std::string> outputs = prints ? std::vector<std::string>() : destinations.outputs();
  if (instance) {
    instance->update(program, {.outputs = std::move(outputs), .keeps_inputs = false});
    instance->execution().restart_clock();
    for (const auto& [name, value] : input_values(*program, settings_of(arguments)))
      instance->set_input(name, value);
  } else {
    instance = instantiate(program, arguments, std::move(outputs));
  }
  const Interruptible interruptible(instance->execution());

  const int last = arguments.last_frame.value_or(program->frames.end);
  const int first = destinations.first_needed(arguments.first_frame.value_or(program->frames.start), last);
  if (prints && !arguments.json) {
    for (int frame = arguments.first_frame.value_or(last); frame < last; ++frame) {
      instance->evaluate(frame);
      print_summary(*instance, true);
    }
  }
  {
    const Progress progress(*instance, instance->simulates() ? program->frames.start : first, last);
    destinations.write(*instance, first, last);
  }
  if (arguments.json) {
    print_frame_as_json(*instance);
  } else if (prints) {
    print_summary(*instance);
  }
  // With the progress, so that what standard output holds stays the same from run to run.
  if (arguments.profile) print_to_errors(profile_table(*instance));
}

}  // namespace scree::cli
