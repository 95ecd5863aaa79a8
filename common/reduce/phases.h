// Sorts the time between a process's windows into phases, and estimates each by itself.
//
// A phase is all the stretches, adjacent or not, in which the process made the same calls at a
// similar pace and kept the device about as busy. It is explained by the windows that saw those
// calls, and by no others. Memory is bounded, however long the run. Not thread-safe.
#pragma once

#include <deque>
#include <vector>

#include "common/profile/summary.h"
#include "common/reduce/gap_filler.h"

namespace sadvise::reduce {

class Phases {
 public:
  // Both in the order of time. A step is about a tenth of a second between windows.
  void AddStep(const Activity& step);
  void AddWindow(const TracedWindow& window);

  // Whether the process is now in a phase that has lasted `least_ns` without a window.
  bool NeedsWindow(std::uint64_t least_ns) const;

  struct Estimate {
    Trace trace;                       // of all the steps
    std::uint64_t unexplained_ns = 0;  // of work unlike any that a window saw
    std::vector<Phase> phases;
  };
  Estimate Fill() &&;

 private:
  struct KnownPhase {
    Activity untraced;
    std::optional<TracedWindow> windows;  // their sum
    int misses = 0;                       // windows that opened in it, and saw other calls
  };

  std::optional<std::size_t> PhaseOf(const Activity& stretch) const;
  void EndStretch();
  const TracedWindow* BestWindowFor(const Activity& untraced) const;

  std::vector<KnownPhase> phases_;
  Activity stretch_;                    // the latest steps, which are alike and in no phase yet
  std::optional<std::size_t> current_;  // the phase of the stretch before, if no window came since
  bool idle_ = false;
  std::deque<TracedWindow> windows_;  // the latest
  bool last_window_unassigned_ = false;
  TracedWindow all_windows_;  // without their traces
};

}  // namespace sadvise::reduce
