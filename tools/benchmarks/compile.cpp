// Loads and compiles a long graph, against yaml-cpp's parse of the same text.
#include <yaml-cpp/yaml.h>

#include "tools/benchmarks/chain.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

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
