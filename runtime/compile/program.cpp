#include "runtime/compile/program.hpp"

#include <algorithm>

#include "core/base/files.hpp"
#include "runtime/compile/causes.hpp"
#include "runtime/compile/code.hpp"
#include "runtime/compile/lowering.hpp"
#include "runtime/compile/ownership.hpp"

namespace scree {
namespace {

template <class Info>
size_t index_of(const std::vector<Info>& all, std::string_view name, std::string_view what,
                const std::string& path) {
  std::vector<std::string> names;
  for (const Info& info : all) {
    if (info.name == name) return names.size();
    names.push_back(info.name);
  }
  const std::string near = suggest(name, names);
  throw Error(fmt::format("{} has no {} '{}'", path, what, name),
              !near.empty()   ? near
              : names.empty() ? "it has none"
                              : fmt::format("its {}s are {}", what, listed(names)));
}

/// Gives a fault that has no place of its own, such as a limit on memory, the graph's file.
template <class Work>
auto blaming(const std::string& path, Work work) {
  Diagnostic fault;
  try {
    return work();
  } catch (const Error& problem) {
    fault = {{}, problem.what(), problem.hint()};
  } catch (const std::bad_alloc&) {
    fault = {{}, "there is not enough memory to compile this graph"};
  }
  if (fault.message.find(path) == std::string::npos) fault.location.file = path;
  throw GraphError(GraphError::Stage::Invalid, {fault});
}

/// Whatever is missing from a graph must have been reported, since the later passes trust it.
void check_whole(const ir::Graph& graph) {
  if (std::any_of(graph.ops.begin(), graph.ops.end(),
                  [](const ir::Op& op) { return op.faulty && !op.discarded; }) ||
      std::any_of(graph.outputs.begin(), graph.outputs.end(),
                  [](const ir::Operand& output) { return output.value == ir::none; })) {
    throw Error("internal error: a fault was found and not reported",
                "this is a fault in Scree: please report it with the graph");
  }
}

}  // namespace

Value InputInfo::admit(const Value& given) const {
  if (type == Type::Geometry && given.type() == Type::Path) return given;
  const bool is_text = given.type() == Type::String || given.type() == Type::Path;
  if (is_text && (type == Type::Path || type == Type::Geometry)) return Path{given.text()};
  if (type == Type::Graph) fail("the input '{}' is a graph, so it must be given when compiling", name);
  if (!widens_to(given.type(), type) || given.is_field()) {
    fail("the input '{}' takes {}, not {}", name, described({type}),
         described({given.type(), given.is_field()}));
  }
  Value value = widen(given, type);
  for (int p = 0; is_plain(type) && p < plane_count(type); ++p) {
    const double number =
        has_float_planes(type) ? double(std::bit_cast<float>(value.words[p])) : int32_t(value.words[p]);
    const auto shown = [&](double x) {
      return type == Type::Int ? fmt::format("{}", x) : fmt::format("{}", float(x));
    };
    if (min && !(number >= *min))
      fail("the input '{}' must be at least {}, not {}", name, shown(*min), shown(number));
    if (max && !(number <= *max))
      fail("the input '{}' must be at most {}, not {}", name, shown(*max), shown(number));
  }
  if (!choices.empty() && std::count(choices.begin(), choices.end(), value.text()) == 0) {
    throw Error(fmt::format("the input '{}' must be {}, not '{}'", name, listed(choices, "or"), value.text()),
                suggest(value.text(), choices));
  }
  return value;
}

size_t Program::input_index(std::string_view name) const { return index_of(inputs, name, "input", path); }

size_t Program::output_index(std::string_view name) const { return index_of(outputs, name, "output", path); }

std::shared_ptr<const Program> compile_text(std::string_view text, const std::string& path,
                                            std::shared_ptr<const Registry> registry,
                                            const CompileOptions& options) {
  return blaming(path, [&] {
    auto program = std::make_shared<Program>();
    program->path = path;
    program->registry = std::move(registry);
    Report report;
    Lowering lowering(*program, options, report);
    lowering.lower_program(text);
    if (!options.interface_only) assign_worlds(program->graph, report);
    report.throw_if_any();
    if (lowering.is_complete() && !options.interface_only) {
      check_whole(program->graph);
      find_causes(program->graph);
      follow_substeps(program->graph, program->frames.fps);
      program->code = std::make_shared<Code>(generate_code(program->graph));
    }
    return program;
  });
}

std::shared_ptr<const Program> compile_file(const std::string& path, std::shared_ptr<const Registry> registry,
                                            const CompileOptions& options) {
  const FileContents contents = blaming(path, [&] { return read_file(path, limits::graph_file_bytes); });
  return compile_text(contents.view(), path, std::move(registry), options);
}

Value parse_input(const Program& program, std::string_view name, const std::string& text) {
  const InputInfo& input = program.inputs[program.input_index(name)];
  if (input.type == Type::Geometry && text == "empty") return Geometry();
  if (input.type == Type::Geometry || input.type == Type::Path || input.type == Type::String)
    return input.admit(text);

  // `1,2,3` spares a shell user the quotes that `[1, 2, 3]` needs.
  const bool bare_list = !widens_to(input.type, Type::Float) && text.find(',') != std::string::npos &&
                         text.find_first_of("[({") == std::string::npos;
  Program scratch{.registry = program.registry};
  const CompileOptions options;
  Report report;
  try {
    const std::unique_ptr<Document> document = parse_yaml("", bare_list ? "[" + text + "]" : text, report);
    report.throw_if_any();
    const ir::ValueId id = Lowering(scratch, options, report).lower_literal(*document->root, input);
    report.throw_if_any();
    const Value* value = scratch.graph.constant(id);
    if (value == nullptr) fail("the input '{}' takes a literal here, not '{}'", name, text);
    return input.admit(*value);
  } catch (const GraphError& problem) {
    const Diagnostic& first = problem.diagnostics[0];
    if (is_name(text) && !parse_literal(text))
      fail("the input '{}' takes {}, not '{}'", name, described({input.type}), text);
    throw Error(fmt::format("cannot set '{}' to '{}': {}", name, text, first.message), first.hint);
  }
}

}  // namespace scree
