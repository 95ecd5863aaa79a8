// Slurm's own commands, from the PATH. Each gets 20 s, unless the caller says otherwise.
#pragma once

#include <chrono>

#include "advisor/slurm/accounted_jobs.h"
#include "advisor/slurm/admission.h"
#include "advisor/slurm/queue.h"
#include "common/base/result.h"

namespace sadvise::slurm {

// Returns what it printed.
Result<std::string> RunSlurm(const std::vector<std::string>& command,
                             std::chrono::milliseconds patience = std::chrono::seconds(20));

// Without its accounts and waits.
Result<Cluster> AskForCluster();
Result<std::shared_ptr<const Accounts>> AskForAccounts(const Cluster& cluster);
Result<std::vector<QueuedJob>> AskForQueue();
// Of one user, or of all that Slurm shows to the caller.
Result<std::vector<RunningJob>> AskForRunningJobs(std::optional<std::uint32_t> uid);

// The GPU jobs that ended after `since`, and by `until`: those of one user, or all that Slurm
// shows.
Result<std::vector<AccountedJob>> AskForEndedJobs(std::int64_t since, std::int64_t until,
                                                  std::optional<std::uint32_t> uid,
                                                  std::chrono::milliseconds patience);

// From the system's user database, which may be slow.
UserInfo LookUp(std::uint32_t uid);

}  // namespace sadvise::slurm
