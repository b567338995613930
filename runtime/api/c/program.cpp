#include "runtime/api/c/program.hpp"

#include <limits>

#include "runtime/analyze/catalog.hpp"
#include "runtime/api/c/host_nodes.hpp"

using namespace scree;
using namespace scree::c;

namespace {

scree_status append_bytes(void* context, const void* bytes, size_t count) {
  return guarded([&] {
    auto& contents = *static_cast<std::optional<std::string>*>(given(context, "context"));
    if (!contents) contents.emplace();
    if (count > 0) contents->append(static_cast<const char*>(given(bytes, "bytes")), count);
  });
}

FileResolver resolver_of(const scree_compile_options& options) {
  if (options.resolve == nullptr) return {};
  return [resolve = options.resolve, user = options.user](const std::string& path) {
    std::optional<std::string> contents;
    call_host(fmt::format("reading '{}'", path),
              [&] { return resolve(user, path.c_str(), append_bytes, &contents); });
    return contents;
  };
}

}  // namespace

scree_program::scree_program(std::shared_ptr<const Program> compiled, FileResolver resolver)
    : program(std::move(compiled)), resolver(std::move(resolver)) {
  constexpr double unbounded = std::numeric_limits<double>::infinity();
  const auto parameter = [&](const InputInfo& from, bool has_default) -> scree_parameter {
    return {.name = texts_.keep(from.name),
            .type = to_c(from.type),
            .field = from.field ? 1 : 0,
            .required = from.required ? 1 : 0,
            .description = texts_.keep(from.description),
            .default_text = has_default ? texts_.keep(from.default_text) : nullptr,
            .default_value = from.default_value && from.type != Type::Graph
                                 ? &defaults_.emplace_back(*from.default_value)
                                 : nullptr,
            .min = from.min.value_or(-unbounded),
            .max = from.max.value_or(unbounded),
            .choices = texts_.keep(from.choices),
            .pieces = from.pieces ? 1 : 0};
  };
  for (const InputInfo& input : program->inputs) inputs_.add(parameter(input, !input.required));
  for (const OutputInfo& output : program->outputs)
    outputs_.add(
        parameter({.name = output.name, .type = output.type.type, .field = output.type.field}, false));
  for (const std::unique_ptr<Document>& document : program->documents) {
    const auto& [path, text] = document->source;
    if (!is_in_library(path)) sources_.add({path.c_str(), text.c_str()});
  }
  info = {.description = program->description.c_str(),
          .start_frame = program->frames.start,
          .end_frame = program->frames.end,
          .fps = program->frames.fps,
          .inputs = inputs_.data(),
          .outputs = outputs_.data(),
          .sources = sources_.data()};
}

scree_status scree_compile(const char* path, const char* text, const scree_compile_options* options,
                           scree_program** program) {
  return guarded([&] {
    scree_program*& made = result(program, "program");
    given(path, "path");
    const scree_compile_options asked = grown(options, "scree_compile_options");
    CompileOptions compile;
    for (const scree_named_path* each = asked.graphs; each != nullptr && each->path != nullptr; ++each)
      compile.graph_inputs[given(each->name, "name")] = each->path;
    const std::shared_ptr<const Registry> registry = registry_with(asked.nodes, texts_of(asked.plugins));

    Execution execution({.threads = 1, .resolver = resolver_of(asked)});
    std::shared_ptr<const Program> compiled;
    execution.run([&] {
      compiled = text != nullptr ? compile_text(text, path, registry, compile)
                                 : compile_file(path, registry, compile);
    });
    for (const auto& [name, file] : compile.graph_inputs) {
      if (compiled->inputs[compiled->input_index(name)].type != Type::Graph)
        fail("the input '{}' is not a graph, so it is set on an instance", name);
    }
    made = new scree_program(std::move(compiled), execution.options().resolver);
  });
}

void scree_program_free(scree_program* program) { delete program; }

scree_status scree_program_describe(const scree_program* program, const scree_program_info** info) {
  return guarded([&] {
    const scree_program_info*& found = result(info, "info");
    found = &given(program, "program")->info;
  });
}

scree_status scree_program_parse(const scree_program* program, const char* input, const char* text,
                                 scree_value** value) {
  return guarded([&] {
    scree_value*& made = result(value, "value");
    Value parsed;
    Execution({.threads = 1}).run([&] {
      parsed = parse_input(*given(program, "program")->program, given(input, "input"), given(text, "text"));
    });
    made = new scree_value(std::move(parsed));
  });
}

scree_status scree_catalog(const scree_compile_options* options, scree_sink sink, void* context) {
  return guarded([&] {
    const scree_compile_options asked = grown(options, "scree_compile_options");
    const std::shared_ptr<const Registry> registry = registry_with(asked.nodes, texts_of(asked.plugins));
    std::string json;
    Execution({.threads = 1}).run([&] { json = catalog_json(*registry, node_types(registry)); });
    pour_into(sink, context, json);
  });
}
