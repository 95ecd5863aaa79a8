#include "advisor/model/cpu_estimate.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "profiler/format/units.h"

namespace sadvise {
namespace {

constexpr double kEmptyKernelSeconds = 0.9e-6;  // as CUPTI records one on an H200
// Assumed: how far real CPU code may lie from the calibration loops, either way.
constexpr double kSpread = 4;
// Assumed: host time holds the start of the CUDA driver, which goes away, and varies by processor.
constexpr double kHostLow = 0.5;
constexpr double kHostHigh = 1.2;

// The time that the kernels would take if each filled the device.
double WorkSeconds(const Trace& trace, std::uint32_t multiprocessors) {
  double work = 0;
  std::uint64_t listed_ns = 0;
  for (const GridGroup& grid : trace.grids) {
    if (grid.tally.count == 0) continue;
    const auto count = static_cast<double>(grid.tally.count);
    const double filled = std::min(1.0, static_cast<double>(grid.blocks) / count / multiprocessors);
    work += std::max(0.0, Seconds(grid.tally.ns) - count * kEmptyKernelSeconds) * filled;
    listed_ns += grid.tally.ns;
  }
  // Kernel time that only NVML saw has no grid.
  return work +
         Seconds(trace.kernels.ns - std::min(listed_ns, trace.kernels.ns) + trace.memsets.ns);
}

}  // namespace

Estimate EstimateCpu(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                     const CpuProfile& cpu, std::uint32_t cores) {
  const Rates rates = RatesOn(cpu, cores);
  const auto [least, most] = std::minmax({gpu.rates.memory_gb_per_s / rates.memory_gb_per_s,
                                          gpu.rates.fp32_gflops / rates.fp32_gflops});
  const std::uint32_t multiprocessors = run.device && run.device->multiprocessors > 0
                                            ? run.device->multiprocessors
                                            : gpu.multiprocessors;
  // `cores` is for each node, and the nodes share the work.
  const double work = WorkSeconds(run.work, multiprocessors) / std::max(run.resources.nodes, 1U);
  // The host may have been at work behind the kernels too.
  const double hidden = std::min(split.kernel, work);
  return {.seconds = split.host + work * std::sqrt(least * most),
          .low = split.host * kHostLow + work * least / kSpread,
          .high = split.host * kHostHigh + hidden + work * most * kSpread};
}

}  // namespace sadvise
