#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"
#include "profiler/format/units.h"

namespace sadvise {
namespace {

constexpr std::uint64_t kFewestReallocations = 20;

constexpr Wordings kChurnRemedy{
    .cuda = "Allocate once before the loop, or from a pool with cudaMallocAsync.",
    .pytorch = "Do not call torch.cuda.empty_cache() in the loop, and keep tensors' shapes steady.",
    .cupy = "Leave CuPy's memory pool on, and do not call free_all_blocks() in the loop.",
    .jax = "Leave XLA_PYTHON_CLIENT_ALLOCATOR unset, so that JAX keeps its memory.",
    .openmp = "Map those arrays once, with target enter data before the loop.",
    .openacc = "Create those arrays once, with enter data before the loop."};

}  // namespace

Finding ReuseAllocations(const Situation& situation, Ledger& ledger) {
  const Tally& again = situation.trace.reallocations;
  Finding finding{
      .kind = "allocation_churn",
      .evidence = Format("Memory is freed and allocated again {} times", SayCount(again.count)),
      .place = situation.PlaceOf(CallKind::kAllocation),
      .remedy = kChurnRemedy.For(situation.framework)};
  const double all_seconds = Seconds(CallTotal(situation.trace, CallKind::kAllocation).ns);
  if (again.count < kFewestReallocations || all_seconds <= 0) return finding;
  finding.saving_seconds = Take(ledger.allocation, Seconds(again.ns) / all_seconds);
  return finding;
}

}  // namespace sadvise
