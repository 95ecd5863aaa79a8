// How much of a job's time tracing may take, and when windows open.
#pragma once

#include <atomic>
#include <cstdint>

#include "common/profile/summary.h"

namespace sadvise::inject::core {

// Thread-safe.
class Budget {
 public:
  // With `stress`, windows are as short and as many as they can be: for testing a driver.
  Budget(TraceMode mode, std::uint64_t start_ns, bool stress)
      : mode_(mode), start_ns_(start_ns), stress_(stress) {}

  TraceMode mode() const { return mode_; }
  std::uint64_t start_ns() const { return start_ns_; }
  bool stress() const { return stress_; }

  // For time that we have just taken from one of the job's threads.
  void SpendSince(std::uint64_t start_ns);
  std::uint64_t timed_ns() const { return timed_ns_; }
  // For what tracing costs inside the driver, which is modelled because it cannot be timed.
  void SpendOnCall();
  void SpendOnRecords(std::uint64_t graph_kernels, std::uint64_t migrations);

  void StartWindow(std::uint64_t now_ns);
  // True once the budget is spent, in a window long enough to use.
  bool ShouldClose(std::uint64_t now_ns) const;

  // The next moment at which a window may open. The same on all nodes, so that ranks pause
  // together; irregular, so that it falls in step with no cycle of the job's.
  std::uint64_t NextOpening(std::uint64_t now_ns) const;
  bool AffordsWindow(std::uint64_t now_ns) const;
  // A new phase of the job may overdraw the budget a little.
  bool AffordsWindowOnCredit(std::uint64_t now_ns) const;
  // Whether there is time to hash a buffer, to see if its content has changed.
  bool AffordsHash(std::uint64_t bytes, std::uint64_t now_ns) const;

  // Whether the job lost clearly more than was planned.
  bool Overrun(std::uint64_t now_ns) const;

 private:
  double BalanceNs(std::uint64_t now_ns) const;
  double BalanceForCallsNs(std::uint64_t now_ns) const;

  TraceMode mode_;
  std::uint64_t start_ns_;
  bool stress_;
  std::atomic<std::uint64_t> timed_ns_ = 0;
  std::atomic<std::uint64_t> modelled_ns_ = 0;
  std::atomic<std::uint64_t> calls_ = 0;
  std::atomic<std::uint64_t> window_start_ns_ = 0;
  std::atomic<std::uint64_t> modelled_before_window_ns_ = 0;
};

}  // namespace sadvise::inject::core
