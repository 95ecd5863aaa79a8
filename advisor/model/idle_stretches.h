// The long stretches of a run in which none of its GPUs did any work.
#pragma once

#include "common/profile/run.h"

namespace sadvise::model {

// Seconds. Each stretch takes a tenth of the run or more: shorter ones are pauses of a loop.
struct IdleStretches {
  double before = 0;  // the GPUs' first work
  double between = 0;
  double after = 0;
  bool never_used = false;    // then `before` is the whole run
  bool read_by_nvml = false;  // else it is the time in which no process used CUDA

  double Total() const { return before + between + after; }
};

// All 0 where neither NVML nor a trace saw the GPUs. NVML reads 0 under a very light load, so
// if it never saw the work that the trace shows, it is not believed.
IdleStretches IdleStretchesOf(const Run& run);

}  // namespace sadvise::model
