#include "advisor/decide/evidence.h"

namespace sadvise {

const std::optional<Estimate>& OptionOf(const Options& options, Way way) {
  if (way == Way::kBatch) return options.batch;
  return way == Way::kCpu ? options.cpu : options.gpu;
}

Evidence::Evidence(const std::vector<RunRecord>& records, std::int64_t now_unix_seconds) {
  for (const RunRecord& record : records) {
    if (record.end_unix_seconds > now_unix_seconds - kEvidenceLifeSeconds) Add(record);
  }
}

void Evidence::Add(const RunRecord& record) {
  if (record.way == Way::kGpu) {
    if (record.outcome == Outcome::kCompleted) last_[Way::kGpu] = record;
    return;
  }
  // A cancellation proves nothing, and looks like the time limit. But a run that was stopped after
  // the GPU would have finished has lost either way.
  const RunRecord* baseline = Last(Way::kGpu);
  const bool outlasted =
      baseline != nullptr && record.measured.seconds > baseline->measured.seconds;
  if (record.outcome == Outcome::kStopped && !outlasted) return;
  RunRecord& kept = last_[record.way] = record;
  const bool new_failures = record.failed_steps && (baseline == nullptr || !baseline->failed_steps);
  if (record.outcome == Outcome::kStopped || new_failures) kept.outcome = Outcome::kFailed;
}

const RunRecord* Evidence::Last(Way way) const {
  const auto found = last_.find(way);
  return found != last_.end() ? &found->second : nullptr;
}

std::vector<RunRecord> Evidence::Records() const {
  std::vector<RunRecord> records;
  for (const auto& [way, record] : last_) records.push_back(record);
  return records;
}

bool Evidence::Failed(Way way) const {
  return Last(way) != nullptr && Last(way)->outcome != Outcome::kCompleted;
}

bool Evidence::NeedsTrace(Way way) const {
  return Last(way) == nullptr || Last(way)->agreeing_runs < 3 || Last(way)->untraced_runs >= 7;
}

Options Evidence::Known() const {
  Options options;
  if (const RunRecord* baseline = Last(Way::kGpu)) {
    options = {baseline->measured, baseline->batch, baseline->cpu};
  }
  const auto replace = [&](Way way, std::optional<Estimate>& option) {
    if (Last(way) != nullptr) option = Last(way)->measured;
    if (Failed(way)) option.reset();
  };
  replace(Way::kBatch, options.batch);
  replace(Way::kCpu, options.cpu);
  return options;
}

Plan Evidence::Next(const std::set<Way>& paths, const Criteria& criteria, bool may_try) const {
  Options options = Known();
  const auto open = [&](Way way) {
    return paths.contains(way) && (may_try || Last(way) != nullptr);
  };
  if (!open(Way::kBatch)) options.batch.reset();
  if (!open(Way::kCpu)) options.cpu.reset();
  const Way way = ParseName<Way>(Name(Judge(options, criteria))).value_or(Way::kGpu);
  return {way, way != Way::kGpu && Last(way) == nullptr};
}

}  // namespace sadvise
