// Gathers a process's records and calls, window by window, into its summary.
#pragma once

#include <memory>
#include <mutex>
#include <span>

#include "profiler/inject/copy_watch.h"
#include "profiler/inject/records.h"
#include "profiler/inject/site_sampler.h"
#include "profiler/reduce/gap_filler.h"
#include "profiler/reduce/rests.h"

namespace sadvise {

// Thread-safe, and never calls CUPTI. The job's threads wait only for a short queue of calls.
class Collector {
 public:
  Collector(CopyWatch& copies, SiteSampler& sites, Budget& budget)
      : copies_(copies), sites_(sites), budget_(budget) {}

  void AddCall(const CallEvent& call);
  void AddRecords(std::span<const CUpti_Activity* const> records, std::uint64_t dropped);
  void ReduceCalls();

  void OpenWindow(std::uint64_t now_ns);
  void CloseWindow(std::uint64_t now_ns);
  // Between windows: how busy NVML found the device over the last `ns`.
  void AddUtilization(unsigned percent, std::uint64_t ns);
  void MarkNewPhase(std::uint64_t start_ns);

  // Of all closed windows and the open one.
  struct Seen {
    bool several_contexts = false;
    bool collectives = false;
    bool overlapping_streams = false;     // of closed windows only
    std::optional<std::uint32_t> device;  // of closed windows only
  };
  Seen seen() const;

  // Sets the traces, the windows and the overhead.
  void Summarise(std::uint64_t now_ns, ProcessSummary& summary);

 private:
  struct Window {
    std::uint64_t start_ns = 0;
    Reducer reducer;
    RestsInWindow rests;
    RecordFacts facts;
  };

  void ReduceCallsLocked();
  Trace SnapshotLocked(std::uint64_t now_ns);
  // Without the time that we took from the open window, which a gap does not lose.
  Sample AsSample(Trace window, std::uint64_t now_ns) const;
  FilledGap FillGapLocked(std::uint64_t now_ns, const Sample* after) const;

  CopyWatch& copies_;
  SiteSampler& sites_;
  Budget& budget_;

  std::mutex calls_mutex_;
  std::vector<CallEvent> calls_;
  std::uint64_t dropped_calls_ = 0;

  mutable std::mutex mutex_;
  std::vector<CallEvent> calls_in_hand_;
  std::unique_ptr<Window> open_;
  std::uint64_t windows_ = 0;
  std::vector<TracedSpan> last_windows_;
  Seen seen_;
  Trace observed_;     // closed windows
  Trace filled_;       // the gaps between them
  Sample last_;        // the last closed window
  Timeline timeline_;  // of the last window in which the device worked
  std::int64_t last_launch_ = -1;
  std::uint64_t last_end_ns_ = 0;
  Gap gap_;           // since the last closed window
  RestsInGap rests_;  // likewise
};

}  // namespace sadvise
