// Estimates what a process did in the untraced time of one phase.
//
// The calls were counted, so a window has only to say what each of them brings. NVML overrules it
// where the device was clearly more or less busy than that makes. Where no window saw such calls,
// the counts and NVML are all there is.
#pragma once

#include "common/profile/trace.h"
#include "common/reduce/activity.h"

namespace sadvise::reduce {

// A window, or a sum of them.
struct Sample {
  Trace trace;
  Binned calls{};
  Binned kernel_ns{};  // of the kernels that those calls started
  Copied copied{};

  void Add(const Sample& other);
};

// The host time that tracing adds to `window`. A model.
double TracingCostNs(const Trace& window);
// The part of it that is spent inside CUDA calls.
double CostInCallsNs(const Trace& window);

// `others` gives the times of rare kernels that `window` missed.
Trace FillFromWindow(const Activity& untraced, const Sample& window, const Sample& others);
// Without NVML, the device is taken to work whenever the process is active.
Trace FillWithoutWindow(const Activity& untraced);

}  // namespace sadvise::reduce
