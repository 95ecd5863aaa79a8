// The bytes and the arithmetic in a run's kernels, which a trace does not record.
#pragma once

#include "common/profile/machine.h"
#include "common/profile/run.h"

namespace sadvise::model {

// Summed over the run's processes. Kernels that wait for other ranks are left out.
struct KernelWork {
  double full_seconds = 0;      // that the kernels would take if each filled the device
  double bytes = 0;             // to and from device memory
  double tuned_fp32_flops = 0;  // in libraries such as cuBLAS, and in narrower types too
  double tuned_fp64_flops = 0;
  double operations = 0;  // of all other kernels, on real numbers; one in FP64 counts twice
  double integer_operations = 0;
  double unit_seconds = 0;  // for which the busiest of the device's units would run at its peak
  double threads = 0;       // 0 if unrecorded
  double kernels = 0;
  bool counted = false;  // false: the shares of the device's units are assumed
};

// Each amount is `full_seconds` x the share for which its unit was busy x that unit's peak. The
// shares are the device's counters, so they are wrong if other jobs used the device too.
KernelWork MeasureWork(const Run& run, const GpuProfile& gpu);

// Kernel time, less an empty kernel's, scaled by the share of the device that each grid can fill.
double FullSeconds(const Trace& trace, std::uint32_t multiprocessors);

// The mean over the devices that did any work.
std::optional<GpuCounters> MeanCounters(const NodeUsage& usage);

}  // namespace sadvise::model
