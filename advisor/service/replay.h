// What a policy would have decided for the submissions in the audit log. Each sees the runs that
// had really ended by then, and today's partitions and limits with empty queues. A trial that never
// ran stays a prediction.
#pragma once

#include "advisor/history/audit.h"
#include "common/protocol/site_config.h"

namespace sadvise::service {

struct Replayed {
  std::int64_t unix_seconds = 0;
  std::uint32_t uid = 0;
  std::optional<std::uint32_t> job;  // if it has left a record
  std::string name;
  std::string rule;
  record::Change did = record::Change::kNone;
  record::Change would = record::Change::kNone;
  std::string reason;
  double saved_seconds = 0;  // expected, against the job as submitted
  double saved_cost = 0;
};

struct PolicyReplay {
  std::vector<Replayed> jobs;
  std::size_t left_out = 0;
};

Result<PolicyReplay> ReplayAudit(const SiteConfig& site, const policy::Policy& policy,
                                 std::int64_t since_unix_seconds);

}  // namespace sadvise::service
