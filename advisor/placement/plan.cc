#include "advisor/placement/plan.h"

namespace sadvise::placement {
namespace {

constexpr double kHeadroom = 1.25;
constexpr double kMostCopyShare = 0.5;

std::optional<Estimate> Predict(const record::CandidateChange& candidate,
                                const record::RunRecord& baseline) {
  if (candidate.change == record::Change::kBatch) return baseline.batch;
  if (candidate.change == record::Change::kCpu) return baseline.cpu;
  if (candidate.change == record::Change::kToGpu) return std::nullopt;
  const double busy = candidate.change == record::Change::kShared ? baseline.gpus.busy_share : 0;
  Estimate estimate = record::Scaled(baseline.measured, 1 + busy);
  estimate.low = baseline.measured.low;
  if (busy > 0) {
    estimate.high =
        std::max(estimate.high, baseline.measured.seconds * (1 - busy + busy / candidate.share));
  }
  estimate.basis = Basis::kAssumed;
  return estimate;
}

}  // namespace

bool Holds(const record::CandidateChange& candidate, const record::GpuUse& use) {
  if (candidate.change == record::Change::kFewerGpus)
    return use.needed > 0 && candidate.gpus >= use.needed;
  if (candidate.change != record::Change::kShared) return true;
  return use.peak_memory_mb > 0 && use.peak_memory_mb * kHeadroom <= candidate.gpu_memory_mb &&
         use.busy_share * kHeadroom <= candidate.share && use.copy_share < kMostCopyShare;
}

Estimate Billed(Estimate estimate, std::optional<double> billing_per_hour) {
  if (billing_per_hour) estimate.cost = *billing_per_hour * estimate.seconds / 3600;
  return estimate;
}

model::Options Billed(model::Options options, const record::Ticket& ticket) {
  if (options.gpu) options.gpu = Billed(*options.gpu, ticket.billing);
  if (options.batch) options.batch = Billed(*options.batch, ticket.billing);
  if (options.cpu) options.cpu = Billed(*options.cpu, ticket.cpu.billing);
  return options;
}

std::vector<record::CandidateChange> OpenCandidates(const record::Ticket& ticket) {
  if (!ticket.obstacle.empty()) return {};
  std::vector<record::CandidateChange> candidates = ticket.gpu_offers;
  if (ticket.paths.contains(ExecutionPath::kBatch) && !ticket.submission.on_cpus) {
    candidates.push_back({.change = record::Change::kBatch, .billing = ticket.billing});
  }
  if (ticket.paths.contains(ExecutionPath::kCpu) && ticket.cpu_obstacle.empty()) {
    candidates.emplace_back(ticket.cpu).change = record::Change::kCpu;
  }
  return candidates;
}

std::string WhyIncomparable(const record::Evidence& evidence) {
  const record::RunRecord* baseline = evidence.Baseline();
  if (baseline == nullptr || !baseline->RanToLimit() || baseline->ending.work > 0) return "";
  return Format("it runs to its time limit and counts no work (see {})", kProgressVariable);
}

Plan ChoosePlan(const record::Evidence& evidence,
                const std::vector<record::CandidateChange>& candidates,
                const record::Ticket& ticket, const model::Criteria& criteria, bool may_try) {
  const record::RunRecord* baseline = evidence.Baseline();
  if (baseline == nullptr || !WhyIncomparable(evidence).empty()) return {};
  const double limit_seconds = ticket.submission.time_limit_minutes * 60.0;
  std::vector<Plan> plans;
  std::vector<Estimate> with_waits;
  for (const record::CandidateChange& candidate : candidates) {
    // Once one size has been tried, trying others would never end.
    const record::RunRecord* tried = evidence.Last(candidate.change);
    if (tried != nullptr ? tried->submission.applied.gres != candidate.gres : !may_try) continue;
    if (!Holds(candidate, baseline->gpus)) continue;
    if (candidate.change == record::Change::kToGpu && tried == nullptr) {
      if (candidate.wait_seconds > baseline->measured.seconds)
        continue;  // no speed makes up for that
      return {candidate, true};
    }
    const auto estimate =
        tried != nullptr ? evidence.Measured(candidate.change) : Predict(candidate, *baseline);
    if (!estimate ||
        (limit_seconds > 0 && !baseline->RanToLimit() && estimate->high > 0.9 * limit_seconds))
      continue;
    plans.push_back({candidate, tried == nullptr, Billed(*estimate, candidate.billing)});
    Estimate& total = with_waits.emplace_back(*plans.back().expected);
    total.seconds += candidate.wait_seconds;
    total.high += candidate.wait_seconds;
  }
  const auto best =
      model::BestChange(Billed(baseline->measured, ticket.billing), with_waits, criteria);
  return best ? plans[*best] : Plan{};
}

}  // namespace sadvise::placement
