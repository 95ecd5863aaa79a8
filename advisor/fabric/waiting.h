// Time spent waiting in communication, apart from compute.
#pragma once

#include "advisor/fabric/fabric.h"
#include "common/profile/trace.h"

namespace sadvise::fabric {

// Of the time in which some kernel ran.
struct KernelTimeSplit {
  double compute_seconds = 0;
  // In which only communication ran. The low end is exact if compute kernels never overlap each
  // other, and `compute_seconds` is the rest; the high end holds if communication overlaps nothing.
  LowHigh waiting_seconds;
};

// An NCCL kernel holds its GPU while it waits for peers, and looks like work.
KernelTimeSplit SplitKernelTime(const Trace& trace);

}  // namespace sadvise::fabric
