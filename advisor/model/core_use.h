// Whether a GPU waited for want of cores.
#pragma once

#include "advisor/model/host_causes.h"

namespace sadvise::model {

// Of one node.
struct CoreUse {
  double held = 0;
  double wanted = 0;        // the threads that ran or queued meanwhile, on average
  double full_seconds = 0;  // for which the GPU waited while the cores were full
  // OpenMP ran meanwhile, or a BLAS that takes its number of threads in the same way.
  bool has_thread_pool = false;
};

// Whether the job's own work kept `cores` busy under this cause. Starting up, compiling, files
// and other ranks do not count.
bool FillsCores(const HostCause& cause, double cores);

// Nothing if the GPU never waited so. `host_seconds` is as for HostCausesOf.
std::optional<CoreUse> CoreUseOf(const Run& run, double host_seconds);

}  // namespace sadvise::model
