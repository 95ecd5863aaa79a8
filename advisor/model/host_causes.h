// The time for which the GPU waited for the host, by what the host did and on which line.
#pragma once

#include <functional>

#include "advisor/model/host_activity.h"
#include "advisor/model/host_time.h"
#include "common/profile/run.h"

namespace sadvise::model {

struct HostCause {
  HostActivity activity = HostActivity::kOwnWork;
  std::string place;  // empty if unknown
  StackTime time;
  double seconds = 0;  // for which the GPU waited
  // These are of its longest stack.
  std::string called;  // the library function that shows the activity
  ThreadState state = ThreadState::kRunning;
  bool in_python = false;
  bool with_workers = false;  // a loader that waits for other processes

  // Whether it was seen over a third of the run or more, and so is part of a loop.
  bool recurs = false;
};

// For each of the profile's stacks, the time for which the GPU waited under it.
//
// An imported trace tells that exactly. Samples tell how long the host did each thing, but not how
// much of that queued kernels hid. So the time in which NVML saw no work counts in full, and the
// rest shares what is left of `host_seconds`, the time for which the trace shows the host alone.
std::vector<double> WaitsUnderStacks(const Run& run, double host_seconds);

// Those waits, grouped, longest first. Workers' stacks are left out.
std::vector<HostCause> HostCausesOf(const Run& run, double host_seconds);

// A trace takes short pauses between launches for dispatch. Where stacks show that they were
// something else, such as a loader, this moves them to `between`.
void CorrectDispatch(const Run& run, HostTime& host);

// The line on which the processes that `pick` accepts spent most time on something other than the
// GPU and other ranks. A loader's own callbacks count as lines. Empty if there is none.
std::string BusiestLine(const HostProfile& profile,
                        const std::function<bool(const StackGroup&)>& pick);

}  // namespace sadvise::model
