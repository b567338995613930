#include "runtime/exec/warnings.hpp"

namespace scree {

Diagnostic describe(const Program& program, ir::OpId id, int frame, std::string message, std::string hint) {
  if (id == ir::none) {
    Diagnostic fault{{}, fmt::format("on frame {}: {}", frame, message), std::move(hint)};
    fault.location.file = program.path;
    return fault;
  }
  const ir::Graph& graph = program.graph;
  const ir::Op& op = graph.ops[id];
  const ir::Entry& entry = graph.entries[op.entry];
  return {op.place.source != nullptr ? op.place : entry.place,
          fmt::format("in '{}' ({}), frame {}: {}", graph.label(op.entry), entry.type, frame, message),
          std::move(hint), graph.uses_of_groups(op.entry)};
}

void WarningList::add(const Program& program, ir::OpId op, int frame, const Note::Text& text) {
  if (!known_.emplace(op != ir::none ? program.graph.ops[op].entry : ir::none, text.topic).second) return;
  diagnostics_.push_back(op != ir::none ? describe(program, op, frame, text.message, text.hint)
                                        : Diagnostic{{}, text.message, text.hint});
  diagnostics_.back().severity = Diagnostic::Severity::Warning;
}

void WarningList::add(const Program& program, const Notes& notes) {
  std::vector<Note> ordered(notes.begin(), notes.end());
  std::ranges::stable_sort(ordered, {}, [](const Note& note) { return std::pair(note.frame, note.op); });
  for (const Note& note : ordered) add(program, note.op, note.frame, *note.text);
}

}  // namespace scree
