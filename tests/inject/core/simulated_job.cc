#include "tests/inject/core/simulated_job.h"

#include <sys/syscall.h>

#include <ctime>

#include "profiler/inject/core/process_clock.h"

namespace sadvise::inject::core {
namespace {

using namespace std::chrono_literals;

constexpr std::uint64_t kSecondNs = 1'000'000'000;

std::atomic<std::uint64_t> simulated_ns = 0;  // zero while the clocks are real

std::uint64_t StartClock() {
  simulated_ns = 1'800'000'000 * kSecondNs;
  return ProcessNs();
}

}  // namespace

SimulatedJob::SimulatedJob(TraceMode mode) : budget(mode, StartClock(), false) {}

SimulatedJob::~SimulatedJob() {
  EXPECT_FALSE(source.holding);
  simulated_ns = 0;
}

void SimulatedJob::Start() {
  windows.Start([] { return Result<>(); }, []() noexcept {});
}

void SimulatedJob::Run(std::chrono::milliseconds time, int launches, std::uint64_t kernel) {
  for (; time > 0ms; --time) {
    simulated_ns += kSecondNs / 1000;
    for (int launch = 0; launch < launches; ++launch) {
      collector.Count(reduce::bins::Of(1, kernel));
      if (!source.enabled) continue;
      ++traced_launches;
      budget.SpendOnCall();
      windows.OnTracedCall(ProcessNs());
    }
    if (windows.change_is_due()) windows.ChangeIfSafe(/*after_wait=*/true);
    if (--until_tick_ <= 0ms) until_tick_ = windows.Tick();
  }
}

void SimulatedJob::RunUntilEnabledIs(bool enabled) {
  for (auto time = 0ms; time < 1min && source.enabled != enabled; ++time) Run(1ms);
  EXPECT_EQ(source.enabled, enabled);
}

void SimulatedJob::RunUntilWindowCloses() { RunUntilEnabledIs(false); }
void SimulatedJob::RunUntilWindowOpens() { RunUntilEnabledIs(true); }

}  // namespace sadvise::inject::core

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
extern "C" int clock_gettime(clockid_t clock, timespec* time) noexcept {
  using sadvise::inject::core::kSecondNs;
  const std::uint64_t now_ns = sadvise::inject::core::simulated_ns;
  if (now_ns == 0) return static_cast<int>(syscall(SYS_clock_gettime, clock, time));
  time->tv_sec = static_cast<time_t>(now_ns / kSecondNs);
  time->tv_nsec = static_cast<std::int64_t>(now_ns % kSecondNs);
  return 0;
}
