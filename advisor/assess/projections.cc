#include "advisor/assess/projections.h"

#include <map>

#include "advisor/model/curves.h"
#include "advisor/placement/plan.h"
#include "advisor/slurm/tres.h"

namespace sadvise::assess {

std::vector<model::SizePoint> PointsOf(const std::vector<record::SizedRun>& runs) {
  std::map<double, model::SizePoint> by_size;
  for (const record::SizedRun& run : runs) {
    model::SizePoint& point =
        by_size.try_emplace(run.size, model::SizePoint{run.size}).first->second;
    if (run.way == ExecutionPath::kCpu) point.cpu = run.seconds;
    if (run.way != ExecutionPath::kGpu) continue;
    point.gpu = run.seconds;
    point.cpu_predicted = run.cpu_seconds_predicted;
  }
  std::vector<model::SizePoint> points;
  points.reserve(by_size.size());
  for (const auto& [size, point] : by_size) points.push_back(point);
  return points;
}

std::optional<GpuPart> FindGpuPart(const Run& run, const Conclusion& conclusion,
                                   const record::Ticket& ticket, const policy::Policy& policy) {
  std::vector<record::CandidateChange> candidates = ticket.gpu_offers;
  std::erase_if(candidates, [](const record::CandidateChange& candidate) {
    return candidate.change != record::Change::kShared;
  });
  if (!ticket.paths.contains(ExecutionPath::kShared) && !ticket.billing &&
      run.resources.gpus == 1) {
    for (const policy::Slice& slice : policy.slices) {
      if (slice.from != ticket.partition) continue;
      candidates.push_back({.change = record::Change::kShared,
                            .gres = slice.gres,
                            .billing = run.resources.cores + slurm::kCoresPerGpu * slice.share,
                            .gpu_memory_mb = slice.memory_mb,
                            .share = slice.share});
    }
  }
  std::vector<record::RunRecord> records = ticket.earlier;
  records.push_back(conclusion.record);
  const model::Criteria cheapest{model::Objective::kCost, 0,
                                 std::numeric_limits<double>::infinity()};
  const placement::Plan plan =
      placement::ChoosePlan(record::Evidence(records), candidates, ticket, cheapest, true);
  if (!plan.expected) return std::nullopt;
  return GpuPart{plan.candidate.gres, *plan.expected};
}

namespace {

std::vector<SpeedupSaving> SpeedupsThatPay(const record::RunRecord& run, double least_share) {
  if (!run.speedups) return {};
  std::vector<SpeedupSaving> savings{
      {Speedup::kCopies, run.speedups->OfCopies(run.speedups->cores)},
      {Speedup::kAllocations, run.speedups->allocation_seconds},
      {Speedup::kMps, run.speedups->mps_seconds}};
  std::erase_if(savings, [&](const SpeedupSaving& saving) {
    return saving.seconds <= least_share * run.measured.seconds;
  });
  std::ranges::stable_sort(savings, std::greater(), &SpeedupSaving::seconds);
  return savings;
}

}  // namespace

Projections Project(const model::Baseline& baseline, const model::WallSplit& split,
                    const Conclusion& conclusion, const Questions& questions) {
  const auto& [run, hardware, options, criteria] = baseline;
  Projections projections{
      .speedups = SpeedupsThatPay(conclusion.record, criteria.min_saving),
      .packing = model::PackingOf(run, hardware.gpu),
      .efficiency = model::EfficiencyOf(run, split, model::MultiprocessorsOf(run, hardware.gpu)),
      .sizes = PointsOf(conclusion.sizes),
      .gpu = hardware.gpu};
  if (conclusion.size && options.gpu && options.gpu->basis == Basis::kMeasured && options.cpu) {
    model::SizePoint& own =
        projections.sizes.emplace_back(model::SizePoint{*conclusion.size, options.gpu->seconds});
    if (options.cpu->basis == Basis::kMeasured) own.cpu = options.cpu->seconds;
    if (const auto& cpu = conclusion.record.cpu) own.cpu_predicted = cpu->seconds / cpu->correction;
  }
  projections.break_even = model::FindBreakEven(projections.sizes);
  const bool unknown = conclusion.verdict == model::Verdict::kUnknown;
  if ((unknown && !options.batch) || conclusion.record.way != ExecutionPath::kGpu ||
      !projections.efficiency)
    return projections;
  projections.link_sensitivity = model::LinkSensitivity(run, hardware.gpu);
  for (const model::LinkSpeed& link : questions.links)
    projections.what_ifs.push_back(model::OnLink(baseline, link));
  for (const Machine& machine : questions.machines)
    projections.what_ifs.push_back(model::OnMachine(baseline, machine));
  for (model::WhatIf& what_if : projections.what_ifs) {
    if (unknown) what_if.verdict = model::Verdict::kUnknown;
  }
  return projections;
}

}  // namespace sadvise::assess
