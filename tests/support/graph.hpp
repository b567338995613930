// Runs graphs in tests. A graph's text may leave out `scree: 1`, and its paths are relative to the
// root of the checkout, where the tests run.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/base/execution.hpp"
#include "core/geometry/builtin.hpp"
#include "core/node/value.hpp"

namespace scree {
struct Program;
}

namespace scree::test {

struct Options {
  /// By default the graph's last.
  std::optional<int> frame;
  std::map<std::string, Value> inputs;
  RunOptions run;
};

struct Result {
  const Value& operator[](const std::string& output) const { return outputs.at(output); }
  template <class T>
  T get(const std::string& output) const {
    return outputs.at(output).as<T>();
  }
  /// The only component with elements of a geometry output, or an empty one.
  const Component& component(const std::string& output) const;
  /// An attribute of that component. An absent built-in gives its default.
  Array array(const std::string& output, std::string_view name, Domain domain = Domain::Point) const;
  template <class T>
  std::vector<T> attribute(const std::string& output, std::string_view name,
                           Domain domain = Domain::Point) const {
    const Array stored = array(output, name, domain);
    if (stored.type() != type_of<T>) throw std::logic_error("the attribute has another type");
    std::vector<T> values;
    for (size_t i = 0; i < stored.size(); ++i) {
      if constexpr (Plain<T>) {
        values.push_back(stored.view<T>()[i]);
      } else {
        values.emplace_back(stored.text(i));
      }
    }
    return values;
  }

  std::map<std::string, Value> outputs;
  std::vector<std::string> warnings;
  uint64_t bytes_copied = 0, worlds_built = 0, bodies_built = 0, shapes_built = 0;
  size_t peak_bytes = 0;
};

/// Throws, with the diagnostics as its text, if the graph does not compile or run.
Result run(const std::string& graph, const Options& options = {});
Result run_file(const std::string& path, const Options& options = {});

/// For a test that drives an Instance itself.
std::shared_ptr<const Program> compile(const std::string& graph);

/// The diagnostics of a graph that fails to compile or run, as the user sees them; empty if it runs.
std::string failure(const std::string& graph, const Options& options = {});

}  // namespace scree::test
