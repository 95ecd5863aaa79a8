#include "advisor/placement/plan.h"

#include <algorithm>

#include "advisor/placement/speedups.h"

namespace sadvise::placement {
namespace {

// Whether each of the speed-ups that come with `candidate` is open to the job, and has not failed.
bool MayCombine(const record::CandidateChange& candidate, const Candidates& candidates,
                const record::Evidence& evidence) {
  return std::ranges::all_of(candidate.with, [&](Speedup speedup) {
    const record::Change change = ParseName<record::Change>(Name(speedup)).value();
    return std::ranges::count(candidates, change, &record::CandidateChange::change) > 0 &&
           !evidence.Failed(change) && !evidence.Unproven(change);
  });
}

Estimate Judged(const Plan& plan) {
  return plan.change() == record::Change::kCpu ? model::NarrowedForTrial(*plan.expected)
                                               : *plan.expected;
}

std::optional<Plan> Best(const std::vector<Plan>& plans, const Estimate& now,
                         const model::Criteria& criteria) {
  std::vector<Estimate> with_waits;
  for (const Plan& plan : plans) {
    Estimate& total = with_waits.emplace_back(Judged(plan));
    total.seconds += plan.candidate.wait_seconds;
    total.high += plan.candidate.wait_seconds;
  }
  const auto best = model::BestChange(now, with_waits, criteria);
  return best ? std::optional(plans[*best]) : std::nullopt;
}

// Once a speed-up has paid, each further one is tried on top of it, if it would pay there too.
void Combine(std::vector<Plan>& plans, const Estimate& baseline, const model::Criteria& criteria) {
  std::vector<Plan> measured = plans;
  std::erase_if(measured, [](const Plan& plan) { return plan.trial; });
  const std::optional<Plan> settled = Best(measured, baseline, criteria);
  if (!settled || settled->candidate.Speedups().empty()) return;
  for (const Plan& plan : std::exchange(plans, measured)) {
    if (!plan.trial) continue;
    const auto next = plan.candidate.Speedups().empty() ? plan : Combined(*settled, plan, baseline);
    if (next && Best({*next}, *settled->expected, criteria)) plans.push_back(*next);
  }
}

// Its owner has been asked to look at that run, so the next one is no trial of something else.
bool EndsUnproven(const record::Evidence& evidence) {
  const std::vector<record::RunRecord> runs = evidence.Records();
  return std::ranges::max_element(runs, {}, [](const record::RunRecord& run) {
           return std::pair(run.end_unix_seconds, run.job);
         })->outcome == record::Outcome::kUnproven;
}

// A declared path that fails is a fault in the job, of which sbatch tells its owner each time. A
// speed-up would take that message's place. A path that was only too slow is no fault.
bool DeclaresBrokenPath(const record::Ticket& ticket, const record::Evidence& evidence) {
  return std::ranges::any_of(Enumerators<record::Change>(), [&](record::Change change) {
    const std::optional<ExecutionPath> path = KindOf(change).path;
    return path && ticket.paths.contains(*path) && evidence.Failed(change) &&
           !evidence.Last(change)->ending.overran;
  });
}

}  // namespace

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
  may_try = may_try && !EndsUnproven(evidence);
  const double limit_seconds = ticket.submission.time_limit_minutes * 60.0;
  std::vector<Plan> plans;
  for (record::CandidateChange candidate : candidates) {
    // Once one size has been tried, trying others would never end.
    const record::RunRecord* tried = evidence.Last(candidate.change);
    if (tried != nullptr ? tried->submission.applied.Variant() != candidate.Variant() : !may_try)
      continue;
    if (tried != nullptr) candidate.with = tried->submission.applied.with;
    if (!MayCombine(candidate, candidates, evidence)) continue;
    const ChangeKind& kind = KindOf(candidate.change);
    if (tried == nullptr && !kind.path && DeclaresBrokenPath(ticket, evidence)) continue;
    if (kind.suffices != nullptr && !kind.suffices(candidate, baseline->gpus)) continue;
    if (kind.predict == nullptr && tried == nullptr) {
      if (candidate.wait_seconds > baseline->measured.seconds)
        continue;  // no speed makes up for that
      return {candidate, true};
    }
    const auto estimate =
        tried != nullptr ? evidence.Measured(candidate.change) : kind.predict(candidate, *baseline);
    if (!estimate) continue;
    const Plan plan{candidate, tried == nullptr, Billed(*estimate, candidate.billing)};
    if (limit_seconds <= 0 || baseline->RanToLimit() || Judged(plan).high <= 0.9 * limit_seconds)
      plans.push_back(plan);
  }
  const Estimate now = Billed(baseline->measured, ticket.billing);
  Combine(plans, now, criteria);
  return Best(plans, now, criteria).value_or(Plan{});
}

}  // namespace sadvise::placement
