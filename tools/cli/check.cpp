// scree check
#include <nlohmann/json.hpp>

#include "core/base/files.hpp"
#include "runtime/analyze/analysis.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

using Json = nlohmann::ordered_json;

Json message_at(const Location& at, const std::string& message) {
  return {{"file", at.file}, {"line", at.line}, {"column", at.column}, {"message", message}};
}

std::string json_report(const std::vector<Diagnostic>& errors) {
  Json report{{"valid", errors.empty()}, {"errors", Json::array()}};
  for (const Diagnostic& error : errors) {
    Json& entry = report["errors"].emplace_back(message_at(error.location, error.message));
    entry["hint"] = error.hint;
    entry["notes"] = Json::array();
    for (const auto& note : error.notes) entry["notes"].push_back(message_at(note.location, note.message));
  }
  return report.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

void analyze_file(const Arguments& arguments) {
  Execution execution(arguments.run);
  const Interruptible interruptible(execution);
  Analysis analysis;
  execution.run([&] {
    analysis = analyze(read_file(arguments.file, limits::graph_file_bytes).view(), arguments.file,
                       registry_for(arguments), with_settings(settings_of(arguments)));
  });
  if (!analysis.diagnostics.empty()) throw GraphError(GraphError::Stage::Invalid, analysis.diagnostics);
  input_values(*analysis.program, settings_of(arguments));
}

}  // namespace

Status check(const Arguments& arguments) {
  std::vector<Diagnostic> errors;
  const Status status = report_faults([&] {
    try {
      analyze_file(arguments);
    } catch (const GraphError& problem) {
      if (!arguments.json) throw;
      errors = problem.diagnostics;
    } catch (const Error& problem) {
      if (!arguments.json) throw;
      errors = {{{}, problem.what(), problem.hint()}};
    }
    print(arguments.json ? json_report(errors) : arguments.file + ": no errors\n");
  });
  return errors.empty() ? status : invalid;
}

}  // namespace scree::cli
