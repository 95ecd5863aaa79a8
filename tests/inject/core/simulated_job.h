// A job that makes calls in simulated time, under the real window logic and a fake event source.
#pragma once

#include <chrono>

#include "profiler/inject/core/window_controller.h"
#include "tests/inject/core/fake_source.h"

namespace sadvise::inject::core {

// While one exists, this program's clocks move only in Run.
class SimulatedJob final : CallDetails {
 public:
  // Tracing this many calls in each millisecond costs 1.5 % of the time, and the budget is 0.2 %.
  static constexpr int kBusy = 5;

  explicit SimulatedJob(TraceMode mode = TraceMode::kSampled);
  ~SimulatedJob();

  void Start();
  // In each millisecond, launches kernels and then waits for them. Another `kernel` is a new phase.
  void Run(std::chrono::milliseconds time, int launches = kBusy, std::uint64_t kernel = 1);
  // Both fail the test if that takes more than a minute.
  void RunUntilWindowCloses();
  void RunUntilWindowOpens();

  FakeSource source;
  Budget budget;
  Collector collector{*this, budget};
  WindowController windows{source, collector, budget};
  std::uint64_t traced_launches = 0;

 private:
  void AddTo(Trace& /*window*/) const override {}
  void Restart() override {}
  void RunUntilEnabledIs(bool enabled);

  std::chrono::milliseconds until_tick_{0};
};

}  // namespace sadvise::inject::core
