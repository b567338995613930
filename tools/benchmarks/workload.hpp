// A workload is one job done twice: by an ordinary graph, and by a baseline. To add one, write a file
// here with a Workload and a Registration, as field.cpp does.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "runtime/exec/instance.hpp"

namespace scree::bench {

struct Setup {
  size_t size;
  int threads;
};

/// Both sides make the same number of passes, in turns. Each pass gives its seconds, usually by `timed`.
class Workload {
 public:
  virtual ~Workload() = default;

  virtual double run_graph() = 0;
  /// TBB's loops and parallel_for get Setup::threads threads here.
  virtual double run_baseline() = 0;
  /// After the last pass. Raises Error, as `require` does, if the two sides' answers differ.
  virtual void check() = 0;

  /// Compiles a graph and keeps its instance, which has Setup::threads threads.
  Instance& load(const Setup& setup, const std::string& graph, const std::string& path = "benchmark.yaml");
  /// The most pooled memory that the graph has held.
  virtual size_t peak_bytes();

 protected:
  /// Evaluates the frame after the last one, and gives the seconds that took.
  double next_frame();

  std::unique_ptr<Instance> instance_;
};

struct Description {
  const char* name;
  const char* baseline;
  /// The graph's time may be at most this many times the baseline's: 0.25 asks for four times as fast.
  double target;
  /// How many points, bodies, passes or nodes there are at full size.
  size_t size;
  /// After one untimed round, the two sides take turns this many times, with this many passes in each.
  int rounds = 7, passes = 1;
  /// The bytes per element that a pass must read and write, where memory may be the limit.
  double traffic = 0;
};

struct Registration {
  template <class W>
  static Registration of(const Description& description) {
    return all().emplace_back(description, [](const Setup& setup) { return std::make_unique<W>(setup); });
  }
  static std::vector<Registration>& all();

  Description description;
  std::function<std::unique_ptr<Workload>(const Setup&)> make;
};

const std::shared_ptr<const Registry>& registry();
double timed(FunctionRef<void()> work);
void require(bool agrees, const std::string& difference);
/// What a program prints when the system's Python runs it.
std::string run_python(const std::string& program);

}  // namespace scree::bench
