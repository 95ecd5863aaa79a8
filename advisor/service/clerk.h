// Answers one request at a time, and keeps the books on what it answered.
#pragma once

#include <random>

#include "advisor/decide/decide.h"
#include "advisor/history/audit.h"
#include "advisor/service/keeper.h"
#include "advisor/service/slurm_watch.h"

namespace sadvise {

// Whether it is certain that no job will come of it. Slurm joins the words of the submit line
// without quotes, so any but the first may be an option's value or the script's argument.
bool IsTestOnly(std::string_view submit_line);

class Clerk {
 public:
  Clerk(const SiteConfig& config, Index& index);

  // No change is sent before the request is in the audit log.
  Result<> Attend(const Descriptor& client);

 private:
  Circumstances Recall(const Dossier& job, const std::string& outage);
  void NoteTrial(const Dossier& job, const Decision& decision, std::int64_t unix_seconds);

  const SiteConfig config_;
  Index& index_;
  Condition index_condition_{"index"};
  Condition audit_condition_{"audit log"};
  AuditAllowance allowance_;
  std::random_device random_;
  // Once a job has been given segments, the idle nodes are spoken for until Slurm is asked again.
  std::shared_ptr<const Cluster> spoken_for_;
  SlurmWatch slurm_;
  Keeper keeper_;
};

}  // namespace sadvise
