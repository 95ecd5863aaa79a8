#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Of the wall time.
constexpr double kStarvedShare = 0.3;

constexpr Wordings kStarvedRemedy{
    .cuda =
        "Prepare the next piece on more threads while the GPU works, or move that work to the GPU.",
    .pytorch =
        "If it loads data there, give the DataLoader more num_workers. A trace with_stack=True, or "
        "a run under sadvise, names the line.",
    .cupy = "Move the NumPy and Python work between the steps to CuPy.",
    .jax = "Prepare the next batch in other processes while the GPU works.",
    .openmp = "Run the host's loops between the target regions in parallel, or offload them too.",
    .openacc =
        "Run the host's loops between the compute constructs in parallel, or offload them too."};

std::optional<Finding> FindStarvedGpu(const FindingContext& context, RemainingTime& remaining) {
  if (remaining.host.between <= kStarvedShare * context.run.WallSeconds()) return std::nullopt;
  return Finding{.evidence = Format("The GPU idles for {} while the host works between its steps",
                                    FormatDuration(remaining.host.between)),
                 .place = context.PlaceOf(CallKind::kLaunch),
                 .remedy = kStarvedRemedy.For(context.framework)};
}

}  // namespace

const FindingRule kStarvedGpu{
    .name = "starved_gpu", .short_name = "the GPU waits for the host", .find = FindStarvedGpu};

}  // namespace sadvise::model
