// Estimates what a process did in the untraced time of one phase.
//
// The calls were counted, and a window tells how much work each such call causes. NVML overrules
// the result if the GPU was clearly more or less busy than that. If no window saw such calls, the
// estimate rests on the counts and NVML alone.
#pragma once

#include "common/profile/trace.h"
#include "common/reduce/activity.h"

namespace sadvise::reduce {

// A window, or a sum of them.
struct TracedWindow {
  Trace trace;
  PerBin calls{};
  PerBin kernel_ns{};  // of the kernels that those calls started
  CopiesBySize copied{};

  void Add(const TracedWindow& other);
};

// The host time that tracing adds to `window`. A model.
double TracingCostNs(const Trace& window);
// The part of it that is spent inside CUDA calls.
double CostInCallsNs(const Trace& window);

// `others` gives the times of rare kernels that `window` missed.
Trace FillFromWindow(const Activity& untraced, const TracedWindow& window,
                     const TracedWindow& others);
// Without NVML, the device is taken to work whenever the process is active.
Trace FillWithoutWindow(const Activity& untraced);

}  // namespace sadvise::reduce
