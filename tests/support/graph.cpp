#include "tests/support/graph.hpp"

#include "runtime/api/standard.hpp"
#include "runtime/exec/instance.hpp"

namespace scree::test {
namespace {

const std::shared_ptr<const Registry>& registry() {
  static const std::shared_ptr<const Registry> shared = standard_registry();
  return shared;
}

Result run_program(const std::shared_ptr<const Program>& program, const Options& options) {
  Instance instance(program, {.run = options.run});
  for (const auto& [name, value] : options.inputs) instance.set_input(name, value);
  instance.evaluate(options.frame.value_or(program->frames.end));

  Result result;
  for (const OutputInfo& output : program->outputs)
    result.outputs[output.name] = instance.output(output.name);
  for (const Diagnostic& warning : instance.warnings()) result.warnings.push_back(to_text(warning));
  const Counters& counters = instance.execution().counters;
  result.bytes_copied = counters.bytes_copied;
  result.worlds_built = counters.worlds_built;
  result.bodies_built = counters.bodies_built;
  result.shapes_built = counters.shapes_built;
  result.peak_bytes = peak_bytes(*instance.execution().pool());
  return result;
}

}  // namespace

const Component& Result::component(const std::string& output) const {
  static const Component empty(ComponentKind::Points);
  const Geometry& geometry = outputs.at(output).geometry();
  const Component* found = &empty;
  for (const ComponentKind kind : all_components) {
    if (geometry.size(kind) == 0) continue;
    if (found != &empty) throw std::logic_error("the geometry has several components");
    found = geometry.find(kind);
  }
  return *found;
}

Array Result::array(const std::string& output, std::string_view name, Domain domain) const {
  const Attributes& attributes = component(output)[domain];
  if (const Array* stored = attributes.find(name)) return *stored;
  if (const Builtin* builtin = find_builtin(name)) return read(attributes, *builtin);
  throw std::logic_error("there is no attribute " + std::string(name));
}

std::shared_ptr<const Program> compile(const std::string& graph) {
  // At the end, so that lines count as they do in the test.
  const bool versioned = graph.find("scree:") != std::string::npos || graph.find('\0') != std::string::npos;
  return compile_text(versioned ? graph : graph + "\nscree: 1\n", "graph.yaml", registry());
}

Result run(const std::string& graph, const Options& options) { return run_program(compile(graph), options); }

Result run_file(const std::string& path, const Options& options) {
  return run_program(compile_file(path, registry()), options);
}

std::string failure(const std::string& graph, const Options& options) {
  try {
    run(graph, options);
  } catch (const GraphError& problem) {
    return problem.what();
  }
  return {};
}

}  // namespace scree::test
