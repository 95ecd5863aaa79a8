#include "advisor/decide/conclusion.h"

#include "advisor/decide/hints.h"
#include "advisor/decide/run_record.h"
#include "advisor/decide/way_back.h"

namespace sadvise {
namespace {

// A measured batch run corrects the savings that were predicted.
std::vector<Finding> Rescaled(std::vector<Finding> findings, const Options& options) {
  double predicted = 0;
  for (const Finding& finding : findings) predicted += finding.saving_seconds;
  const double saved =
      options.gpu && options.batch ? options.gpu->seconds - options.batch->seconds : 0;
  if (saved <= 0)
    std::erase_if(findings, [](const Finding& finding) { return finding.saving_seconds > 0; });
  for (Finding& finding : findings) {
    if (finding.saving_seconds > 0) finding.saving_seconds *= saved / predicted;
  }
  return findings;
}

std::string WhyAsSubmitted(const Ticket& ticket, const Evidence& evidence, const Conclusion& run,
                           const Policy& policy) {
  if (evidence.Baseline() == nullptr) return "no run as submitted has ended well yet";
  const Change change = run.record.Applied();
  if (std::string why = WhyRevoked(change, evidence); !why.empty()) return why;
  if (change != Change::kNone) {
    const std::string why = WhyNoWayBack(change, ticket, evidence);
    if (!why.empty()) return Format("a changed run must be able to go back, but {}", why);
    return Format("the {} path did not pay", Name(change));
  }
  for (const Change other : Enumerators<Change>()) {
    if (std::string why = WhyRevoked(other, evidence); !why.empty()) return why;
  }
  if (!ticket.obstacle.empty()) return ticket.obstacle;
  if (std::string why = WhatHinders(evidence, ticket, policy); !why.empty()) return why;
  if (run.verdict == Verdict::kCpu && !ticket.cpu_obstacle.empty()) return ticket.cpu_obstacle;
  const auto way = ParseName<Way>(Name(run.verdict));
  if (way && way != Way::kGpu && !ticket.paths.contains(*way)) {
    return Format("if it can follow {0}={1}, add --offload-paths={1}", kModeVariable, Name(*way));
  }
  return "";
}

std::string SayWhere(const ChangeOffer& offer) {
  if (offer.change == Change::kCpu) return "on CPUs";
  if (offer.change == Change::kBatch) return "on the GPU with SADVISE_MODE=batch";
  return Format("on {}", offer.gres);
}

void PlanNext(const Evidence& evidence, const Ticket& ticket, const Policy& policy,
              Conclusion& result) {
  const Plan plan = ChoosePlan(evidence, SafeOffers(ticket, evidence), ticket, policy.criteria,
                               !ticket.too_large_to_try);
  const char* lead = ticket.offload == Offload::kAuto ? "The" : "With --offload=auto, the";
  if (plan.change() == Change::kNone && ChooseMap(ticket, evidence, policy.interconnect, false)) {
    result.next = Format("{} next run has its ranks mapped by their traffic.", lead);
    return;
  }
  if (plan.change() == Change::kNone) {
    const std::string why = WhyAsSubmitted(ticket, evidence, result, policy);
    result.next = Format("{} next run goes as submitted{}{}.", lead, why.empty() ? "" : ": ", why);
    return;
  }
  result.placement = plan.change() == Change::kCpu      ? Placement::kCpu
                     : plan.change() == Change::kShared ? Placement::kSharedGpu
                                                        : Placement::kGpu;
  result.next =
      Format("{} next run {} {}.", lead, plan.trial ? "is tried" : "stays", SayWhere(plan.offer));
}

}  // namespace

Conclusion Conclude(const Run& run, const Analysis& analysis, const std::optional<Ticket>& ticket,
                    const Policy& policy, const std::optional<NetworkUse>& network) {
  Ticket told = ticket.value_or(Ticket{});
  const Evidence earlier(told.earlier);
  const Change change = RunRecord{.way = told.way, .submission = told.submission}.Applied();
  const RunRecord* before = earlier.Last(change);
  Conclusion result{.record = RecordOf(run, analysis, told, earlier),
                    .size = told.submission.size,
                    .sizes = told.sizes};
  RunRecord& record = result.record;
  record.network = network;
  if (network && (!told.may_map || change != Change::kNone)) record.network->mappable_ranks = 0;
  for (RunRecord& first : told.earlier) {
    if (!told.submission.second_start || first.job != record.job) continue;
    result.acquitted = Acquitted(first, record);
    first = result.acquitted.value_or(first);
  }
  const auto evidence_with = [&](RunRecord last) {
    last.ending.array_job = 0;  // a task's report takes it for the whole
    std::vector<RunRecord> records = told.earlier;
    records.push_back(std::move(last));
    return Evidence(records);
  };
  // A run on whole GPUs that failed is no evidence for the next, but is worth advice as far as it
  // went.
  RunRecord shown = record;
  if (shown.way == Way::kGpu) {
    shown.ending.check = {};
    shown.outcome = Outcome::kCompleted;
    shown.submission.applied.change = Change::kNone;
  }
  const Evidence advised = evidence_with(shown);
  const RunRecord* baseline = advised.Baseline();
  result.options = advised.Known();
  if (change == Change::kToGpu && earlier.Baseline() != nullptr) {
    result.options.cpu = earlier.Baseline()->measured;
  } else if (change != Change::kToGpu && change != Change::kFewerGpus) {
    result.options = Billed(result.options, told);
  }
  if (baseline == nullptr) {
    result.doubt = "There is no run as submitted to compare this one with.";
  } else if (record.way == Way::kGpu && !analysis.unseen.empty() && record.untraced_runs == 0) {
    result.doubt = analysis.unseen;
    result.findings = analysis.findings;
    if (run.resources.gpus == 0) result.options = {.cpu = record.measured};
  } else {
    result.findings = Rescaled(baseline->findings, result.options);
    result.verdict = Judge(result.options, policy.criteria);
    if (record.way != Way::kGpu) result.evidence_job = baseline->job;
  }
  if (!ticket) return result;

  record.verdict = result.verdict;
  if (!told.untraced && analysis.unseen.empty()) {
    const bool agrees = before != nullptr && before->verdict == record.verdict;
    record.agreeing_runs = agrees ? before->agreeing_runs + 1 : 1;
  }
  PlanNext(evidence_with(record), told, policy, result);
  return result;
}

}  // namespace sadvise
