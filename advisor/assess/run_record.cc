#include "advisor/assess/run_record.h"

#include <algorithm>

#include "advisor/placement/change_kind.h"
#include "common/base/quantities.h"

namespace sadvise::assess {
namespace {

// Assumed: a run that differs by this factor from the one before may have changed, and is no longer
// settled.
constexpr double kDrift = 1.25;
constexpr double kWholeRun = 0.8;
constexpr double kWholeWork = 0.9;
// Assumed: well under what a CUDA context takes.
constexpr std::uint64_t kIdleMemoryBytes = std::uint64_t{64} << 20;

// An exit code of 143 is no cancellation: `srun -K` ends with it too.
record::Outcome OutcomeOf(const Run& run, const record::RunEnd& ending) {
  if (ending.overran) return record::Outcome::kFailed;
  if (ending.stopped || run.usage.told_to_stop) return record::Outcome::kStopped;
  if (run.exit_code != 0 || ending.check.result == record::Proof::kLess)
    return record::Outcome::kFailed;
  return run.job && run.job->restart > 0 ? record::Outcome::kStopped : record::Outcome::kCompleted;
}

bool IsConfirmed(const record::RunRecord* run) {
  return run != nullptr && run->ending.check.result == record::Proof::kConfirmed;
}

// A second start may have gone on from what the first had done.
bool StartedAfresh(const record::RunRecord& second, const record::RunRecord* baseline) {
  if (baseline == nullptr || second.ending.array_job != 0) return false;
  if (baseline->habits && second.habits && baseline->habits->launches > 0)
    return second.habits->launches >= kWholeRun * baseline->habits->launches;
  return second.measured.seconds >= kWholeRun * baseline->measured.seconds;
}

record::WorkCheck CheckEffect(const record::RunRecord& baseline, const record::RunRecord& run) {
  const auto check = placement::KindOf(run.Applied()).check_effect;
  return check != nullptr ? check(baseline, run) : record::WorkCheck{record::Proof::kSame};
}

// The node has compared the signs of work. Only the merged profile shows whether a change took
// effect.
void RequireProof(const Run& run, record::RunRecord& record, const record::RunRecord* baseline) {
  record::WorkCheck& check = record.ending.check;
  // What a run wrote before it broke off is no reason, and nothing to confirm.
  const bool broke_off = run.exit_code != 0 || record.outcome == record::Outcome::kStopped;
  if (record.ending.overran || (broke_off && !record.RanToLimit())) check = {};
  if (record.outcome != record::Outcome::kCompleted || record.Applied() == record::Change::kNone)
    return;
  if (check.result != record::Proof::kConfirmed && baseline != nullptr) {
    const record::WorkCheck effect = CheckEffect(*baseline, record);
    if (effect.result != record::Proof::kSame && effect.result != record::Proof::kUnchecked)
      check = effect;
  }
  if (check.result == record::Proof::kSame)
    record.failed_steps = false;  // as in `srun gpu || srun cpu`
  if (check.result == record::Proof::kUnchecked)
    check = {record::Proof::kUnclear, "its work could not be checked"};
  if (check.result == record::Proof::kUnclear || check.result == record::Proof::kIgnored)
    record.outcome = record::Outcome::kUnproven;
}

record::GpuUse GpuUseOf(const Run& run, const model::Analysis& analysis) {
  record::GpuUse use{.held = run.resources.gpus};
  if (run.device) use.model = run.device->name;
  if (!run.usage.gpus.empty() && !run.usage.gpus.front().name.empty())
    use.model = run.usage.gpus.front().name;
  if (analysis.unseen.empty() && run.WallSeconds() > 0) {
    use.copy_share = analysis.split.copy / run.WallSeconds();
  }
  const auto& gpus = run.usage.gpus;
  if (gpus.empty() || gpus.size() != use.held ||
      !std::ranges::all_of(gpus, [](const GpuReading& gpu) { return gpu.busy_share.has_value(); }))
    return use;
  use.busy_share = 0;
  std::uint32_t touched = 0;
  for (const GpuReading& gpu : gpus) {
    use.peak_memory_mb = std::max(use.peak_memory_mb, gpu.peak_memory_bytes >> 20);
    use.busy_share = std::max(use.busy_share, *gpu.busy_share);
    touched += *gpu.busy_share > 0 || gpu.peak_memory_bytes > kIdleMemoryBytes ? 1 : 0;
  }
  // A program that works on its third GPU alone still needs three.
  for (const DeviceGroup& group : run.observed.devices) {
    use.needed = std::max({use.needed, touched, group.device + 1});
  }
  return use;
}

void Inherit(record::RunRecord& record, const record::RunRecord& before) {
  const double ratio =
      before.measured.seconds > 0 ? record.measured.seconds / before.measured.seconds : 1;
  record.habits = before.habits;
  if (record.ending.signs && before.ending.signs)
    record.ending.signs->gpu_programs = before.ending.signs->gpu_programs;
  // It may have been fixed, and the advice from before would then be wrong.
  if (record.Applied() == record::Change::kNone && ratio * kDrift < 1) return;
  if (before.batch) record.batch = record::Scaled(*before.batch, ratio);
  if (before.cpu) record.cpu = record::Scaled(*before.cpu, ratio);
  record.findings = before.findings;
  for (model::Finding& finding : record.findings) finding.saving_seconds *= ratio;
  record.batch_size = before.batch_size;
  if (std::max(ratio, 1 / ratio) < kDrift) record.speedups = before.speedups;
  record.gpus.copy_share = before.gpus.copy_share;
  record.untraced_runs = before.untraced_runs + 1;
  record.agreeing_runs = std::max(ratio, 1 / ratio) < kDrift ? before.agreeing_runs : 0;
}

}  // namespace

record::WorkCheck CheckWork(const record::Ticket& ticket) {
  const record::Evidence earlier(ticket.earlier);
  const record::Change change =
      record::RunRecord{.way = ticket.way, .submission = ticket.submission}.Applied();
  if (change == record::Change::kNone || !ticket.ending.signs) return {};
  const record::WorkSigns& signs = *ticket.ending.signs;
  const record::RunRecord* before = earlier.Last(change);
  const record::RunRecord* bar = IsConfirmed(before) ? before : earlier.Baseline();
  if (bar == nullptr || !bar->ending.signs)
    return {record::Proof::kUnclear, "there is no run as submitted to compare it with"};
  const auto& tasks = bar->ending.task_signs;
  const auto same_task = std::ranges::find(tasks, signs.task, &record::WorkSigns::task);
  const bool has_own = ticket.submission.array_tasks > 0 && same_task != tasks.end();
  record::WorkSigns expected = has_own ? *same_task : *bar->ending.signs;
  if (ticket.submission.array_tasks == 0) expected.task_bytes = 0;
  record::WorkCheck check = record::CompareWork(expected, signs);
  // An application's own account speaks only for its part of the job, so it cannot clear a run.
  if (const double work = ticket.ending.rate.Work(), had = bar->ending.rate.Work();
      ticket.submission.array_tasks == 0 && work > 0 && work < kWholeWork * had) {
    check = {record::Proof::kLess,
             Format("by its own account it did {} of the work", FormatShare(work / had))};
  }
  return bar == before && check.result != record::Proof::kLess
             ? record::WorkCheck{record::Proof::kConfirmed}
             : check;
}

std::optional<record::RunRecord> ClearedTrial(const record::RunRecord& first,
                                              const record::RunRecord& second) {
  const auto& bar = second.ending.signs;
  if (second.outcome != record::Outcome::kCompleted || !first.submission.trial ||
      !first.MayBeConfirmed() || !first.ending.signs || !bar ||
      record::CompareWork(*bar, *first.ending.signs).result != record::Proof::kSame ||
      CheckEffect(second, first).result != record::Proof::kSame) {
    return std::nullopt;
  }
  record::RunRecord record = first;
  record.outcome = record::Outcome::kCompleted;
  record.ending.check = {record::Proof::kSame};
  return record;
}

record::RunRecord RecordOf(const Run& run, const model::Analysis& analysis,
                           const record::Ticket& ticket, const record::Evidence& earlier) {
  const std::optional<double> billing = ticket.submission.applied.billing;
  record::RunRecord record{
      .identity = ticket.identity,
      .token = ticket.token,
      .job = run.job ? run.job->id : 0,
      .end_unix_seconds = static_cast<std::int64_t>(run.end_unix_ns / 1'000'000'000),
      .way = ticket.way,
      .outcome = OutcomeOf(run, ticket.ending),
      .failed_steps = run.failed_steps,
      .measured = placement::Billed(analysis.measured, billing),
      .submission = ticket.submission,
      .ending = ticket.ending,
      .gpus = GpuUseOf(run, analysis)};
  if (ticket.way == ExecutionPath::kGpu) {
    if (analysis.batch) record.batch = placement::Billed(*analysis.batch, billing);
    if (analysis.cpu) record.cpu = placement::Billed(*analysis.cpu, ticket.cpu.billing);
    record.findings = analysis.findings;
    record.batch_size = analysis.batch_size;
    record.cores = model::CoreUseOf(run, analysis.host_seconds);
    record.speedups = analysis.speedups;
  }
  if (run.work.kernels.count > 0) record.habits = record::CallCountsOf(run.work);
  const record::RunRecord* before = earlier.Last(record.Applied());
  if (ticket.untraced && before != nullptr) Inherit(record, *before);
  RequireProof(run, record, earlier.Baseline());
  // What its owner confirmed stays the bar, or each run could do a little less than the last.
  if (IsConfirmed(&record) && before != nullptr) record.ending.signs = before->ending.signs;
  if (ticket.submission.second_start && record.outcome == record::Outcome::kStopped &&
      !run.usage.told_to_stop && StartedAfresh(record, earlier.Baseline())) {
    record.outcome = record::Outcome::kCompleted;
  }
  return record;
}

}  // namespace sadvise::assess
