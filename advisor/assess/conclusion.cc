#include "advisor/assess/conclusion.h"

#include <algorithm>

#include "advisor/assess/run_record.h"
#include "advisor/model/finding_rules.h"
#include "advisor/placement/rollback_plan.h"
#include "advisor/placement/speedups.h"
#include "common/base/quantities.h"

namespace sadvise::assess {
namespace {

// A measured batch run corrects the savings that were predicted.
std::vector<model::Finding> Rescaled(std::vector<model::Finding> findings,
                                     const model::Options& options) {
  double predicted = 0;
  for (const model::Finding& finding : findings) predicted += model::BatchSavingSeconds(finding);
  const double saved =
      options.gpu && options.batch ? options.gpu->seconds - options.batch->seconds : 0;
  if (saved <= 0)
    std::erase_if(findings, [](const model::Finding& finding) {
      return model::BatchSavingSeconds(finding) > 0;
    });
  for (model::Finding& finding : findings) {
    if (model::BatchSavingSeconds(finding) > 0) finding.saving_seconds *= saved / predicted;
  }
  return findings;
}

// Assumed: a fix on the host gives from half of its saving to a fifth more.
std::optional<Estimate> Improved(const Conclusion& conclusion) {
  const model::Options& options = conclusion.options;
  if (!options.gpu || options.gpu->basis != Basis::kMeasured) return options.gpu;
  const Estimate base = options.batch && options.batch->seconds <= options.gpu->seconds
                            ? *options.batch
                            : *options.gpu;
  double saved = 0;
  for (const model::Finding& finding : conclusion.findings)
    saved += model::GpuSavingSeconds(finding);
  if (saved <= 0 || base.seconds <= 0) return base;
  Estimate improved = record::Scaled(base, std::max(0.0, 1 - saved / base.seconds));
  improved.low = std::max(base.low - 1.2 * saved, improved.seconds / 2);
  improved.high = std::max(base.high - saved / 2, improved.seconds);
  improved.basis = Basis::kModelled;
  return improved;
}

void JudgeCpuJob(const model::Analysis& analysis, const model::Criteria& criteria,
                 Conclusion& result) {
  result.options = {.cpu = result.record.measured};
  if (!analysis.on_gpu) return;
  result.options.gpu = analysis.on_gpu->time;
  const bool pays = std::ranges::count(result.findings, model::FindingKind(model::kOffload),
                                       &model::Finding::kind) > 0 &&
                    model::BestChange(analysis.measured, {analysis.on_gpu->time}, criteria);
  result.verdict = pays ? model::Verdict::kGpu : model::Verdict::kCpu;
  result.doubt.clear();
}

std::string WhyAsSubmitted(const record::Ticket& ticket, const record::Evidence& evidence,
                           const Conclusion& run, const policy::Policy& policy) {
  if (evidence.Baseline() == nullptr) return "no run as submitted has ended well yet";
  const record::Change change = run.record.Applied();
  if (std::string why = placement::WhyRevoked(change, evidence); !why.empty()) return why;
  if (change != record::Change::kNone) {
    const std::string why = placement::WhyNoRollback(change, ticket, evidence);
    if (!why.empty()) return Format("a changed run must be able to go back, but {}", why);
    return Format("the {} path did not pay", Name(change));
  }
  for (const record::Change other : Enumerators<record::Change>()) {
    if (std::string why = placement::WhyRevoked(other, evidence); !why.empty()) return why;
  }
  if (!ticket.obstacle.empty()) return ticket.obstacle;
  if (std::string why = placement::WhatHinders(evidence, ticket, policy); !why.empty()) return why;
  if (ticket.submission.on_cpus) return "";
  if (run.verdict == model::Verdict::kCpu && !ticket.cpu_obstacle.empty())
    return ticket.cpu_obstacle;
  const auto way = ParseName<ExecutionPath>(Name(run.verdict));
  if (way && way != ExecutionPath::kGpu && !ticket.paths.contains(*way)) {
    return Format("if it can follow {0}={1}, add --offload-paths={1}", kModeVariable, Name(*way));
  }
  return "";
}

std::string DescribeSpeedupResult(const record::RunRecord& run, const record::RunRecord* baseline) {
  if (run.submission.applied.Speedups().empty() || baseline == nullptr ||
      run.outcome != record::Outcome::kCompleted)
    return "";
  return Format("With {} it took {}, against {} as submitted in job {}.",
                placement::DescribeSpeedups(run.submission.applied),
                FormatDuration(run.measured.seconds), FormatDuration(baseline->measured.seconds),
                baseline->job);
}

void PlanNext(const record::Evidence& evidence, const record::Ticket& ticket,
              const policy::Policy& policy, Conclusion& result) {
  placement::Plan plan =
      placement::ChoosePlan(evidence, placement::SafeCandidates(ticket, evidence), ticket,
                            policy.criteria, !ticket.too_large_to_try);
  if (plan.change() != record::Change::kNone) {
    const std::optional<ExecutionPath> path = placement::KindOf(plan.change()).path;
    result.placement = path == ExecutionPath::kCpu      ? Placement::kCpu
                       : path == ExecutionPath::kShared ? Placement::kSharedGpu
                                                        : Placement::kGpu;
  } else if (const auto choice = placement::Chooser{ticket, {}, evidence, policy}.LastResort()) {
    plan = choice->plan;
  }
  const char* lead = ticket.offload == Offload::kAuto ? "The" : "With --offload=auto, the";
  if (plan.change() == record::Change::kNone) {
    const std::string why = WhyAsSubmitted(ticket, evidence, result, policy);
    result.next = Format("{} next run goes as submitted{}{}.", lead, why.empty() ? "" : ": ", why);
    return;
  }
  result.next =
      Format("{} next run {}.", lead, placement::KindOf(plan.change()).describe_next_run(plan));
  for (const record::RunRecord& run : evidence.Records()) {
    if (run.job == result.record.job && run.MayBeConfirmed())
      result.next += Format(" Note that {}.", placement::WhyRevoked(run.Applied(), evidence));
  }
}

}  // namespace

Conclusion Conclude(const Run& run, const model::Analysis& analysis,
                    const std::optional<record::Ticket>& ticket, const policy::Policy& policy,
                    const std::optional<record::NetworkUse>& network) {
  record::Ticket told = ticket.value_or(record::Ticket{});
  const record::Evidence earlier(told.earlier);
  const record::Change change =
      record::RunRecord{.way = told.way, .submission = told.submission}.Applied();
  const record::RunRecord* before = earlier.Last(change);
  Conclusion result{.record = RecordOf(run, analysis, told, earlier),
                    .size = told.submission.size,
                    .sizes = told.sizes};
  record::RunRecord& record = result.record;
  record.network = network;
  if (network && (!told.may_map || change != record::Change::kNone))
    record.network->mappable_ranks = 0;
  for (record::RunRecord& first : told.earlier) {
    if (!told.submission.second_start || first.job != record.job) continue;
    result.cleared_trial = ClearedTrial(first, record);
    first = result.cleared_trial.value_or(first);
  }
  const auto evidence_with = [&](record::RunRecord last) {
    last.ending.array_job = 0;  // a task's report takes it for the whole
    std::vector<record::RunRecord> records = told.earlier;
    records.push_back(std::move(last));
    return record::Evidence(records);
  };
  // A run on whole GPUs that failed is no evidence for the next, but is worth advice as far as it
  // went.
  record::RunRecord shown = record;
  if (shown.way == ExecutionPath::kGpu) {
    shown.ending.check = {};
    shown.outcome = record::Outcome::kCompleted;
    shown.submission.applied.change = record::Change::kNone;
  }
  const record::Evidence advised = evidence_with(shown);
  const record::RunRecord* baseline = advised.Baseline();
  result.options = advised.Known();
  if (change == record::Change::kToGpu && earlier.Baseline() != nullptr) {
    result.options.cpu = earlier.Baseline()->measured;
  } else if (change != record::Change::kToGpu && change != record::Change::kFewerGpus &&
             told.submission.applied.cores == 0) {
    result.options = placement::Billed(result.options, told);
  }
  if (baseline == nullptr) {
    result.doubt = "There is no run as submitted to compare this one with.";
  } else if (record.way == ExecutionPath::kGpu && !analysis.unseen.empty() &&
             record.untraced_runs == 0) {
    result.doubt = analysis.unseen;
    result.findings = analysis.findings;
    if (run.resources.gpus == 0) JudgeCpuJob(analysis, policy.criteria, result);
  } else {
    result.findings = Rescaled(baseline->findings, result.options);
    result.verdict = model::Judge(result.options, policy.criteria);
    if (record.way != ExecutionPath::kGpu) result.evidence_job = baseline->job;
  }
  result.improved = Improved(result);
  if (!ticket) return result;

  result.speedup_result = DescribeSpeedupResult(record, earlier.Baseline());
  record.verdict = result.verdict;
  if (!told.untraced && analysis.unseen.empty()) {
    const bool agrees = before != nullptr && before->verdict == record.verdict;
    record.agreeing_runs = agrees ? before->agreeing_runs + 1 : 1;
  }
  PlanNext(evidence_with(record), told, policy, result);
  return result;
}

}  // namespace sadvise::assess
