#include "advisor/record/evidence.h"

#include "advisor/record/arrays.h"

namespace sadvise::record {
namespace {

// A failure takes a moment to reach the service, which may place further runs meanwhile.
constexpr double kNewsDelaySeconds = 300;

// Returns whether `run` is the second in a row.
bool CountCancellation(const RunRecord& run, RunRecord& baseline) {
  const bool cancelled = run.outcome == Outcome::kStopped && run.ending.stopped;
  if (run.outcome == Outcome::kCompleted) baseline.cancelled_changes = 0;
  return cancelled && (run.submission.trial || run.submission.settled) &&
         ++baseline.cancelled_changes >= 2;
}

bool Drifted(double before, double now) {
  return before > 0 && now > 0 && std::max(before, now) > 2 * std::min(before, now);
}

}  // namespace

const std::optional<Estimate>& OptionOf(const model::Options& options, ExecutionPath path) {
  if (path == ExecutionPath::kBatch) return options.batch;
  return path == ExecutionPath::kCpu ? options.cpu : options.gpu;
}

Estimate Scaled(Estimate estimate, double factor) {
  for (const auto member :
       {&Estimate::seconds, &Estimate::low, &Estimate::high, &Estimate::cost, &Estimate::joules})
    estimate.*member *= factor;
  return estimate;
}

std::vector<RunRecord> StillValid(std::vector<RunRecord> records, const Submission& next,
                                  std::uint32_t evidence_days) {
  std::erase_if(records, [&](const RunRecord& record) {
    return record.end_unix_seconds <= next.unix_seconds - std::int64_t{evidence_days} * 86'400 ||
           Drifted(record.submission.time_limit_minutes, next.time_limit_minutes) ||
           Drifted(record.submission.memory_mb, next.memory_mb);
  });
  return records;
}

Evidence::Evidence(const std::vector<RunRecord>& records) {
  for (RunRecord& record : FoldArrays(records)) Add(std::move(record));
}

void Evidence::Add(RunRecord record) {
  const Change change = record.Applied();
  const RunRecord* baseline = Baseline();
  const bool timed_out = record.outcome == Outcome::kStopped && record.RanToLimit();
  if (change == Change::kNone) {
    if (timed_out) record.outcome = Outcome::kCompleted;  // as far as such a job ever does
    if (record.outcome == Outcome::kCompleted) last_[change] = std::move(record);
    return;
  }
  if (timed_out && baseline != nullptr && baseline->RanToLimit() && record.ending.work > 0 &&
      record.ending.check.result != Proof::kLess) {
    record.outcome = Outcome::kCompleted;
  }
  // A cancellation or a preemption proves nothing, but the time that had passed before it may.
  const bool lost =
      baseline != nullptr &&
      record.measured.seconds >= baseline->measured.seconds * record.submission.max_slowdown;
  // So does a second one: a script may cancel its own job where it finds no GPU.
  const bool cancelled_again =
      baseline != nullptr && CountCancellation(record, last_[Change::kNone]);
  if (record.outcome == Outcome::kStopped && !timed_out && !lost && !cancelled_again) return;
  const bool new_failures = record.failed_steps && !timed_out &&
                            record.ending.check.result == Proof::kUnchecked &&
                            (baseline == nullptr || !baseline->failed_steps);
  if (record.outcome == Outcome::kStopped || new_failures) record.outcome = Outcome::kFailed;
  // A run that was under way when another failed does not undo the revocation.
  if (Last(change) != nullptr && Last(change)->outcome != Outcome::kCompleted &&
      record.submission.settled && record.ending.check.result != Proof::kConfirmed &&
      record.submission.unix_seconds - kNewsDelaySeconds <= Last(change)->end_unix_seconds) {
    return;
  }
  if (timed_out) record.failed_steps = false;
  last_[change] = std::move(record);
}

const RunRecord* Evidence::Last(Change change) const {
  const auto found = last_.find(change);
  return found != last_.end() ? &found->second : nullptr;
}

bool Evidence::Failed(Change change) const {
  return Last(change) != nullptr && Last(change)->outcome == Outcome::kFailed;
}

bool Evidence::Unproven(Change change) const {
  return Last(change) != nullptr && Last(change)->outcome == Outcome::kUnproven;
}

std::vector<RunRecord> Evidence::Records() const {
  std::vector<RunRecord> records;
  for (const auto& [change, record] : last_) records.push_back(record);
  return records;
}

std::vector<SizedRun> Evidence::SizedRuns() const {
  std::vector<SizedRun> runs;
  for (const auto& [change, record] : last_) {
    const bool only_tuned =
        record.way == ExecutionPath::kGpu && change != Change::kNone && change != Change::kToGpu;
    if (!record.submission.size || record.outcome != Outcome::kCompleted || record.RanToLimit() ||
        only_tuned)
      continue;
    const bool on_cpus = change == Change::kNone && record.submission.on_cpus;
    SizedRun& run = runs.emplace_back(SizedRun{*record.submission.size,
                                               on_cpus ? ExecutionPath::kCpu : record.way,
                                               record.measured.seconds});
    if (record.cpu) run.cpu_seconds_predicted = record.cpu->seconds / record.cpu->correction;
    if (record.batch) run.batch_seconds_predicted = record.batch->seconds;
  }
  return runs;
}

std::optional<Estimate> Evidence::Measured(Change change) const {
  const RunRecord* run = Last(change);
  const RunRecord* baseline = Baseline();
  if (run == nullptr || run->outcome != Outcome::kCompleted) return std::nullopt;
  if (baseline == nullptr || run == baseline) return run->measured;
  if (baseline->ending.work > 0 && run->ending.work > 0) {
    return Scaled(run->measured, baseline->ending.work / run->ending.work);
  }
  if (baseline->RanToLimit() || run->RanToLimit()) return std::nullopt;
  return run->measured;
}

model::Options Evidence::Known() const {
  model::Options options;
  if (const RunRecord* baseline = Baseline()) {
    options = {baseline->measured, baseline->batch, baseline->cpu};
  }
  // What a change of code would gain is true whatever a script made of SADVISE_MODE=batch.
  if (const auto batch = Measured(Change::kBatch)) options.batch = batch;
  if (Last(Change::kCpu) != nullptr && !Unproven(Change::kCpu))
    options.cpu = Measured(Change::kCpu);
  return options;
}

bool Evidence::NeedsTrace(Change change) const {
  const RunRecord* last = Last(change);
  return last == nullptr || last->agreeing_runs < 3 || last->untraced_runs >= 7;
}

}  // namespace sadvise::record
