#include "advisor/model/gpu_sharing.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/model/kernel_work.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kMostMpsClients = 48;  // on drivers before CUDA 13
constexpr double kMostCopies = 8;       // a GPU's usual share of a node's cores
constexpr double kLeastThroughput = 2;

// A kernel that waits for other ranks counts in full, since it would wait under MPS too.
double FillOfKernels(const Run& run, const GpuProfile& gpu) {
  const double seconds = Seconds(run.work.kernels.ns);
  return seconds > 0 ? std::min(1.0, (FullSeconds(run.work, MultiprocessorsOf(run, gpu)) +
                                      Seconds(run.work.collectives.ns)) /
                                         seconds)
                     : 1;
}

// Starting up is left out, since a longer run has no more of it.
double WorkingSeconds(const Run& run) {
  const BusySeries& series = run.usage.gpus.front().busy;
  const double life = Seconds(run.ranks.front().life_ns);
  const auto steps =
      std::ranges::count_if(series.percent, [](auto percent) { return percent > 0; });
  return steps > 0 ? std::min(life, static_cast<double>(steps) * series.step_seconds) : life;
}

struct Overlap {
  double seconds = 0;          // in which two processes or more had the GPU
  double process_seconds = 0;  // of all those, meanwhile
  int most = 0;
};

Overlap OverlapOf(const Run& run) {
  std::vector<std::pair<std::uint64_t, int>> changes;
  for (const RankUse& rank : run.ranks) {
    if (rank.kernels == 0) continue;
    changes.emplace_back(rank.start_unix_ns, 1);
    changes.emplace_back(rank.start_unix_ns + rank.life_ns, -1);
  }
  std::ranges::sort(changes);
  Overlap overlap;
  int processes = 0;
  for (std::size_t i = 0; i + 1 < changes.size(); ++i) {
    processes += changes[i].second;
    if (processes < 2) continue;
    const double seconds = Seconds(changes[i + 1].first - changes[i].first);
    overlap.seconds += seconds;
    overlap.process_seconds += processes * seconds;
    overlap.most = std::max(overlap.most, processes);
  }
  return overlap;
}

}  // namespace

double MpsSavingSeconds(const Run& run, const GpuProfile& gpu) {
  if (run.imported || run.resources.gpus != 1 || run.usage.gpus.size() != 1) return 0;
  const Overlap overlap = OverlapOf(run);
  if (overlap.seconds <= 0 || overlap.most > kMostMpsClients) return 0;
  // Neither NVML nor the trace holds all the time that switching between them takes.
  const double by_nvml = run.usage.gpus.front().busy_share.value_or(0) * run.WallSeconds();
  const double busy = std::min(overlap.seconds, std::max(by_nvml, Seconds(run.work.kernels.ns)));
  return busy * (1 - FillOfKernels(run, gpu)) * (1 - overlap.seconds / overlap.process_seconds);
}

std::optional<Packing> PackingOf(const Run& run, const GpuProfile& gpu) {
  if (run.imported || run.ranks.size() != 1 || run.usage.gpus.size() != 1 || !run.device ||
      run.usage.gpus.front().peak_memory_bytes == 0 || run.ranks.front().life_ns == 0)
    return std::nullopt;
  const RankUse& rank = run.ranks.front();
  const double copies = std::min(
      kMostCopies, std::floor(kUsableMemory * static_cast<double>(run.device->memory_bytes) /
                              static_cast<double>(run.usage.gpus.front().peak_memory_bytes)));
  const double load =
      (Seconds(rank.split.kernel_ns) * FillOfKernels(run, gpu) + Seconds(rank.split.copy_ns)) /
      WorkingSeconds(run);
  const double throughput = copies / (1 + (copies - 1) * std::min(load, 1.0));
  if (!(throughput >= kLeastThroughput)) return std::nullopt;
  const double cores = std::max(1.0, std::round(run.usage.cpu_seconds / run.WallSeconds()));
  return Packing{static_cast<std::uint32_t>(copies), static_cast<std::uint32_t>(copies * cores),
                 throughput};
}

}  // namespace sadvise::model
