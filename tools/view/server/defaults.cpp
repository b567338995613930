#include "tools/view/server/defaults.hpp"

#include <filesystem>

#include "core/base/text.hpp"
#include "runtime/document/expression.hpp"
#include "runtime/exec/timelines.hpp"
#include "tools/lsp/defaults.hpp"
#include "tools/sheets/summary.hpp"

namespace scree::view {
namespace {

namespace fs = std::filesystem;

bool is_word(const std::string& text) {
  constexpr std::array meaningful{"true", "false", "null", "empty"};
  return is_name(text) && std::ranges::count(meaningful, lower_case(text)) == 0;
}

/// So that neither YAML nor the graph reads anything into it.
std::string text_literal(const std::string& text) {
  if (is_word(text)) return text;
  std::string escaped;
  for (const char c : text) escaped.append(c == '$' ? 2 : 1, c);
  const bool is_plain =
      (text.starts_with("./") || text.starts_with("../")) && std::ranges::all_of(text, [](char c) {
        return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '.' || c == '/' || c == '_' ||
               c == '-';
      });
  return is_plain ? text : json_quoted(escaped);
}

bool names_file(const InputInfo& input, const std::string& text) {
  return input.type == Type::Path || (input.type == Type::Geometry && text != "empty") ||
         (input.type == Type::Graph && !is_name(text));
}

std::string literal_for(const Program& program, const InputInfo& input, const std::string& text) {
  if (names_file(input, text) && !text.empty()) {
    // --set starts at the working folder, and a default at the graph's.
    if (fs::path(text).is_absolute()) return text_literal(text);
    const std::string way = fs::path(Files::full_name(text))
                                .lexically_relative(fs::path(Files::full_name(program.path)).parent_path());
    return text_literal(way.starts_with("../") ? way : "./" + way);
  }
  if (input.type == Type::String || input.type == Type::Path) return text_literal(text);
  if (input.type == Type::Graph || input.type == Type::Geometry) return text;
  // Angles stay angles.
  if (input.type == Type::Rotation && text.starts_with('[')) return text;
  const Value value = parse_input(program, input.name, text);
  return is_plain(value.type()) ? plain_text(value.type(), value.words) : text;
}

void check_default(const Program& program, const Setting& setting) {
  const InputInfo& input = program.inputs[program.input_index(setting.name)];
  if (input.type == Type::Graph) return;
  const Value wanted = parse_input(program, setting.name, setting.text);
  const bool is_same = input.default_value && input.default_value->type() == wanted.type() &&
                       (wanted.type() == Type::Path
                            ? Files::full_name(wanted.text()) == Files::full_name(input.default_value->text())
                            : digest_of(wanted) == digest_of(*input.default_value));
  if (!is_same) {
    throw Error(fmt::format("'{}' cannot be written as the default of '{}'", setting.text, setting.name),
                "type it into the text");
  }
}

}  // namespace

std::vector<std::string> save_defaults(const Program& program, std::span<const Setting> settings,
                                       Files& files) {
  std::vector<Setting> saved, others;
  std::vector<std::string> names;
  std::vector<std::pair<std::string, std::string>> literals;
  for (const Setting& setting : settings) {
    const auto input = std::ranges::find(program.inputs, setting.name, &InputInfo::name);
    (input != program.inputs.end() ? saved : others).push_back(setting);
    if (input == program.inputs.end()) continue;
    names.push_back(setting.name);
    literals.emplace_back(setting.name, literal_for(program, *input, setting.text));
  }
  const std::string path = Files::full_name(program.path);
  Files::Text now = files.read(path);
  if (!now.text) fail("{} is gone", program.path);
  const std::string text = lsp::with_defaults(*now.text, program.path, literals);
  try {
    const auto edited = compile_text(text, program.path, program.registry, with_settings(others));
    for (const Setting& setting : saved) check_default(*edited, setting);
  } catch (const GraphError& problem) {
    fail("nothing was saved, since the graph has errors: {}", problem.diagnostics[0].message);
  }
  if (!files.save(path, text, std::string(now.version), now))
    throw Error(fmt::format("{} changed while the defaults were saved", program.path), "try again");
  return names;
}

}  // namespace scree::view
