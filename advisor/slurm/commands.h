// Slurm's own commands, from the PATH. Each gets 20 s.
#pragma once

#include "advisor/slurm/admission.h"
#include "advisor/slurm/queue.h"
#include "common/base/result.h"

namespace sadvise::slurm {

// Returns what it printed.
Result<std::string> RunSlurm(const std::vector<std::string>& command);

// Without its accounts and waits.
Result<Cluster> AskForCluster();
Result<std::shared_ptr<const Accounts>> AskForAccounts(const Cluster& cluster);
Result<std::vector<QueuedJob>> AskForQueue();
// Of one user, or of all that Slurm shows to the caller.
Result<std::vector<RunningJob>> AskForRunningJobs(std::optional<std::uint32_t> uid);

// From the system's user database, which may be slow.
UserInfo LookUp(std::uint32_t uid);

}  // namespace sadvise::slurm
