#include "advisor/model/finding_rules.h"
#include "advisor/model/repeats.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr double kLeastSuspectedShare = 0.2;  // of the wall time

std::optional<Finding> FindSuspectedRepeats(const FindingContext& context,
                                            RemainingTime& remaining) {
  double seconds = 0;
  const RepeatGroup* largest = nullptr;
  for (const RepeatGroup& group : context.trace.repeats) {
    if (group.content != Content::kUnverified) continue;
    if (largest == nullptr) largest = &group;
    seconds += DropCopies(group, remaining);
  }
  if (largest == nullptr || seconds <= kLeastSuspectedShare * context.run.WallSeconds())
    return std::nullopt;
  const Wordings& remedy =
      largest->kind == RepeatKind::kRoundTrip ? kRoundTripRemedy : kRepeatedUploadRemedy;
  return Finding{
      .evidence = Format(
          "{}. Whether it is the same data was not seen, so keeping it saves from nothing to {}",
          DescribeRepeats(*largest), FormatDuration(seconds)),
      .place = context.PlaceOf(largest->site),
      .remedy = Format("If it is the same: {}", remedy.For(context.framework))};
}

}  // namespace

const FindingRule kSuspectedRepeats{.name = "suspected_repeats",
                                    .short_name = "copies that may be repeats",
                                    .find = FindSuspectedRepeats};

}  // namespace sadvise::model
