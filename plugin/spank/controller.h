// What the SPANK plugin asks of slurmctld. Each call waits up to Slurm's MessageTimeout.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <cstdint>
#include <optional>
#include <string>

#include "common/protocol/messages.h"

namespace sadvise::spank {

struct JobStatus {
  bool running = false;  // or suspended; not once it is cancelled, timed out or being preempted
  bool suspended = false;
  bool waiting = false;
  bool requeues = false;
  bool failed_steps = false;
  std::uint32_t restarts = 0;
  std::chrono::seconds time_suspended{0};
  std::optional<std::chrono::seconds> time_left;  // none without a limit
  std::string comment;
};

// Fails only while the controller does not answer. A job that it has forgotten is not running.
Result<JobStatus> StatusOf(std::uint32_t job);

// Does nothing to a job that has been cancelled meanwhile. Only StatusOf tells which it was.
Result<> RequeueIfRunning(std::uint32_t job);

// The updates are made with the rights of the job's owner: an operator's would lift its limits.
struct OwnedJob {
  std::uint32_t id = 0;
  uid_t owner = 0;
};

// For a waiting job.
Result<> UpdateRequest(const OwnedJob& job, const Move& request);
Result<> StartIn(const OwnedJob& job, std::chrono::seconds delay);
// Its owner can release it.
Result<> Hold(std::uint32_t job);

// Sends the update for a running job. Slurm asks the site's job_modify first, and then refuses it
// because the job is not waiting, so nothing changes. Fails if the controller does not answer.
Result<bool> WouldAllowUpdate(const OwnedJob& job, const Move& request);

}  // namespace sadvise::spank
