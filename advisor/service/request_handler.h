// Answers one request at a time, and keeps the books on what it answered.
#pragma once

#include <random>

#include "advisor/history/audit.h"
#include "advisor/placement/decide.h"
#include "advisor/service/slurm_watch.h"
#include "advisor/service/state_refresher.h"

namespace sadvise::service {

// Whether it is certain that no job will come of it. Slurm joins the words of the submit line
// without quotes, so any but the first may be an option's value or the script's argument.
bool IsTestOnly(std::string_view submit_line);

class RequestHandler {
 public:
  RequestHandler(const SiteConfig& config, history::Index& index);

  // No change is sent before the request is in the audit log.
  Result<> Handle(const Descriptor& client);

 private:
  placement::DecisionInputs Recall(const placement::JobContext& job, const std::string& outage);
  void NoteTrial(const placement::JobContext& job, const placement::Decision& decision,
                 std::int64_t unix_seconds);

  const SiteConfig config_;
  history::Index& index_;
  LoggedCondition index_condition_{"index"};
  LoggedCondition audit_condition_{"audit log"};
  LoggedCondition progress_condition_{"spool"};
  history::AuditAllowance allowance_;
  std::random_device random_;
  // Once a job has been given segments, the idle nodes are spoken for until Slurm is asked again.
  std::shared_ptr<const slurm::Cluster> spoken_for_;
  SlurmWatch slurm_;
  StateRefresher refresher_;
};

}  // namespace sadvise::service
