// Loads and compiles a long graph, against yaml-cpp's parse of the same text.
#include <yaml-cpp/yaml.h>

#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

/// A chain of edits, each with a named expression, that adds 1 to `f@sum` for every four nodes.
std::string chain_of(size_t nodes) {
  std::string text = "scree: 1\nnodes:\n  g0: {type: points, count: 3}\n";
  for (size_t i = 1; i <= nodes / 4; ++i) {
    text += fmt::format(
        "  lift{0}: vec(0, 0, {0} * 0.001)\n"
        "  moved{0}:\n    type: transform_geometry\n    geometry: $g{1}\n    translation: $lift{0}\n"
        "  kept{0}: {{type: delete, geometry: $moved{0}, selection: position.z < -1}}\n"
        "  g{0}:\n    type: set_attributes\n    geometry: $kept{0}\n    values:\n      f@sum: {2} + 1\n"
        "      velocity: normalize(position) * 0.5\n",
        i, i - 1, i == 1 ? "0.0" : "f@sum");
  }
  return text + fmt::format("  total: {{type: statistic, geometry: $g{}, value: f@sum}}\n", nodes / 4) +
         "outputs: {sum: $total.max}\n";
}

class Compile final : public Workload {
 public:
  explicit Compile(const Setup& setup) : text_(chain_of(setup.size)) {}

  double run_graph() override {
    program_.reset();
    return timed([&] { program_ = compile_text(text_, "benchmark.yaml", registry()); });
  }

  double run_baseline() override {
    YAML::Node document;
    const double seconds = timed([&] { document.reset(YAML::Load(text_)); });
    parsed_nodes_ = document["nodes"].size();
    return seconds;
  }

  void check() override {
    Instance instance(program_);
    instance.evaluate(1);
    const auto links = static_cast<size_t>(instance.output("sum").as<float>());
    require(4 * links + 2 == parsed_nodes_, fmt::format("{} links ran, of {} nodes", links, parsed_nodes_));
  }

 private:
  std::string text_;
  std::shared_ptr<const Program> program_;
  size_t parsed_nodes_ = 0;
};

const Registration registration = Registration::of<Compile>(
    {.name = "compile", .baseline = "yaml-cpp's parse", .target = 2, .size = 10'000, .rounds = 5});

}  // namespace
}  // namespace scree::bench
