#include <algorithm>

#include "advisor/model/curves.h"
#include "advisor/model/finding.h"
#include "advisor/model/quantities.h"
#include "profiler/format/result.h"

namespace sadvise {
namespace {

// Of the wall time.
constexpr double kBoundShare = 0.3;

// Of the copies that the link's bandwidth limits.
double SecondsAtFullSpeed(const Situation& situation, const Ledger& ledger) {
  double seconds = 0;
  for (const CopyLoad& load : ledger.loads) {
    if (!load.CrossesTheLink() || load.host_memory != HostMemory::kPinned) continue;
    const double one =
        CopySeconds(situation.gpu, load.direction, load.host_memory, load.mean_bytes);
    seconds += load.seconds * std::max(0.0, 1 - LatencySeconds(situation.gpu) / one);
  }
  return seconds;
}

}  // namespace

std::optional<Finding> FindLinkBoundCopies(const Situation& situation, const Ledger& ledger) {
  const double seconds = SecondsAtFullSpeed(situation, ledger);
  if (seconds <= kBoundShare * situation.run.WallSeconds()) return std::nullopt;
  return Finding{
      .kind = "link_bound",
      .evidence = Format("Large copies fill the link for {}, so merging them gains nothing",
                         SayDuration(seconds)),
      .place = situation.PlaceOf(CallKind::kCopy),
      .remedy =
          "Send less: use a narrower type, copy only what changed, or do more work on each "
          "upload."};
}

std::optional<Finding> FindDegradedLink(const Situation& situation, const Ledger& ledger) {
  for (const GpuReading& gpu : situation.run.usage.gpus) {
    if (!gpu.link || LinkGbPerS(*gpu.link) >= LinkGbPerS(gpu.link_limit)) continue;
    const double lost = SecondsAtFullSpeed(situation, ledger) *
                        (1 - LinkGbPerS(*gpu.link) / LinkGbPerS(gpu.link_limit));
    return Finding{
        .kind = "degraded_link",
        .evidence = Format("The link ran at PCIe {} x{}, below its {} x{}{}", gpu.link->generation,
                           gpu.link->width, gpu.link_limit.generation, gpu.link_limit.width,
                           lost > 0 ? ", which cost about " + SayDuration(lost) : ""),
        .place = gpu.uuid,
        .remedy = "Tell your administrator: the card or its slot may be at fault."};
  }
  return std::nullopt;
}

}  // namespace sadvise
