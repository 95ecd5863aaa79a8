#include "advisor/decide/run_record.h"

#include <algorithm>

#include "advisor/decide/plan.h"

namespace sadvise {
namespace {

// Assumed: a run that differs by this factor from the one before may have changed, and is no longer
// settled.
constexpr double kDrift = 1.25;
constexpr double kWholeRun = 0.8;
// Assumed: well under what a CUDA context takes.
constexpr std::uint64_t kIdleMemoryBytes = std::uint64_t{64} << 20;

// An exit code of 143 is no cancellation: `srun -K` ends with it too.
Outcome OutcomeOf(const Run& run, const RunEnd& ending) {
  if (ending.overran) return Outcome::kFailed;
  if (ending.stopped || run.usage.told_to_stop) return Outcome::kStopped;
  if (run.exit_code != 0 || ending.check.result == Proof::kLess) return Outcome::kFailed;
  return run.job && run.job->restart > 0 ? Outcome::kStopped : Outcome::kCompleted;
}

bool IsConfirmed(const RunRecord* run) {
  return run != nullptr && run->ending.check.result == Proof::kConfirmed;
}

// A second start may have gone on from what the first had done.
bool StartedAfresh(const RunRecord& second, const RunRecord* baseline) {
  if (baseline == nullptr || second.ending.array_job != 0) return false;
  if (baseline->habits && second.habits && baseline->habits->launches > 0)
    return second.habits->launches >= kWholeRun * baseline->habits->launches;
  return second.measured.seconds >= kWholeRun * baseline->measured.seconds;
}

// The node has compared the signs of work. Only the merged profile shows whether it batched.
void RequireProof(const Run& run, RunRecord& record, const RunRecord* baseline) {
  WorkCheck& check = record.ending.check;
  // What a run wrote before it broke off is no reason, and nothing to confirm.
  const bool broke_off = run.exit_code != 0 || record.outcome == Outcome::kStopped;
  if (record.ending.overran || (broke_off && !record.RanToLimit())) check = {};
  if (record.outcome != Outcome::kCompleted || record.Applied() == Change::kNone) return;
  if (record.way == Way::kBatch && check.result != Proof::kConfirmed && baseline != nullptr &&
      baseline->habits) {
    if (!record.habits && record.untraced_runs == 0) {
      check = {Proof::kUnclear, "no work on the GPU was seen"};
    } else if (record.habits && !HasBatched(*baseline->habits, *record.habits)) {
      check = {Proof::kIgnored, "it used the GPU just as it did without SADVISE_MODE=batch"};
    }
  }
  if (check.result == Proof::kSame) record.failed_steps = false;  // as in `srun gpu || srun cpu`
  if (check.result == Proof::kUnchecked) check = {Proof::kUnclear, "its work could not be checked"};
  if (check.result == Proof::kUnclear || check.result == Proof::kIgnored)
    record.outcome = Outcome::kUnproven;
}

GpuUse GpuUseOf(const Run& run, const Analysis& analysis) {
  GpuUse use{.held = run.resources.gpus};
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

void Inherit(RunRecord& record, const RunRecord& before) {
  const double ratio =
      before.measured.seconds > 0 ? record.measured.seconds / before.measured.seconds : 1;
  if (before.batch) record.batch = Scaled(*before.batch, ratio);
  if (before.cpu) record.cpu = Scaled(*before.cpu, ratio);
  record.findings = before.findings;
  record.batch_size = before.batch_size;
  record.habits = before.habits;
  if (record.ending.signs && before.ending.signs)
    record.ending.signs->gpu_programs = before.ending.signs->gpu_programs;
  record.gpus.copy_share = before.gpus.copy_share;
  record.untraced_runs = before.untraced_runs + 1;
  record.agreeing_runs = std::max(ratio, 1 / ratio) < kDrift ? before.agreeing_runs : 0;
}

}  // namespace

WorkCheck CheckWork(const Ticket& ticket) {
  const Evidence earlier(ticket.earlier);
  const Change change = RunRecord{.way = ticket.way, .submission = ticket.submission}.Applied();
  if (change == Change::kNone || !ticket.ending.signs) return {};
  const WorkSigns& signs = *ticket.ending.signs;
  const RunRecord* before = earlier.Last(change);
  const RunRecord* bar = IsConfirmed(before) ? before : earlier.Baseline();
  if (bar == nullptr || !bar->ending.signs)
    return {Proof::kUnclear, "there is no run as submitted to compare it with"};
  const auto& tasks = bar->ending.task_signs;
  const auto same_task = std::ranges::find(tasks, signs.task, &WorkSigns::task);
  const bool has_own = ticket.submission.array_tasks > 0 && same_task != tasks.end();
  WorkSigns expected = has_own ? *same_task : *bar->ending.signs;
  if (ticket.submission.array_tasks == 0) expected.task_bytes = 0;
  const WorkCheck check = CompareWork(expected, signs);
  return bar == before && check.result != Proof::kLess ? WorkCheck{Proof::kConfirmed} : check;
}

std::optional<RunRecord> Acquitted(const RunRecord& first, const RunRecord& second) {
  const auto& bar = second.ending.signs;
  if (second.outcome != Outcome::kCompleted || !first.submission.trial || !first.MayBeConfirmed() ||
      !first.ending.signs || !bar ||
      CompareWork(*bar, *first.ending.signs).result != Proof::kSame ||
      (first.way == Way::kBatch &&
       !(first.habits && second.habits && HasBatched(*second.habits, *first.habits)))) {
    return std::nullopt;
  }
  RunRecord record = first;
  record.outcome = Outcome::kCompleted;
  record.ending.check = {Proof::kSame};
  return record;
}

RunRecord RecordOf(const Run& run, const Analysis& analysis, const Ticket& ticket,
                   const Evidence& earlier) {
  const std::optional<double> billing = ticket.submission.applied.billing;
  RunRecord record{.identity = ticket.identity,
                   .token = ticket.token,
                   .job = run.job ? run.job->id : 0,
                   .end_unix_seconds = static_cast<std::int64_t>(run.end_unix_ns / 1'000'000'000),
                   .way = ticket.way,
                   .outcome = OutcomeOf(run, ticket.ending),
                   .failed_steps = run.failed_steps,
                   .measured = Billed(analysis.measured, billing),
                   .submission = ticket.submission,
                   .ending = ticket.ending,
                   .gpus = GpuUseOf(run, analysis)};
  if (ticket.way == Way::kGpu) {
    if (analysis.batch) record.batch = Billed(*analysis.batch, billing);
    if (analysis.cpu) record.cpu = Billed(*analysis.cpu, ticket.cpu.billing);
    record.findings = analysis.findings;
    record.batch_size = analysis.batch_size;
  }
  if (run.work.kernels.count > 0) record.habits = HabitsOf(run.work);
  const RunRecord* before = earlier.Last(record.Applied());
  if (ticket.untraced && before != nullptr) Inherit(record, *before);
  RequireProof(run, record, earlier.Baseline());
  // What its owner confirmed stays the bar, or each run could do a little less than the last.
  if (IsConfirmed(&record) && before != nullptr) record.ending.signs = before->ending.signs;
  if (ticket.submission.second_start && record.outcome == Outcome::kStopped &&
      !run.usage.told_to_stop && StartedAfresh(record, earlier.Baseline())) {
    record.outcome = Outcome::kCompleted;
  }
  return record;
}

}  // namespace sadvise
