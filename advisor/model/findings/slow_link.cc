#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/finding.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// Of the wall time.
constexpr double kBoundShare = 0.3;

// Of the copies that the link's bandwidth limits.
double SecondsAtFullSpeed(const FindingContext& context, const RemainingTime& remaining) {
  double seconds = 0;
  for (const CopyLoad& load : remaining.loads) {
    if (!load.CrossesTheLink() || load.host_memory != HostMemory::kPinned) continue;
    const double one = CopySeconds(context.gpu, load.direction, load.host_memory, load.mean_bytes);
    seconds += load.seconds * std::max(0.0, 1 - LatencySeconds(context.gpu) / one);
  }
  return seconds;
}

}  // namespace

std::optional<Finding> FindLinkBoundCopies(const FindingContext& context,
                                           const RemainingTime& remaining) {
  const double seconds = SecondsAtFullSpeed(context, remaining);
  if (seconds <= kBoundShare * context.run.WallSeconds()) return std::nullopt;
  return Finding{
      .kind = "link_bound",
      .evidence = Format("Large copies fill the link for {}, so merging them gains nothing",
                         FormatDuration(seconds)),
      .place = context.PlaceOf(CallKind::kCopy),
      .remedy =
          "Send less: use a narrower type, copy only what changed, or do more work on each "
          "upload."};
}

std::optional<Finding> FindDegradedLink(const FindingContext& context,
                                        const RemainingTime& remaining) {
  for (const GpuReading& gpu : context.run.usage.gpus) {
    if (!gpu.link || LinkGbPerS(*gpu.link) >= LinkGbPerS(gpu.link_limit)) continue;
    const double lost = SecondsAtFullSpeed(context, remaining) *
                        (1 - LinkGbPerS(*gpu.link) / LinkGbPerS(gpu.link_limit));
    return Finding{
        .kind = "degraded_link",
        .evidence = Format("The link ran at PCIe {} x{}, below its {} x{}{}", gpu.link->generation,
                           gpu.link->width, gpu.link_limit.generation, gpu.link_limit.width,
                           lost > 0 ? ", which cost about " + FormatDuration(lost) : ""),
        .place = gpu.uuid,
        .remedy = "Tell your administrator: the card or its slot may be at fault."};
  }
  return std::nullopt;
}

}  // namespace sadvise::model
