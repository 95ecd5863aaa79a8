#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr std::uint64_t kFewestCopies = 16;

constexpr Wordings kOverlapRemedy{
    .cuda =
        "Give each piece a stream of its own and use cudaMemcpyAsync, so that one is copied while "
        "another is computed.",
    .pytorch =
        "Fetch the next batch on a second torch.cuda.Stream, with .to(device, non_blocking=True).",
    .cupy =
        "Give each piece a cupy.cuda.Stream of its own, so that one is copied while another is "
        "computed.",
    .jax = "Call jax.device_put on the next batch before you wait for this one's result.",
    .openmp = "Give each piece's target and target update the clauses nowait and depend.",
    .openacc = "Give each piece's update and compute construct an async queue of its own."};

bool OverlapsAlready(const Trace& trace) {
  const std::uint64_t busy_ns = trace.kernels.ns + CopyTotal(trace, Direction::kH2d).ns +
                                CopyTotal(trace, Direction::kD2h).ns;
  return trace.streams > 1 &&
         Seconds(busy_ns) > 1.05 * Seconds(trace.split.kernel_ns + trace.split.copy_ns);
}

// One buffer that goes down, is changed and goes up again is a chain: nothing is free to overlap.
bool IsAChain(const Trace& trace) {
  return std::ranges::any_of(trace.repeats, [&](const RepeatGroup& group) {
    return group.kind == RepeatKind::kRoundTrip && group.buffers == 1 &&
           group.count * group.buffer_bytes * 2 > CopyTotal(trace, Direction::kH2d).bytes;
  });
}

// At best, uploads, kernels and downloads take as long as the longest of them. Sixteen streams on
// an H100 gained 60 % of that.
std::optional<Finding> OverlapCopies(const FindingContext& context, RemainingTime& remaining) {
  const Trace& trace = context.trace;
  const double up = remaining.CopySeconds(Direction::kH2d);
  const double down = remaining.CopySeconds(Direction::kD2h);
  Finding finding{
      .evidence = Format("Copies ({}) and kernels ({}) take turns, where they could run together",
                         FormatDuration(up + down), FormatDuration(remaining.kernel)),
      .place = context.PlaceOf(CallKind::kCopy),
      .remedy = kOverlapRemedy.For(context.framework)};
  const std::uint64_t copies =
      CopyTotal(trace, Direction::kH2d).count + CopyTotal(trace, Direction::kD2h).count;
  if (copies < kFewestCopies || up + down <= 0 || OverlapsAlready(trace)) return std::nullopt;
  const double hidden = up + down + remaining.kernel - std::max({up, down, remaining.kernel});
  const double likely = IsAChain(trace) ? 0 : 0.6;
  const double share =
      (context.scenario == Scenario::kOptimistic ? 1 : likely) * hidden / (up + down);
  for (CopyLoad& load : remaining.loads) {
    if (load.CrossesTheLink()) finding.saving_seconds += Take(load.seconds, share);
  }
  return finding;
}

}  // namespace

const FindingRule kCopyOverlap{.name = "copy_overlap",
                               .short_name = "copies and kernels take turns",
                               .option = SavingOption::kBatch,
                               .pessimistic_share = 0,  // the copies may depend on each other
                               .find = OverlapCopies};

}  // namespace sadvise::model
