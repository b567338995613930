#include "runtime/analyze/analysis.hpp"

#include <algorithm>

#include "runtime/analyze/foresight.hpp"
#include "runtime/compile/lowering.hpp"
#include "runtime/compile/ownership.hpp"

namespace scree {
namespace {

/// Gives the diagnostics, and leaves in the program whatever was made before one stopped the work.
std::vector<Diagnostic> lower(Program& program, std::string_view text, const CompileOptions& options) {
  Report report;
  try {
    Lowering(program, options, report).lower_program(text);
    if (!options.interface_only) assign_worlds(program.graph, report);
    if (report.size() == 0) report_foreseen(program.graph, report);
    return report.sorted();
  } catch (const GraphError& problem) {
    return problem.diagnostics;
  } catch (const Error& problem) {
    Diagnostic fault{{}, problem.what(), problem.hint()};
    fault.location.file = program.path;
    return {fault};
  }
}

bool is_yaml(const std::string& text) {
  try {
    Report ignored;
    return parse_yaml("", text, ignored)->root != nullptr;
  } catch (const GraphError&) {
    return false;
  }
}

/// While a line is being typed the text is often no YAML. This blanks that line, which the parser notices
/// only there or somewhat later. All places stay where they are.
std::optional<std::string> without_broken_line(const std::string& text, int noticed) {
  constexpr size_t furthest_back = 40, largest = size_t{1} << 20U;
  std::vector<size_t> starts{0};
  for (size_t at = text.find('\n'); at != std::string::npos && starts.size() < size_t(noticed);
       at = text.find('\n', at + 1)) {
    starts.push_back(at + 1);
  }
  for (size_t back = 0; back < std::min(starts.size(), furthest_back) && text.size() <= largest; ++back) {
    const size_t begin = starts[starts.size() - 1 - back],
                 end = std::min(text.find('\n', begin), text.size());
    std::string mended = text;
    mended.replace(begin, end - begin, end - begin, ' ');
    if (is_yaml(mended)) return mended;
  }
  return std::nullopt;
}

void index_names(Analysis& analysis) {
  const ir::Graph& graph = analysis.program->graph;
  std::vector<size_t> definition_of(graph.entries.size(), SIZE_MAX);
  for (ir::EntryId id = 0; id < graph.entries.size(); ++id) {
    const ir::Entry& entry = graph.entries[id];
    if (entry.is_in_place || entry.is_discarded || entry.kind == ir::Entry::Kind::Next || entry.name.empty())
      continue;
    definition_of[id] = analysis.definitions.size();
    Place place = entry.place;
    if (parse_signature(entry.type)) place.length = static_cast<uint32_t>(entry.name.size());
    analysis.definitions.push_back({id, place});
  }
  for (const ir::Given& given : graph.given) {
    if (definition_of[given.entry] == SIZE_MAX) continue;
    analysis.definitions[definition_of[given.entry]].results.push_back(
        {given.name, given.value != ir::none ? std::optional(graph.type(given.value)) : std::nullopt});
  }
  for (const auto& [place, entry] : graph.references) {
    if (definition_of[entry] != SIZE_MAX) analysis.references.push_back({place, definition_of[entry]});
  }
  // A function's body is read at each call.
  const auto position = [](const Analysis::Reference& reference) {
    return std::tuple(std::string_view(reference.place.source->path), reference.place.offset,
                      reference.definition);
  };
  std::ranges::sort(analysis.references, {}, position);
  const auto repeats = std::ranges::unique(analysis.references, {}, position);
  analysis.references.erase(repeats.begin(), repeats.end());
}

}  // namespace

Analysis analyze(std::string_view text, const std::string& path, std::shared_ptr<const Registry> registry,
                 CompileOptions options, bool mends) {
  options.keep_links = true;
  auto program = std::make_shared<Program>(Program{.path = path, .registry = registry});
  Analysis analysis{.diagnostics = lower(*program, text, options)};
  if (mends && !program->documents.empty() && program->documents[0]->root == nullptr &&
      !analysis.diagnostics.empty()) {
    if (const auto mended =
            without_broken_line(program->documents[0]->source.text, analysis.diagnostics[0].location.line)) {
      // What else it finds may be for want of that line.
      program = std::make_shared<Program>(Program{.path = path, .registry = std::move(registry)});
      lower(*program, *mended, options);
    }
  }
  analysis.program = std::move(program);
  index_names(analysis);
  return analysis;
}

const Analysis::Definition* Analysis::definition_at(uint32_t offset) const {
  const auto covers = [&](Place place) {
    return place.source == &program->documents[0]->source && offset >= place.offset &&
           offset < place.offset + place.length;
  };
  if (const auto found = std::ranges::find_if(references, covers, &Reference::place);
      found != references.end())
    return &definitions[found->definition];
  const auto found = std::ranges::find_if(definitions, covers, &Definition::place);
  return found != definitions.end() ? &*found : nullptr;
}

}  // namespace scree
