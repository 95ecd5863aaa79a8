// What the runs of one job show.
#pragma once

#include <map>

#include "advisor/record/record.h"

namespace sadvise::record {

// Keeps the last run that proves something, of each change and of none.
class Evidence {
 public:
  // `records` come oldest first. The tasks of an array count as one run: its worst.
  explicit Evidence(const std::vector<RunRecord>& records);

  const RunRecord* Last(Change change) const;
  const RunRecord* Baseline() const { return Last(Change::kNone); }
  bool Failed(Change change) const;
  bool Unproven(Change change) const;
  std::vector<RunRecord> Records() const;  // enough to make this evidence again
  std::vector<SizedRun> SizedRuns() const;

  // Of the last run, scaled to the work of the baseline where both counted theirs. Nothing if it
  // failed or is unproven, or if the clock ended one of the two and they cannot be compared.
  std::optional<Estimate> Measured(Change change) const;

  // Measurements where there are any, else predictions; nothing for CPUs if that path failed.
  model::Options Known() const;

  // Three traced runs in a row that agree settle a verdict. One run in eight is then traced.
  bool NeedsTrace(Change change) const;

 private:
  void Add(RunRecord record);

  std::map<Change, RunRecord> last_;
};

// Those of `records` that still speak for `next`: not expired, and with a time limit and memory
// within a factor of two of its own.
std::vector<RunRecord> StillValid(std::vector<RunRecord> records, const Submission& next,
                                  std::uint32_t evidence_days);

const std::optional<Estimate>& OptionOf(const model::Options& options, ExecutionPath path);

// Its times, cost and energy, each multiplied by `factor`.
Estimate Scaled(Estimate estimate, double factor);

}  // namespace sadvise::record
