// Gathers a process's records and calls, window by window, into its summary.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "common/reduce/phases.h"
#include "profiler/inject/call_counter.h"
#include "profiler/inject/copy_watch.h"
#include "profiler/inject/records.h"
#include "profiler/inject/site_sampler.h"

namespace sadvise::inject {

// Thread-safe, and never calls CUPTI. The job's threads wait only for a short queue of calls.
class Collector {
 public:
  Collector(CopyWatch& copies, SiteSampler& sites, Budget& budget)
      : copies_(copies), sites_(sites), budget_(budget) {}

  // Of every call that gives work, traced or not.
  void Count(std::size_t bin) { counter_.Add(bin); }
  void CountCopy(Direction direction, std::uint64_t bytes) { counter_.AddCopy(direction, bytes); }
  // Some calls go uncounted, so time must stand for them from now on.
  void DistrustCounts() { counts_trusted_ = false; }

  // `id` is CUPTI's number for the call, which the records of its kernels bear.
  void NoteBin(std::uint32_t id, std::size_t bin);
  void AddCall(const reduce::CallEvent& call);
  void AddRecords(std::span<const CUpti_Activity* const> records, std::uint64_t dropped);
  void ReduceCalls();

  // Records of managed memory that came between windows, since the last time.
  std::uint64_t TakeUnwantedPaging() { return unwanted_paging_.exchange(0); }

  void OpenWindow(std::uint64_t now_ns);
  // Calls from now on belong to the gap, though the window still takes records until it closes.
  void StopCountingForWindow();
  void CloseWindow(std::uint64_t now_ns);

  struct Reading {
    std::optional<unsigned> busy_percent;
    bool shared = false;   // other processes use the device
    bool in_call = false;  // a thread of the job is inside the driver
  };
  // Between windows, about ten times a second.
  void AddReading(const Reading& reading, std::uint64_t now_ns);
  // With the last reading.
  void EndStep(std::uint64_t now_ns);
  bool PhaseNeedsWindow(std::uint64_t least_ns) const;

  std::optional<std::uint32_t> device() const;  // the last that worked

  // Sets the traces, the windows, the phases and the overhead.
  void Summarise(std::uint64_t now_ns, ProcessSummary& summary);

 private:
  struct Window {
    std::uint64_t start_ns = 0;
    reduce::Reducer reducer;
    reduce::Binned calls{};
    reduce::Binned kernel_ns{};
    reduce::Copied copied{};
    bool counts = true;
  };

  void ReduceCallsLocked();
  void CountForWindowLocked();
  void EndStepLocked(std::uint64_t now_ns);
  reduce::Sample SnapshotLocked(std::uint64_t now_ns);

  CopyWatch& copies_;
  SiteSampler& sites_;
  Budget& budget_;
  CallCounter counter_;
  std::atomic<bool> counts_trusted_ = true;
  std::atomic<std::uint64_t> unwanted_paging_ = 0;
  // By the low bits of an id. A record comes long before that many calls have followed its own.
  std::array<std::atomic<std::uint16_t>, std::size_t{1} << 18> bin_of_call_{};

  std::mutex calls_mutex_;
  std::vector<reduce::CallEvent> calls_;
  std::uint64_t dropped_calls_ = 0;

  mutable std::mutex mutex_;
  std::vector<reduce::CallEvent> calls_in_hand_;
  std::unique_ptr<Window> open_;
  RecordFacts facts_;
  std::uint64_t windows_ = 0;
  std::vector<TracedSpan> last_windows_;
  Trace observed_;     // closed windows
  Timeline timeline_;  // of the last window in which the device worked
  reduce::Phases phases_;
  Reading reading_;                // the latest
  std::uint64_t last_end_ns_ = 0;  // of a window or a step
};

}  // namespace sadvise::inject
