#include "advisor/model/speedup_savings.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/model/gpu_sharing.h"
#include "advisor/model/remaining_time.h"
#include "common/base/units.h"
#include "common/profile/staged_copies.h"

namespace sadvise::model {
namespace {

// Over the link's time or the threads', whichever is longer.
constexpr double kStagingCost = 1.15;
// A block that is kept is still waited for, and zeroed.
constexpr double kSecondsForAReuse = 15e-6;

}  // namespace

double SpeedupSavings::OfCopies(double node_cores) const {
  const double threads = std::min<double>(std::round(node_cores - other_cores), kMostCopyThreads);
  if (threads < 2) return 0;
  return std::max(0.0,
                  copy_seconds - kStagingCost * std::max(pinned_seconds, copy_seconds / threads));
}

std::optional<SpeedupSavings> SpeedupSavingsOf(const Run& run, const WallSplit& split,
                                               const GpuProfile& gpu) {
  const RemainingTime remaining(run.critical, split, gpu);
  SpeedupSavings savings{.mps_seconds = MpsSavingSeconds(run, gpu)};
  for (const CopyLoad& load : remaining.loads) {
    if (load.host_memory != HostMemory::kPageable || load.mean_bytes < kLeastStagedBytes) continue;
    savings.copy_seconds += load.seconds;
    savings.pinned_seconds += std::min(
        load.seconds,
        load.count * CopySeconds(gpu, load.direction, HostMemory::kPinned, load.mean_bytes));
  }
  if (savings.copy_seconds > 0) {
    const double nodes = std::max(run.resources.nodes, 1U);
    savings.cores = run.resources.cores / nodes;
    savings.other_cores = std::max(0.0, run.usage.cpu_seconds / nodes / run.WallSeconds() - 1);
  }
  const EventTotals& again = run.critical.reallocations;
  if (const double all = Seconds(CallTotal(run.critical, CallKind::kAllocation).ns); all > 0) {
    savings.allocation_seconds =
        std::max(0.0, remaining.allocation * std::min(1.0, Seconds(again.ns) / all) -
                          kSecondsForAReuse * static_cast<double>(again.count));
  }
  const bool any = savings.copy_seconds + savings.allocation_seconds + savings.mps_seconds > 0;
  return any ? std::optional(savings) : std::nullopt;
}

}  // namespace sadvise::model
