#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr std::uint64_t kFewestReallocations = 20;

constexpr Wordings kChurnRemedy{
    .cuda = "Allocate once before the loop, or from a pool with cudaMallocAsync.",
    .pytorch = "Do not call torch.cuda.empty_cache() in the loop, and keep tensors' shapes steady.",
    .cupy = "Leave CuPy's memory pool on, and do not call free_all_blocks() in the loop.",
    .jax = "Leave XLA_PYTHON_CLIENT_ALLOCATOR unset, so that JAX keeps its memory.",
    .openmp = "Map those arrays once, with target enter data before the loop.",
    .openacc = "Create those arrays once, with enter data before the loop."};

std::optional<Finding> ReuseAllocations(const FindingContext& context, RemainingTime& remaining) {
  const EventTotals& again = context.trace.reallocations;
  Finding finding{
      .evidence = Format("Memory is freed and allocated again {} times", FormatCount(again.count)),
      .place = context.PlaceOf(CallKind::kAllocation),
      .remedy = kChurnRemedy.For(context.framework)};
  const double all_seconds = Seconds(CallTotal(context.trace, CallKind::kAllocation).ns);
  if (again.count < kFewestReallocations || all_seconds <= 0) return std::nullopt;
  finding.saving_seconds = Take(remaining.allocation, Seconds(again.ns) / all_seconds);
  return finding;
}

}  // namespace

const FindingRule kAllocationChurn{.name = "allocation_churn",
                                   .short_name = "memory allocated over and over",
                                   .option = SavingOption::kBatch,
                                   .find = ReuseAllocations};

}  // namespace sadvise::model
