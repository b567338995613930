// Runs the registered workloads under Google Benchmark, and prints their ratios as Markdown tables.
#include <benchmark/benchmark.h>

#include <algorithm>
#include <map>

#include "core/base/parallel.hpp"
#include "tools/benchmarks/workload.hpp"

namespace scree::bench {
namespace {

double median(std::vector<double> values) {
  std::ranges::sort(values);
  return (values[values.size() / 2] + values[(values.size() - 1) / 2]) / 2;
}

/// The sides take turns, so that whatever else the machine is doing slows both.
void measure(benchmark::State& state, const Registration& registration, Setup setup) {
  const auto allowed = allow_threads(setup.threads);
  Execution for_baseline({.threads = setup.threads});
  const std::unique_ptr<Workload> workload = registration.make(setup);
  const int passes = registration.description.passes;
  std::vector<double> graph, baseline, ratios;
  const auto run_round = [&] {
    double ours = 0, theirs = 0;
    for (int pass = 0; pass < passes; ++pass) ours += workload->run_graph();
    for_baseline.run([&] {
      for (int pass = 0; pass < passes; ++pass) theirs += workload->run_baseline();
    });
    return std::pair(ours / passes, theirs / passes);
  };
  run_round();
  while (state.KeepRunning()) {
    const auto [ours, theirs] = run_round();
    state.SetIterationTime(ours);
    graph.push_back(ours);
    baseline.push_back(theirs);
    ratios.push_back(ours / theirs);
  }
  state.counters = {{"graph", median(graph)},
                    {"baseline", median(baseline)},
                    {"ratio", median(ratios)},
                    {"peak", static_cast<double>(workload->peak_bytes())}};
  workload->check();
}

void add_benchmark(const Registration& registration, const std::string& variant, Setup setup) {
  const auto run = [&registration, setup](benchmark::State& state) {
    try {
      measure(state, registration, setup);
    } catch (const std::exception& problem) {
      state.SkipWithError(problem.what());
    }
  };
  // NOLINTNEXTLINE(clang-analyzer-cplusplus.NewDeleteLeaks): the library keeps it.
  benchmark::RegisterBenchmark((registration.description.name + variant).c_str(), run)
      ->Iterations(registration.description.rounds)
      ->UseManualTime();
}

std::string as_ratio(double ratio, bool as_speed) {
  return as_speed ? fmt::format("{:.3g}× as fast", 1 / ratio) : fmt::format("{:.3g}× the time", ratio);
}

class Tables final : public benchmark::BenchmarkReporter {
 public:
  bool ReportContext(const Context& context) override {
    fmt::print("On {} cores at {:.1f} GHz, with two threads:\n\n", context.cpu_info.num_cpus,
               context.cpu_info.cycles_per_second / 1e9);
    fmt::print("| Workload | Scree | Baseline | Ratio | Target | Met |\n|---|---|---|---|---|---|\n");
    return true;
  }

  void ReportRuns(const std::vector<Run>& runs) override {
    for (const Run& run : runs) {
      const std::string& name = run.run_name.function_name;
      if (!run.counters.contains("ratio") || run.error_occurred) {
        failed = true;
        fmt::print(stderr, "{}: {}\n", name, run.error_message);
        continue;
      }
      results_[name] = run.counters;
      for (const Registration& registration : Registration::all()) {
        if (name == registration.description.name) print_ratio(registration.description);
      }
      std::fflush(stdout);
    }
  }

  void print_scaling() const {
    fmt::print(
        "\n| Workload | Two threads against one | The baseline's | Memory traffic | "
        "Time at ten times the size | The baseline's | Memory at ten times the size | Peak memory |\n"
        "|---|---|---|---|---|---|---|---|\n");
    for (const auto& [d, make] : Registration::all()) {
      const std::string name = d.name, serial = name + "/one_thread", tenth = name + "/tenth";
      if (!results_.contains(name) || !results_.contains(serial) || !results_.contains(tenth)) continue;
      const auto quotient = [&](const std::string& a, const std::string& b, const char* counter) {
        return get(b, counter) > 0 ? fmt::format("{:.2f}×", get(a, counter) / get(b, counter)) : "";
      };
      const auto size = static_cast<double>(d.size);
      fmt::print("| {} | {} | {} | {} | {} | {} | {} | {:.1f} MiB, {:.1f} bytes each |\n", name,
                 quotient(serial, name, "graph"), quotient(serial, name, "baseline"),
                 d.traffic > 0 ? fmt::format("{:.1f} GB/s", d.traffic * size / get(name, "graph") / 1e9) : "",
                 quotient(name, tenth, "graph"), quotient(name, tenth, "baseline"),
                 quotient(name, tenth, "peak"), get(name, "peak") / 0x1p20, get(name, "peak") / size);
    }
  }

  bool failed = false;

 private:
  double get(const std::string& name, const char* counter) const { return results_.at(name).at(counter); }

  void print_ratio(const Description& d) const {
    const double ratio = get(d.name, "ratio");
    fmt::print("| {} | {:.2f} ms | {:.2f} ms, {} | {} | {} | {} |\n", d.name, get(d.name, "graph") * 1e3,
               get(d.name, "baseline") * 1e3, d.baseline, as_ratio(ratio, d.target < 1),
               as_ratio(d.target, d.target < 1), ratio <= d.target ? "yes" : "no");
  }

  std::map<std::string, benchmark::UserCounters> results_;
};

int run(std::span<char*> arguments) {
  bool scaling = false;
  std::string filter;
  for (const std::string_view argument : arguments) {
    if (argument == "--scaling") {
      scaling = true;
    } else if (argument.starts_with('-') || !filter.empty()) {
      fmt::print(stderr, "usage: tools/bench [--scaling] [FILTER]\n");
      return 2;
    } else {
      filter = argument;
    }
  }
  for (const Registration& registration : Registration::all()) {
    const size_t size = registration.description.size;
    add_benchmark(registration, "", {size, 2});
    if (!scaling) continue;
    add_benchmark(registration, "/one_thread", {size, 1});
    add_benchmark(registration, "/tenth", {size / 10, 2});
  }
  Tables tables;
  if (benchmark::RunSpecifiedBenchmarks(&tables, filter.empty() ? "." : filter) == 0) return 2;
  if (scaling) tables.print_scaling();
  return tables.failed ? 1 : 0;
}

}  // namespace
}  // namespace scree::bench

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  return scree::bench::run({argv + 1, argv + argc});
}
