#include "advisor/decide/conclusion.h"

#include <csignal>

#include "advisor/decide/decide.h"

namespace sadvise {
namespace {

// Assumed: a run that differs by this factor from the one before may have changed, and is no longer
// settled.
constexpr double kDrift = 1.25;

Outcome OutcomeOf(const Run& run) {
  if (run.usage.told_to_stop || run.exit_code == 128 + SIGTERM) return Outcome::kStopped;
  return run.exit_code == 0 ? Outcome::kCompleted : Outcome::kFailed;
}

RunRecord RecordOf(const Run& run, const Analysis& analysis, const Ticket& ticket) {
  RunRecord record{.identity = ticket.identity,
                   .token = ticket.token,
                   .job = run.job ? run.job->id : 0,
                   .end_unix_seconds = static_cast<std::int64_t>(run.end_unix_ns / 1'000'000'000),
                   .way = ticket.way,
                   .outcome = OutcomeOf(run),
                   .failed_steps = run.failed_steps,
                   .measured = analysis.measured};
  if (ticket.way == Way::kGpu) {
    record.batch = analysis.batch;
    record.cpu = analysis.cpu;
    record.findings = analysis.findings;
    record.batch_size = analysis.batch_size;
  }
  return record;
}

// An untraced run takes over the predictions of the run before it, scaled to its own time.
void Inherit(RunRecord& record, const RunRecord& before) {
  const double ratio =
      before.measured.seconds > 0 ? record.measured.seconds / before.measured.seconds : 1;
  const auto scaled = [&](std::optional<Estimate> option) {
    for (const auto member : {&Estimate::seconds, &Estimate::low, &Estimate::high, &Estimate::cost,
                              &Estimate::joules}) {
      if (option) (*option).*member *= ratio;
    }
    return option;
  };
  record.batch = scaled(before.batch);
  record.cpu = scaled(before.cpu);
  record.findings = before.findings;
  record.batch_size = before.batch_size;
  record.untraced_runs = before.untraced_runs + 1;
  record.agreeing_runs = std::max(ratio, 1 / ratio) < kDrift ? before.agreeing_runs : 0;
}

// A measured batch run corrects the savings that were predicted.
std::vector<Finding> Rescaled(std::vector<Finding> findings, const Options& options) {
  if (!options.gpu || !options.batch || options.batch->seconds >= options.gpu->seconds) return {};
  double predicted = 0;
  for (const Finding& finding : findings) predicted += finding.saving_seconds;
  if (predicted <= 0) return {};
  for (Finding& finding : findings) {
    finding.saving_seconds *= (options.gpu->seconds - options.batch->seconds) / predicted;
  }
  return findings;
}

std::string WhyAsSubmitted(const Ticket& ticket, const Evidence& evidence, Verdict verdict) {
  if (ticket.way != Way::kGpu && evidence.Last(Way::kGpu) != nullptr) {
    return Format("the {} path {}", Name(ticket.way),
                  evidence.Failed(ticket.way) ? "failed" : "did not pay");
  }
  if (evidence.Last(Way::kGpu) == nullptr) return "it has not yet completed that way";
  if (!ticket.obstacle.empty()) return ticket.obstacle;
  const bool wants_cpus =
      verdict == Verdict::kCpu || (verdict == Verdict::kBatch && ticket.paths.contains(Way::kCpu));
  if (wants_cpus && !ticket.cpu_obstacle.empty()) return ticket.cpu_obstacle;
  const auto way = ParseName<Way>(Name(verdict));
  if (way && way != Way::kGpu && !ticket.paths.contains(*way)) {
    return Format("if it can follow {0}={1}, add --offload-paths={1}", kModeVariable, Name(*way));
  }
  return "";
}

std::string SayNext(const Plan& plan, const Ticket& ticket, const Evidence& evidence,
                    Verdict verdict) {
  const char* lead = ticket.offload == Offload::kAuto ? "The" : "With --offload=auto, the";
  if (plan.way == Way::kGpu) {
    const std::string why = WhyAsSubmitted(ticket, evidence, verdict);
    return Format("{} next run goes as submitted{}{}.", lead, why.empty() ? "" : ": ", why);
  }
  return Format("{} next run {} {}.", lead, plan.trial ? "is tried" : "stays",
                plan.way == Way::kCpu ? "on CPUs" : "on the GPU with SADVISE_MODE=batch");
}

}  // namespace

Conclusion Conclude(const Run& run, const Analysis& analysis, const std::optional<Ticket>& ticket,
                    const Criteria& criteria) {
  const Ticket told = ticket.value_or(Ticket{});
  Conclusion result{.record = RecordOf(run, analysis, told)};
  RunRecord& record = result.record;
  const Evidence earlier(told.earlier, record.end_unix_seconds);
  const RunRecord* before = earlier.Last(record.way);
  if (told.untraced && before != nullptr) Inherit(record, *before);
  const auto evidence_with = [&](const RunRecord& last) {
    std::vector<RunRecord> records = told.earlier;
    records.push_back(last);
    return Evidence(records, record.end_unix_seconds);
  };
  // A run as submitted that failed is no evidence for the next, but is worth advice as far as it
  // went.
  RunRecord shown = record;
  if (shown.way == Way::kGpu) shown.outcome = Outcome::kCompleted;
  const Evidence advised = evidence_with(shown);
  const RunRecord* baseline = advised.Last(Way::kGpu);
  result.options = advised.Known();
  if (baseline == nullptr) {
    result.doubt = "There is no run as submitted to compare this one with.";
  } else if (record.way == Way::kGpu && !analysis.unseen.empty() && record.untraced_runs == 0) {
    result.doubt = analysis.unseen;
    if (run.resources.gpus == 0) result.options = {.cpu = analysis.measured};
  } else {
    result.findings = Rescaled(baseline->findings, result.options);
    result.verdict = Judge(result.options, criteria);
    if (record.way != Way::kGpu) result.evidence_job = baseline->job;
  }
  if (!ticket) return result;

  record.verdict = result.verdict;
  if (!told.untraced && analysis.unseen.empty()) {
    const bool agrees = before != nullptr && before->verdict == record.verdict;
    record.agreeing_runs = agrees ? before->agreeing_runs + 1 : 1;
  }

  const Evidence evidence = evidence_with(record);
  const Plan plan = evidence.Next(OpenPaths(told), criteria);
  if (plan.way != Way::kGpu)
    result.placement = plan.way == Way::kCpu ? Placement::kCpu : Placement::kGpu;
  result.next = SayNext(plan, told, evidence, result.verdict);
  return result;
}

}  // namespace sadvise
