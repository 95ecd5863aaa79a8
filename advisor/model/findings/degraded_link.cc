#include "advisor/model/curves.h"
#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

std::optional<Finding> FindDegradedLink(const FindingContext& context, RemainingTime& remaining) {
  for (const GpuReading& gpu : context.run.usage.gpus) {
    if (!gpu.link || LinkGbPerS(*gpu.link) >= LinkGbPerS(gpu.link_limit)) continue;
    const double lost = remaining.SecondsAtFullLinkSpeed(context.gpu) *
                        (1 - LinkGbPerS(*gpu.link) / LinkGbPerS(gpu.link_limit));
    return Finding{
        .evidence = Format("The link ran at PCIe {} x{}, below its {} x{}{}", gpu.link->generation,
                           gpu.link->width, gpu.link_limit.generation, gpu.link_limit.width,
                           lost > 0 ? ", which cost about " + FormatDuration(lost) : ""),
        .place = gpu.uuid,
        .remedy = "Tell your administrator: the card or its slot may be at fault."};
  }
  return std::nullopt;
}

}  // namespace

const FindingRule kDegradedLink{.name = "degraded_link",
                                .short_name = "a PCIe link below its speed",
                                .needs = Signal::kSampler,
                                .find = FindDegradedLink};

}  // namespace sadvise::model
