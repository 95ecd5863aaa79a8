#include "advisor/model/cpu_estimate.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/model/host_time.h"
#include "advisor/model/kernel_work.h"
#include "advisor/model/slow_ranks.h"

namespace sadvise::model {
namespace {

// These are fitted to the suite, less its held-out third (docs/verdicts.md).
constexpr double kVectorShare = 0.17;  // of the peak rate of operations, in a flat loop
constexpr double kLibraryShare = 0.4;  // in those of NumPy and the like, written by hand
constexpr double kScalarShare = 0.055;
// A thread with more operations than these has a loop of its own, and compilers seldom vectorise
// the loop around that.
constexpr double kFlatOperations = 300;
constexpr double kLoopOperations = 10'000;
// Long kernels that keep no unit of the device this busy branch or stride, which no CPU vectorises.
constexpr double kRegularShare = 0.2;
constexpr double kIrregularShare = 0.05;
constexpr double kLongFullSeconds = 20e-6;
constexpr double kIndexingShare =
    0.5;  // of a flat kernel's integer work, which a loop does not need
// Only gathers move so much for each operation. A CPU fetches 64 bytes where a GPU fetches 32.
constexpr double kGatherBytesPerOperation = 4;
constexpr double kCacheBytesPerCore = 2 << 20;
constexpr double kCacheSpeedup = 3;
constexpr double kLeastTraffic = 0.2;  // of the device's bandwidth; its cache hides the rest
constexpr double kForkSecondsPerDoubling = 1.5e-6;  // of the threads, for each parallel loop
// The least with which nine in ten intervals hold on the held-out programs too.
constexpr double kCountedSpread = 4;
constexpr double kAssumedSpread = 6;
constexpr double kHostSpread = 1.5;

constexpr double kProcessSeconds = 0.005;  // to start one
constexpr double kGoodEnough = 1.1;

struct Job {
  KernelWork work;  // of one node
  Framework framework;
  double least_bytes;
  double data_bytes;  // allocated on the device; 0 if unrecorded
};

// As a share of the dispatch to a GPU. NumPy's is a microsecond where CuPy's is ten.
double DispatchOnCpus(Framework framework) {
  if (framework == Framework::kCupy) return 0.2;
  return IsInterpreted(framework) ? 0.6 : 0;
}

// Where `value` lies from `from` (0) to `to` (1), on a logarithmic scale.
double Ramp(double value, double from, double to) {
  return std::clamp(std::log(std::max(value, 1e-30) / from) / std::log(to / from), 0.0, 1.0);
}

// 0 for flat loops; 1 for threads with loops of their own, or irregular ones.
double Loopiness(const Job& job) {
  const KernelWork& work = job.work;
  const double operations = work.operations + work.integer_operations;
  if (IsInterpreted(job.framework) || operations <= 0) return 0;
  if (work.threads <= 0) return 0.5;
  const bool long_ones = work.full_seconds > kLongFullSeconds * work.kernels;
  return std::max(
      Ramp(operations / work.threads, kFlatOperations, kLoopOperations),
      long_ones ? Ramp(work.unit_seconds / work.full_seconds, kRegularShare, kIrregularShare) : 0);
}

double LoopSeconds(const Job& job, const CpuProfile& cpu, std::uint32_t cores, double loopiness) {
  const KernelWork& work = job.work;
  const Rates rates = RatesOn(cpu, cores);
  const double operations =
      work.operations + work.integer_operations * std::lerp(1 - kIndexingShare, 1.0, loopiness);
  const double share = IsInterpreted(job.framework)
                           ? kLibraryShare
                           : kVectorShare * std::pow(kScalarShare / kVectorShare, loopiness);
  const bool gathers =
      work.bytes > kGatherBytesPerOperation * (work.operations + work.integer_operations +
                                               work.tuned_fp32_flops + work.tuned_fp64_flops);
  const bool cached = job.data_bytes > 0 && job.data_bytes < kCacheBytesPerCore * cores;
  const double bytes = std::max(work.bytes * (gathers ? 2 : 1), job.least_bytes);
  return 1e-9 * std::hypot(bytes / rates.memory_gb_per_s / (cached ? kCacheSpeedup : 1),
                           operations / (share * rates.fp32_gflops / 2));
}

double KernelSeconds(const Job& job, const CpuProfile& cpu, std::uint32_t cores, double loopiness) {
  const auto seconds_on = [&](std::uint32_t count, std::uint32_t for_loops) {
    const BlasRates blas = BlasOn(cpu, count);
    return 1e-9 * (job.work.tuned_fp32_flops / blas.fp32_gflops +
                   job.work.tuned_fp64_flops / blas.fp64_gflops) +
           LoopSeconds(job, cpu, for_loops, loopiness) +
           job.work.kernels * kForkSecondsPerDoubling * std::log2(for_loops);
  };
  // Only NumPy's linear algebra has threads. Loops that are too small for threads get none.
  return std::min(seconds_on(cores, job.framework == Framework::kCupy ? 1 : cores),
                  seconds_on(1, 1));
}

}  // namespace

Estimate EstimateCpu(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                     const CpuProfile& cpu, std::uint32_t least_cores, std::uint32_t most_cores) {
  const std::uint32_t nodes = std::max(run.resources.nodes, 1U);
  Job job{.work = MeasureWork(run, gpu), .framework = FrameworkOf(run.work)};
  KernelWork& work = job.work;
  for (double* amount : {&work.full_seconds, &work.bytes, &work.tuned_fp32_flops,
                         &work.tuned_fp64_flops, &work.operations, &work.integer_operations,
                         &work.unit_seconds, &work.threads, &work.kernels}) {
    *amount /= nodes;
  }
  job.least_bytes = kLeastTraffic * 1e9 * gpu.rates.memory_gb_per_s * work.full_seconds;
  const std::uint64_t allocated = CallTotal(run.work, CallKind::kAllocation).bytes;
  job.data_bytes =
      static_cast<double>(allocated - std::min(allocated, run.work.reallocations.bytes)) / nodes;

  const HostTime host = SplitHost(run.critical, split, gpu);
  // The busiest rank waited in a kernel for what a slow one did on the host.
  const double of_slow_rank = SlowRanksOf(run).value_or(SlowRanks{}).host_seconds;
  const double own =
      std::max(kProcessSeconds, host.once + host.between + std::min(of_slow_rank, split.kernel) +
                                    DispatchOnCpus(job.framework) * host.dispatch);
  const double loopiness = Loopiness(job);
  const auto seconds_on = [&](std::uint32_t cores) {
    return own + KernelSeconds(job, cpu, cores, loopiness);
  };
  std::uint32_t cores = std::clamp(least_cores, 1U, most_cores);
  while (seconds_on(cores) > kGoodEnough * seconds_on(most_cores))
    cores = std::min(2 * cores, most_cores);

  const double spread = work.counted ? kCountedSpread : kAssumedSpread;
  // The host may have been at work behind the kernels too.
  const double hidden =
      std::min(split.kernel, 1e-9 * static_cast<double>(PauseTotal(run.critical, Recurs).ns));
  const double doubt = (host.driver + split.overhead) / 2;
  return {.seconds = seconds_on(cores),
          .low = std::max(own - doubt, kProcessSeconds) / kHostSpread +
                 KernelSeconds(job, cpu, cores, loopiness / 2) / spread,
          .high = (own + doubt) * kHostSpread + hidden +
                  KernelSeconds(job, cpu, cores, loopiness) * spread,
          .cores = cores * nodes};
}

}  // namespace sadvise::model
