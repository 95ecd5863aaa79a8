// Gathers a process's records and calls, window by window, into its summary.
#pragma once

#include <memory>
#include <mutex>

#include "common/reduce/phases.h"
#include "profiler/inject/core/budget.h"
#include "profiler/inject/core/call_counter.h"
#include "profiler/inject/core/event_source.h"
#include "profiler/inject/core/source_data.h"

namespace sadvise::inject::core {

// Thread-safe, and never calls the event source. The job's threads wait only for a short queue of
// calls.
class Collector {
 public:
  Collector(CallDetails& details, Budget& budget) : details_(details), budget_(budget) {}

  // For every call that submits work, traced or not.
  void Count(std::size_t bin) { counter_.Add(bin); }
  void CountCopy(Direction direction, std::uint64_t bytes) { counter_.AddCopy(direction, bytes); }
  // Some calls go uncounted, so from now on the estimates go by time.
  void MarkCountsIncomplete() { counts_complete_ = false; }

  // `id` is the source's number for the call. The records of its kernels carry the same number.
  void RememberBin(std::uint32_t id, std::size_t bin);
  void AddCall(const reduce::CallEvent& call);
  void AddRecords(const RecordBatch& records, std::uint64_t dropped);
  void ReduceCalls();

  // How many records of managed memory came between windows, since this was last asked.
  std::uint64_t TakePagingBetweenWindows() { return paging_between_windows_.exchange(0); }

  void OpenWindow(std::uint64_t now_ns);
  // Calls from now on belong to the gap, though the window still takes records until it closes.
  void StopCountingForWindow();
  void CloseWindow(std::uint64_t now_ns);

  // Between windows, about ten times a second.
  void AddReading(const GpuReading& reading, std::uint64_t now_ns);
  // Ends the step, the time since the last reading or window, with no new reading.
  void EndStep(std::uint64_t now_ns);
  // Whether the process is in a phase that has lasted `least_ns` without a window.
  bool PhaseNeedsWindow(std::uint64_t least_ns) const;

  std::optional<std::uint32_t> device() const;  // the last that worked

  // Sets the traces, the windows, the phases and the overhead.
  void Summarise(std::uint64_t now_ns, ProcessSummary& summary);

 private:
  struct Window {
    std::uint64_t start_ns = 0;
    reduce::Reducer reducer;
    reduce::PerBin calls{};
    reduce::PerBin kernel_ns{};
    reduce::CopiesBySize copied{};
    bool counts = true;
  };

  void ReduceCallsLocked();
  void CountForWindowLocked();
  void EndStepLocked(std::uint64_t now_ns);
  reduce::TracedWindow SnapshotLocked(std::uint64_t now_ns);

  CallDetails& details_;
  Budget& budget_;
  CallCounter counter_;
  std::atomic<bool> counts_complete_ = true;
  std::atomic<std::uint64_t> paging_between_windows_ = 0;
  // By the low bits of an id. A record comes long before that many calls have followed its own.
  std::array<std::atomic<std::uint16_t>, std::size_t{1} << 18> bin_of_call_{};

  std::mutex calls_mutex_;
  std::vector<reduce::CallEvent> calls_;
  std::uint64_t dropped_calls_ = 0;

  mutable std::mutex mutex_;
  std::vector<reduce::CallEvent> calls_being_reduced_;
  std::unique_ptr<Window> open_;
  RecordFacts facts_;
  std::uint64_t windows_ = 0;
  std::vector<TracedSpan> last_windows_;
  Trace observed_;     // closed windows
  Timeline timeline_;  // of the last window in which the device worked
  reduce::Phases phases_;
  GpuReading reading_;             // the latest
  std::uint64_t last_end_ns_ = 0;  // of a window or a step
};

}  // namespace sadvise::inject::core
