#include "tests/fuzz/targets.hpp"

#include <fstream>
#include <sstream>

#include "core/base/text.hpp"
#include "core/io/read.hpp"
#include "core/mesh/mesh.hpp"
#include "runtime/exec/instance.hpp"
#include "tests/fuzz/bake.hpp"
#include "tests/fuzz/messages.hpp"

namespace scree::test {
namespace {

constexpr size_t memory = 256U << 20U;

std::shared_ptr<const Program> compile(std::string_view text) {
  return compile_text(text, "graph.yaml", shared_registry());
}

/// As a single value, as a field, and as text to fill in.
void run_expression(std::string_view text) {
  const std::string quoted = json_quoted(text);
  const std::string start = "scree: 1\ninputs: {n: {type: int, default: 3}}\noutputs:\n  x: ";
  const std::string points = "{type: set_attributes, geometry: {type: points, count: 3}, values: {";
  for (const std::string& value :
       {points + "name: " + quoted + "}}", quoted, points + "v@x: " + quoted + "}}"}) {
    Instance(compile(start + value), {.run = {.threads = 1, .max_memory = memory}}).evaluate(1);
  }
}

/// Walks what was read, so that a wild index shows.
void read_as(const std::string& extension) {
  for (const bool pieces : {false, true}) {
    const Geometry geometry = io::read_geometry("input." + extension, {.pieces = pieces});
    if (const Component* mesh = geometry.find(ComponentKind::Mesh)) triangulate(*mesh);
  }
}

}  // namespace

const std::shared_ptr<const Registry>& shared_registry() {
  static const std::shared_ptr<const Registry> registry = standard_registry();
  return registry;
}

const std::string& everything_text() {
  static const std::string text = (std::ostringstream() << std::ifstream(everything).rdbuf()).str();
  return text;
}

std::string fuzz(const std::string& target, std::string_view bytes) {
  // No file is read from the disk: any other than the input is empty.
  const auto resolver = [&](const std::string& path) {
    return std::string(path.starts_with("input.") ? bytes : "");
  };
  Execution execution({.threads = 1, .max_memory = memory, .resolver = resolver});
  try {
    execution.run([&] {
      if (target == "graph") {
        compile(bytes);
      } else if (target == "expression") {
        run_expression(bytes);
      } else if (target == "bake") {
        read_bake(bytes);
      } else if (target == "bake_2") {
        read_bake_2(bytes);
      } else if (target == "lsp") {
        ask_language_server(bytes);
      } else if (target == "viewer") {
        ask_viewer(bytes);
      } else {
        read_as(target);
      }
    });
  } catch (const Error& problem) {
    return problem.what();
  } catch (const GraphError& problem) {
    if (problem.diagnostics[0].hint.starts_with("this is a fault in Scree")) throw;
    return problem.what();
  }
  return {};
}

}  // namespace scree::test
