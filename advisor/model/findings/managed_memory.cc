#include <algorithm>

#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"
#include "profiler/format/units.h"

namespace sadvise {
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

}  // namespace

// Memory must cross once each way.
Finding SettleManagedMemory(const Situation& situation, Ledger& ledger) {
  const UnifiedMemory& unified = situation.trace.unified;
  Finding finding{.kind = "unified_memory_thrashing",
                  .place = situation.PlaceOf(CallKind::kWait),
                  .remedy = kManagedRemedy.For(situation.framework)};
  const auto both_ways = static_cast<double>(std::min(unified.h2d.bytes, unified.d2h.bytes));
  const auto allocated =
      static_cast<double>(CallTotal(situation.trace, CallKind::kAllocation).bytes -
                          situation.trace.reallocations.bytes);
  if (both_ways <= 2 * allocated || unified.h2d.bytes == 0) return finding;
  const double share = (both_ways - allocated) / static_cast<double>(unified.h2d.bytes);
  finding.saving_seconds = TakeUpTo(ledger.kernel, share * Seconds(unified.fault_ns)) +
                           Take(ledger.migration, share) + Take(ledger.host.paging, share);
  // The trace cannot tell the host's faults from the loop that causes them.
  if (situation.outlook == Outlook::kHopeful)
    finding.saving_seconds += Take(ledger.host.between, share);
  finding.evidence = Format("Managed memory goes back and forth: {} each way, in {} page faults",
                            SayBytes(both_ways), SayCount(unified.gpu_faults));
  return finding;
}

}  // namespace sadvise
