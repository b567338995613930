// Holds a world to the current run's limits of memory and time.
#pragma once

#include <atomic>
#include <exception>

#include "core/base/execution.hpp"
#include "core/physics/rigid/bodies.hpp"

namespace scree::physics {

class Allowance final : public Limits {
 public:
  /// The bodies' own records and shapes count too.
  explicit Allowance(const Bodies& bodies) : bodies_(bodies) {}

  /// Before each use of the engine, since a world may outlive the run that made it.
  void follow_current_run() { execution_ = &Execution::current(); }

  void hold(size_t bytes) override;
  bool must_stop() noexcept override;
  void check() override;

 private:
  const Bodies& bodies_;
  Execution* execution_ = &Execution::current();
  /// Engines allocate for themselves. These blocks of the run's pool are never written, so they take their
  /// share of its limit and no pages.
  std::vector<std::pair<Buffer, size_t>> reserves_;
  size_t reserved_ = 0;
  std::atomic<bool> stopped_ = false;
  std::exception_ptr reason_;
};

}  // namespace scree::physics
