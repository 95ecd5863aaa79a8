#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr Wordings kManagedRemedy{
    .cuda =
        "Do the host's loop over that memory in a kernel; or move it in one piece with "
        "cudaMemPrefetchAsync.",
    .pytorch = "Keep those tensors on the GPU, and use an allocator that is not managed.",
    .cupy = "Keep those arrays away from NumPy between kernels, or leave out malloc_managed.",
    .jax = "Keep those arrays on the GPU, and switch unified memory off.",
    .openmp = "Put the host's loops over that memory into target regions too.",
    .openacc = "Put the host's loops over that memory into compute constructs too."};

// Memory must cross once each way.
std::optional<Finding> SettleManagedMemory(const FindingContext& context,
                                           RemainingTime& remaining) {
  const UnifiedMemory& unified = context.trace.unified;
  Finding finding{.place = context.PlaceOf(CallKind::kWait),
                  .remedy = kManagedRemedy.For(context.framework)};
  const auto both_ways = static_cast<double>(std::min(unified.h2d.bytes, unified.d2h.bytes));
  const auto allocated = static_cast<double>(CallTotal(context.trace, CallKind::kAllocation).bytes -
                                             context.trace.reallocations.bytes);
  if (both_ways <= 2 * allocated || unified.h2d.bytes == 0) return std::nullopt;
  const double share = (both_ways - allocated) / static_cast<double>(unified.h2d.bytes);
  finding.saving_seconds = TakeUpTo(remaining.kernel, share * Seconds(unified.fault_ns)) +
                           Take(remaining.migration, share) + Take(remaining.host.paging, share);
  // The trace cannot tell the host's faults from the loop that causes them.
  if (context.scenario == Scenario::kOptimistic)
    finding.saving_seconds += Take(remaining.host.between, share);
  finding.evidence = Format("Managed memory goes back and forth: {} each way, in {} page faults",
                            FormatBytes(both_ways), FormatCount(unified.gpu_faults));
  return finding;
}

}  // namespace

const FindingRule kUnifiedMemoryThrashing{.name = "unified_memory_thrashing",
                                          .short_name = "managed memory bounces",
                                          .option = SavingOption::kBatch,
                                          .pessimistic_share = 0.5,  // the host may need the data
                                          .find = SettleManagedMemory};

}  // namespace sadvise::model
