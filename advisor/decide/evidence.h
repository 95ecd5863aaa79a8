// What the runs of one job show, and what follows for its next run.
#pragma once

#include <map>

#include "advisor/decide/record.h"
#include "advisor/model/verdict.h"

namespace sadvise {

inline constexpr std::int64_t kEvidenceLifeSeconds = std::int64_t{30} * 24 * 3600;

struct Plan {
  Way way = Way::kGpu;  // gpu: as submitted
  bool trial = false;   // it rests on a prediction
};

// Keeps the last run of each way that proves something.
class Evidence {
 public:
  // `records` come oldest first. Those that have expired by `now_unix_seconds` are skipped.
  Evidence(const std::vector<RunRecord>& records, std::int64_t now_unix_seconds);

  const RunRecord* Last(Way way) const;
  std::vector<RunRecord> Records() const;  // enough to make this evidence again

  // Measurements where there are any, else predictions; nothing for a way that failed.
  Options Known() const;
  bool Failed(Way way) const;

  // Three traced runs in a row that agree settle a verdict. One run in eight is then traced.
  bool NeedsTrace(Way way) const;

  // The best of `paths`. Without `may_try`, only what has been measured.
  Plan Next(const std::set<Way>& paths, const Criteria& criteria, bool may_try = true) const;

 private:
  void Add(const RunRecord& record);

  std::map<Way, RunRecord> last_;
};

const std::optional<Estimate>& OptionOf(const Options& options, Way way);

}  // namespace sadvise
