#include "advisor/report/prospects.h"

#include <map>

#include "advisor/decide/plan.h"
#include "advisor/decide/tres.h"
#include "advisor/model/curves.h"

namespace sadvise {

std::vector<SizePoint> PointsOf(const std::vector<SizedRun>& runs) {
  std::map<double, SizePoint> by_size;
  for (const SizedRun& run : runs) {
    SizePoint& point = by_size.try_emplace(run.size, SizePoint{run.size}).first->second;
    if (run.way == Way::kCpu) point.cpu = run.seconds;
    if (run.way != Way::kGpu) continue;
    point.gpu = run.seconds;
    point.cpu_predicted = run.cpu_seconds_predicted;
  }
  std::vector<SizePoint> points;
  points.reserve(by_size.size());
  for (const auto& [size, point] : by_size) points.push_back(point);
  return points;
}

std::optional<GpuPart> FindGpuPart(const Run& run, const Conclusion& conclusion,
                                   const Ticket& ticket, const Policy& policy) {
  std::vector<ChangeOffer> offers = ticket.gpu_offers;
  std::erase_if(offers, [](const ChangeOffer& offer) { return offer.change != Change::kShared; });
  if (!ticket.paths.contains(Way::kShared) && !ticket.billing && run.resources.gpus == 1) {
    for (const Slice& slice : policy.slices) {
      if (slice.from != ticket.partition) continue;
      offers.push_back({.change = Change::kShared,
                        .gres = slice.gres,
                        .billing = run.resources.cores + kCoresPerGpu * slice.share,
                        .gpu_memory_mb = slice.memory_mb,
                        .share = slice.share});
    }
  }
  std::vector<RunRecord> records = ticket.earlier;
  records.push_back(conclusion.record);
  const Criteria cheapest{Objective::kCost, 0, std::numeric_limits<double>::infinity()};
  const Plan plan = ChoosePlan(Evidence(records), offers, ticket, cheapest, true);
  if (!plan.expected) return std::nullopt;
  return GpuPart{plan.offer.gres, *plan.expected};
}

Prospects LookAhead(const Baseline& baseline, const WallSplit& split, const Conclusion& conclusion,
                    const Questions& questions) {
  const auto& [run, hardware, options, criteria] = baseline;
  Prospects prospects{.efficiency = EfficiencyOf(run, split, MultiprocessorsOf(run, hardware.gpu)),
                      .sizes = PointsOf(conclusion.sizes),
                      .gpu = hardware.gpu};
  if (conclusion.size && options.gpu && options.cpu) {
    SizePoint& own =
        prospects.sizes.emplace_back(SizePoint{*conclusion.size, options.gpu->seconds});
    if (options.cpu->basis == Basis::kMeasured) own.cpu = options.cpu->seconds;
    if (const auto& cpu = conclusion.record.cpu) own.cpu_predicted = cpu->seconds / cpu->correction;
  }
  prospects.break_even = FindBreakEven(prospects.sizes);
  if (conclusion.verdict == Verdict::kUnknown || conclusion.record.way != Way::kGpu ||
      !prospects.efficiency)
    return prospects;
  prospects.link_sensitivity = LinkSensitivity(run, hardware.gpu);
  for (const LinkSpeed& link : questions.links)
    prospects.what_ifs.push_back(OnLink(baseline, link));
  for (const Machine& machine : questions.machines)
    prospects.what_ifs.push_back(OnMachine(baseline, machine));
  return prospects;
}

}  // namespace sadvise
