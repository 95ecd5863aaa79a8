#include "advisor/placement/plan.h"

#include <algorithm>

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {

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
  for (const record::Change change : Enumerators<record::Change>()) {
    if (const auto open = KindOf(change).open)
      std::ranges::copy(open(ticket), std::back_inserter(candidates));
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
    if (tried != nullptr ? tried->submission.applied.Variant() != candidate.Variant() : !may_try)
      continue;
    const ChangeKind& kind = KindOf(candidate.change);
    if (kind.suffices != nullptr && !kind.suffices(candidate, baseline->gpus)) continue;
    if (kind.predict == nullptr && tried == nullptr) {
      if (candidate.wait_seconds > baseline->measured.seconds)
        continue;  // no speed makes up for that
      return {candidate, true};
    }
    const auto estimate =
        tried != nullptr ? evidence.Measured(candidate.change) : kind.predict(candidate, *baseline);
    if (!estimate) continue;
    const Estimate expected = Billed(*estimate, candidate.billing);
    const Estimate judged =
        candidate.change == record::Change::kCpu ? model::NarrowedForTrial(expected) : expected;
    if (limit_seconds > 0 && !baseline->RanToLimit() && judged.high > 0.9 * limit_seconds) continue;
    plans.push_back({candidate, tried == nullptr, expected});
    Estimate& total = with_waits.emplace_back(judged);
    total.seconds += candidate.wait_seconds;
    total.high += candidate.wait_seconds;
  }
  const auto best =
      model::BestChange(Billed(baseline->measured, ticket.billing), with_waits, criteria);
  return best ? plans[*best] : Plan{};
}

}  // namespace sadvise::placement
