// scree check
#include "core/base/text.hpp"
#include "tools/cli/session.hpp"

namespace scree::cli {
namespace {

template <class Item>
std::string json_list(const std::vector<Item>& items, std::string (*to_json)(const Item&)) {
  std::string text;
  for (const Item& item : items) text += (text.empty() ? "" : ", ") + to_json(item);
  return "[" + text + "]";
}

std::string json_message(const Location& at, const std::string& message) {
  return fmt::format(R"("file": {}, "line": {}, "column": {}, "message": {})", json_quoted(at.file), at.line,
                     at.column, json_quoted(message));
}

std::string json_note(const Diagnostic::Note& note) {
  return "{" + json_message(note.location, note.message) + "}";
}

std::string json_error(const Diagnostic& error) {
  return fmt::format(R"({{{}, "hint": {}, "notes": {}}})", json_message(error.location, error.message),
                     json_quoted(error.hint), json_list(error.notes, json_note));
}

}  // namespace

Status check(const Arguments& arguments) {
  std::vector<Diagnostic> errors;
  const Status status = report_faults([&] {
    try {
      instantiate(load(arguments), arguments);
    } catch (const GraphError& problem) {
      if (!arguments.json) throw;
      errors = problem.diagnostics;
    } catch (const Error& problem) {
      if (!arguments.json) throw;
      errors = {{{}, problem.what(), problem.hint()}};
    }
    print(arguments.json ? fmt::format("{{\"valid\": {}, \"errors\": {}}}\n", errors.empty(),
                                       json_list(errors, json_error))
                         : arguments.file + ": no errors\n");
  });
  return errors.empty() ? status : invalid;
}

}  // namespace scree::cli
