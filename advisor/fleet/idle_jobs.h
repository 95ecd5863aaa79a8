// Finds the running jobs whose GPUs are idle, and warns or cancels as the policy says.
#pragma once

#include "advisor/fleet/idle_rules.h"
#include "common/protocol/site_config.h"

namespace sadvise::fleet {

struct IdleJob {
  slurm::RunningJob job;
  IdleStretch stretch;
  IdleDecision decision;
  std::uint64_t gpu_calls = 0;  // the kernels and copies that were traced so far
  std::string fault;            // why that could not be done, if so
};

// Returns the jobs that have been idle for long enough to be warned. A user gets one mail for all
// those of theirs. Without `act`, nothing is mailed, cancelled or noted. The policy must have
// `idle_gpus`.
Result<std::vector<IdleJob>> HandleIdleJobs(const SiteConfig& site, const policy::Policy& policy,
                                            bool act);

}  // namespace sadvise::fleet
