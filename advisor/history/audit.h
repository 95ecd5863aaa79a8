// The audit log: every request that sadvise watches or changes, as it was submitted, and what was
// decided. One file a day, of one JSON document a line, which only the service's user can read.
#pragma once

#include <functional>

#include "advisor/placement/decide.h"
#include "common/base/files.h"

namespace sadvise::history {

struct AuditedDecision {
  std::string key;
  std::string shape;
  std::string basis;  // of the key
  std::string application;
  std::string rule;
  policy::RolloutStage stage = policy::RolloutStage::kApply;
  Offload offload = Offload::kOff;
  record::Change change = record::Change::kNone;
  record::Change shadowed = record::Change::kNone;
  bool trial = false;
  Move move;
  std::string reason;
  std::string hint;     // as an option of sbatch; in the shadow stage it is not applied
  std::string traffic;  // the sources that the rule has recorded
};

struct AuditEntry {
  std::int64_t unix_seconds = 0;
  std::string token;  // that of the run's record
  Request request;
  bool script_cut = false;  // or another text of the request
  AuditedDecision ruling;
};

inline constexpr std::size_t kMaxAuditedScriptBytes = std::size_t{64} << 10;
// Assumed: some thousands of ordinary submissions.
inline constexpr std::size_t kDailyAuditedTextBytes = std::size_t{16} << 20;

// That the log holds within its limit: no day takes more than its part.
inline constexpr std::uint64_t kLeastAuditedDays = 10;

// Counts the free text that each user has put into today's log. Not thread-safe.
class AuditAllowance {
 public:
  // Cuts the script to its limit. Past the day's allowance, only the start of each text is left.
  AuditEntry Fit(AuditEntry entry);

 private:
  std::int64_t day_ = 0;
  std::map<uid_t, std::size_t> spent_bytes_;
};

AuditedDecision AuditedDecisionOf(const placement::JobContext& job,
                                  const placement::Decision& decision);
std::string ToJson(const AuditedDecision& decision, unsigned indent = 0);
Result<AuditedDecision> ParseAuditedDecision(std::string_view text);

// Refuses once the day's file has `most_bytes`.
Result<> AppendToAudit(const Path& folder, const AuditEntry& entry,
                       std::uint64_t most_bytes = UINT64_MAX);

// Oldest first. Returns how many lines could not be read.
Result<std::size_t> ReadAudit(const Path& folder, std::int64_t since_unix_seconds,
                              const std::function<void(AuditEntry)>& take);

// Deletes the days before that time, and then the oldest until the rest fit into `most_bytes`.
void PruneAudit(const Path& folder, std::int64_t before_unix_seconds, std::uint64_t most_bytes);

}  // namespace sadvise::history
