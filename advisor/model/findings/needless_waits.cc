#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr Wordings kWaitRemedy{
    .cuda =
        "Take out cudaDeviceSynchronize and cudaStreamSynchronize between kernels: a stream keeps "
        "their order.",
    .pytorch = "Take out torch.cuda.synchronize(), and unset CUDA_LAUNCH_BLOCKING.",
    .cupy = "Take out the calls of synchronize() between kernels: a stream keeps their order.",
    .jax = "Call block_until_ready() once, after the loop.",
    .openmp = "Give the target regions nowait and depend, and wait once after the loop.",
    .openacc = "Give the compute constructs async, and wait once after the loop."};

// Only a wait between two launches, with no copy and no time for the host to read a result.
std::optional<Finding> DropNeedlessWaits(const FindingContext& context, RemainingTime& remaining) {
  const Trace& trace = context.trace;
  const EventTotals before = PauseTotal(trace, [](const PauseGroup& group) {
    return Launches(group.before) && group.after == CallKind::kWait;
  });
  const EventTotals after = PauseTotal(trace, [](const PauseGroup& group) {
    return group.before == CallKind::kWait && Launches(group.after) &&
           group.length == PauseLength::kBrief;
  });
  const std::uint64_t needless = std::min(before.count, after.count);
  Finding finding{
      .evidence = Format("The host waits for the GPU {} times, only to launch the next kernel",
                         FormatCount(needless)),
      .place = context.PlaceOf(CallKind::kWait),
      .remedy = kWaitRemedy.For(context.framework)};
  if (needless == 0 || trace.kernels.count == 0) return std::nullopt;
  finding.saving_seconds = Take(remaining.host.waiting,
                                static_cast<double>(needless) / static_cast<double>(before.count));
  // The launch after each wait can then hide behind the kernel before it.
  const double share =
      std::min(1.0, static_cast<double>(needless) / static_cast<double>(trace.kernels.count));
  const double exposed = remaining.launch + remaining.host.dispatch;
  if (exposed <= 0) return finding;
  const double hidden = share * std::min(1.0, remaining.kernel / exposed);
  finding.saving_seconds += Take(remaining.launch, hidden) + Take(remaining.host.dispatch, hidden);
  return finding;
}

}  // namespace

const FindingRule kNeedlessWaits{.name = "needless_waits",
                                 .short_name = "needless waits for the GPU",
                                 .option = SavingOption::kBatch,
                                 .pessimistic_share = 0.75,
                                 .find = DropNeedlessWaits};

}  // namespace sadvise::model
