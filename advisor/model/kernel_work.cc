#include "advisor/model/kernel_work.h"

#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/framework.h"
#include "advisor/model/wall_split.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// The tensor cores' peaks over the plain units', from the H100's data sheet: TF32 and FP64.
constexpr double kTensorOverFp32 = 7.5;
constexpr double kTensorOverFp64 = 2;

// For a device without counters: about the medians of the suite.
constexpr GpuCounters kUsualOwnKernel{
    .multiprocessors = 1, .memory = 0.35, .fp32 = 0.15, .integer = 0.3};
constexpr GpuCounters kUsualTunedKernel{
    .multiprocessors = 1, .memory = 0.2, .fp32 = 0.4, .tensor = 0.1};

constexpr std::array kCounters{&GpuCounters::multiprocessors,
                               &GpuCounters::memory,
                               &GpuCounters::fp64,
                               &GpuCounters::fp32,
                               &GpuCounters::tensor,
                               &GpuCounters::tensor_fp64,
                               &GpuCounters::integer};

void AddTo(GpuCounters& sum, const GpuCounters& part, double weight) {
  for (const auto unit : kCounters) sum.*unit += part.*unit * weight;
}

}  // namespace

double FullSeconds(const Trace& trace, std::uint32_t multiprocessors) {
  double seconds = 0;
  std::uint64_t listed_ns = trace.collectives.ns;
  for (const GridGroup& grid : trace.grids) {
    const double floor = static_cast<double>(grid.tally.count) * kEmptyKernelSeconds;
    seconds += std::max(0.0, Seconds(grid.tally.ns) - floor) * Fill(grid, multiprocessors);
    listed_ns += grid.tally.ns;
  }
  // Kernel time that only NVML saw has no grid.
  return seconds + Seconds(trace.kernels.ns - std::min(listed_ns, trace.kernels.ns));
}

std::optional<GpuCounters> MeanCounters(const NodeUsage& usage) {
  const auto works = [](const GpuReading& gpu) {
    return gpu.counters && gpu.counters->multiprocessors > 0;
  };
  const auto count = static_cast<double>(std::ranges::count_if(usage.gpus, works));
  if (count == 0) return std::nullopt;
  GpuCounters mean;
  for (const GpuReading& gpu : usage.gpus) {
    if (works(gpu)) AddTo(mean, *gpu.counters, 1 / count);
  }
  return mean;
}

KernelWork MeasureWork(const Run& run, const GpuProfile& gpu) {
  const Trace& trace = run.work;
  const std::optional<GpuCounters> counters = MeanCounters(run.usage);
  const double tuned = LibraryShare(trace);
  const double busy_seconds =
      FullSeconds(trace, MultiprocessorsOf(run, gpu)) + UnseenSeconds(trace);
  KernelWork work{.full_seconds = std::max(0.0, busy_seconds - Seconds(trace.unified.fault_ns)),
                  .kernels = static_cast<double>(trace.kernels.count - trace.collectives.count),
                  .counted = counters.has_value()};
  for (const GridGroup& grid : trace.grids) work.threads += static_cast<double>(grid.threads);

  GpuCounters seconds;  // for which each unit would run at its peak
  if (counters) {
    AddTo(seconds, *counters, busy_seconds / counters->multiprocessors);
  } else {
    AddTo(seconds, kUsualOwnKernel, work.full_seconds * (1 - tuned));
    AddTo(seconds, kUsualTunedKernel, work.full_seconds * tuned);
  }
  const double fp32 = 1e9 * gpu.rates.fp32_gflops;
  const double fp64 = 1e9 * gpu.rates.fp64_gflops;
  work.bytes = 1e9 * gpu.rates.memory_gb_per_s * seconds.memory;
  if (!counters) work.bytes += static_cast<double>(trace.memsets.bytes);
  // The counter also stirs in kernels that use no tensor core.
  const double narrow = tuned > 0 ? std::max(0.0, seconds.tensor - seconds.tensor_fp64) : 0;
  work.tuned_fp32_flops = fp32 * (tuned * seconds.fp32 + kTensorOverFp32 * narrow);
  work.tuned_fp64_flops = fp64 * (tuned * seconds.fp64 + kTensorOverFp64 * seconds.tensor_fp64);
  // A peak counts two flops for each operation, and there are half as many integer units.
  work.operations = (1 - tuned) * (fp32 * seconds.fp32 / 2 + fp64 * seconds.fp64);
  work.integer_operations = (1 - tuned) * fp32 * seconds.integer / 4;
  work.unit_seconds =
      std::max({seconds.memory, seconds.fp32, seconds.fp64, seconds.tensor, seconds.integer});
  return work;
}

}  // namespace sadvise::model
