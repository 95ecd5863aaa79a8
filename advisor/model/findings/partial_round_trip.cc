#include "advisor/model/finding_rules.h"
#include "advisor/model/repeats.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr double kLeastShare = 0.1;  // of the wall time

std::optional<Finding> FindHardlyChangedRoundTrips(const FindingContext& context,
                                                   RemainingTime& remaining) {
  for (const RepeatGroup& group : context.trace.repeats) {
    if (!IsHardlyChanged(group, context.trace)) continue;
    RemainingTime without_group = remaining;
    const double seconds = DropCopies(group, without_group);
    if (seconds <= kLeastShare * context.run.WallSeconds()) continue;
    return Finding{.evidence = Format("{}, and the host has time to change only a little of it. "
                                      "Keeping it saves up to {} more",
                                      DescribeRepeats(group), FormatDuration(seconds)),
                   .place = context.PlaceOf(group.site),
                   .remedy = "Copy only the part that changes, or make that change on the GPU."};
  }
  return std::nullopt;
}

}  // namespace

const FindingRule kPartialRoundTrip{.name = "partial_round_trip",
                                    .short_name = "round trips for small changes",
                                    .find = FindHardlyChangedRoundTrips};

}  // namespace sadvise::model
