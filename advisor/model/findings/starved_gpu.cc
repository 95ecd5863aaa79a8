#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"

namespace sadvise {
namespace {

// Of the wall time.
constexpr double kStarvedShare = 0.3;

constexpr Wordings kStarvedRemedy{
    .cuda =
        "Prepare the next piece on more threads while the GPU works, or move that work to the GPU.",
    .pytorch =
        "Give DataLoader more num_workers, and the job as many --cpus-per-task; or transform the "
        "data on the GPU.",
    .cupy = "Move the NumPy and Python work between the steps to CuPy.",
    .jax = "Prepare the next batch in other processes while the GPU works.",
    .openmp = "Run the host's loops between the target regions in parallel, or offload them too.",
    .openacc =
        "Run the host's loops between the compute constructs in parallel, or offload them too."};

}  // namespace

std::optional<Finding> FindStarvedGpu(const Situation& situation, const Ledger& ledger) {
  if (ledger.host.between <= kStarvedShare * situation.run.WallSeconds()) return std::nullopt;
  return Finding{.kind = "starved_gpu",
                 .evidence = Format("The GPU idles for {} while the host works between its steps",
                                    SayDuration(ledger.host.between)),
                 .place = situation.PlaceOf(CallKind::kLaunch),
                 .remedy = kStarvedRemedy.For(situation.framework)};
}

}  // namespace sadvise
