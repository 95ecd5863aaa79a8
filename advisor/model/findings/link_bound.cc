#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Of the wall time.
constexpr double kBoundShare = 0.3;

std::optional<Finding> FindLinkBoundCopies(const FindingContext& context,
                                           RemainingTime& remaining) {
  const double seconds = remaining.SecondsAtFullLinkSpeed(context.gpu);
  if (seconds <= kBoundShare * context.run.WallSeconds()) return std::nullopt;
  return Finding{
      .evidence = Format("Large copies fill the link for {}, so merging them gains nothing",
                         FormatDuration(seconds)),
      .place = context.PlaceOf(CallKind::kCopy),
      .remedy =
          "Send less: use a narrower type, copy only what changed, or do more work on each "
          "upload."};
}

}  // namespace

const FindingRule kLinkBound{
    .name = "link_bound", .short_name = "large copies fill the link", .find = FindLinkBoundCopies};

}  // namespace sadvise::model
