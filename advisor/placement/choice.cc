#include "advisor/placement/choice.h"

#include <algorithm>
#include <limits>

#include "advisor/placement/change_kind.h"
#include "advisor/placement/rollback_plan.h"
#include "common/base/quantities.h"

namespace sadvise::placement {
namespace {

Choice Explain(const Plan& plan, const record::Evidence& evidence, const Moves& moves) {
  const record::RunRecord& baseline = *evidence.Baseline();
  const std::string expected = plan.expected
                                   ? Format("{} {}", plan.trial ? "predicted" : "measured",
                                            FormatDuration(plan.expected->seconds))
                                   : "its declared gpu path";
  return {plan, !plan.trial,
          Format("{} {} ({} against {}; evidence: job {})",
                 plan.trial                          ? "trying"
                 : plan.candidate.Speedups().empty() ? "staying on"
                                                     : "keeping",
                 KindOf(plan.change()).describe(plan.candidate, moves), expected,
                 FormatDuration(baseline.measured.seconds),
                 plan.trial ? baseline.job : evidence.Last(plan.change())->job)};
}

// `change` might pay, but could not be rolled back.
std::string DescribeNoRollback(record::Change change, const std::string& why) {
  const std::optional<ExecutionPath> path = KindOf(change).path;
  const std::string remedy =
      path ? Format("; --offload={} takes that path at your own risk", Name(*path)) : "";
  return Format("a run on its {} path must be able to go back, but {}{}", Name(change), why,
                remedy);
}

}  // namespace

std::string WhyRevoked(record::Change change, const record::Evidence& evidence) {
  if (!evidence.Failed(change) && !evidence.Unproven(change)) return "";
  const record::RunRecord& run = *evidence.Last(change);
  const record::WorkCheck& check = run.ending.check;
  const auto say = [&](std::string_view what, std::string_view more = "") {
    return Format("its {} path {} in job {}{}", Name(change), what, run.job, more);
  };
  if (check.result == record::Proof::kIgnored)
    return say("changed nothing", Format(": {}", check.reason));
  if (run.MayBeConfirmed()) {
    return say(check.result == record::Proof::kLess ? "fell short" : "could not be checked",
               Format(": {}. If that run did all its work, type `sadvise confirm {}`", check.reason,
                      run.job));
  }
  const bool cancelled = run.ending.stopped && !run.RanToLimit();
  return say(run.ending.overran ? "took far too long"
             : cancelled        ? "was cut short"
                                : "failed",
             Format(" (`sadvise forget {}` starts afresh)", run.job));
}

Choice AsSubmitted(std::string_view why) {
  return {.explanation = Format("running as submitted: {}", why)};
}

std::string WhatHinders(const record::Evidence& evidence, const record::Ticket& ticket,
                        const policy::Policy& policy) {
  if (std::string why = WhyIncomparable(evidence); !why.empty()) return why;
  const auto best = [&](const std::vector<record::CandidateChange>& candidates) {
    return ChoosePlan(evidence, candidates, ticket, policy.criteria, true).change();
  };
  std::vector<record::CandidateChange> candidates = SafeCandidates(ticket, evidence);
  if (const record::Change change = best(OpenCandidates(ticket));
      change != record::Change::kNone && best(candidates) == record::Change::kNone) {
    return DescribeNoRollback(change, WhyNoRollback(change, ticket, evidence));
  }
  if (ticket.too_large_to_try && best(candidates) != record::Change::kNone) {
    return Format(
        "a large array moves only after a measured trial: submit it once with at most "
        "{} of its tasks",
        policy.trial_tasks);
  }
  if (best(candidates) != record::Change::kNone) return "";
  for (record::CandidateChange& candidate : candidates) candidate.wait_seconds = 0;
  if (const record::Change change = best(candidates); change != record::Change::kNone) {
    return Format("the queue on its {} path would take the gain", Name(change));
  }
  record::CandidateChange cpus = ticket.cpu;
  cpus.change = record::Change::kCpu;
  if (ticket.paths.contains(ExecutionPath::kCpu) && best({cpus}) == record::Change::kCpu)
    return ticket.cpu_obstacle;
  model::Criteria fearless = policy.criteria;
  fearless.max_slowdown = std::numeric_limits<double>::infinity();
  if (const Plan plan = ChoosePlan(evidence, candidates, ticket, fearless, true); plan.expected) {
    return Format("its {} path might take {}, over {} times as long (max_slowdown)",
                  Name(plan.change()), FormatDuration(plan.expected->high),
                  policy.criteria.max_slowdown);
  }
  const record::RunRecord* baseline = evidence.Baseline();
  if (ticket.gpu_obstacle.empty() && !ticket.cores_obstacle.empty() && baseline != nullptr &&
      baseline->cores &&
      baseline->cores->full_seconds > policy.criteria.min_saving * baseline->measured.seconds)
    return Format("its GPU waited for full cores, but it gets no more, since {}",
                  ticket.cores_obstacle);
  return ticket.gpu_obstacle;
}

Choice Chooser::AsAsked(const record::CandidateChange& candidate) const {
  return {{candidate},
          false,
          Format("{}, as asked", KindOf(candidate.change).describe(candidate, moves))};
}

std::optional<Choice> Chooser::LastResort() const {
  for (const record::Change change : Enumerators<record::Change>()) {
    const auto last_resort = KindOf(change).last_resort;
    if (auto choice = last_resort != nullptr ? last_resort(*this) : std::nullopt) return choice;
  }
  return std::nullopt;
}

Choice Chooser::ByName(ExecutionPath path) const {
  for (const record::Change change : Enumerators<record::Change>()) {
    const ChangeKind& kind = KindOf(change);
    if (auto choice = kind.path == path ? kind.by_name(*this) : std::nullopt) return *choice;
  }
  // A GPU job that asks for GPUs may still get a change that leaves it there.
  Candidates candidates = SafeCandidates(ticket, evidence);
  std::erase_if(candidates, [](const record::CandidateChange& candidate) {
    return KindOf(candidate.change).path.has_value();
  });
  const Plan plan = ChoosePlan(evidence, candidates, ticket, policy.criteria,
                               !trial_under_way && !ticket.too_large_to_try);
  if (plan.change() != record::Change::kNone) return Explain(plan, evidence, moves);
  return {.explanation = Format("{}=gpu, as asked", kModeVariable)};
}

Choice Chooser::ByEvidence() const {
  if (evidence.Baseline() == nullptr) {
    return {.explanation = "first run of this job: profiling it as submitted"};
  }
  const auto choose = [&](bool may_try) {
    return ChoosePlan(evidence, SafeCandidates(ticket, evidence), ticket, policy.criteria,
                      may_try && !ticket.too_large_to_try);
  };
  const Plan plan = choose(!trial_under_way);
  if (plan.change() != record::Change::kNone) return Explain(plan, evidence, moves);
  if (choose(true).trial) return AsSubmitted("a trial of this job is under way");
  for (const record::Change change : Enumerators<record::Change>()) {
    if (const std::string why = WhyRevoked(change, evidence); !why.empty()) return AsSubmitted(why);
  }
  if (const std::string why = WhatHinders(evidence, ticket, policy); !why.empty()) {
    return AsSubmitted(why);
  }
  return AsSubmitted(Format("no change that is open to it does better (evidence: job {})",
                            evidence.Baseline()->job));
}

}  // namespace sadvise::placement
