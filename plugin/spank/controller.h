// The two things that the SPANK plugin asks of slurmctld. Each waits up to Slurm's MessageTimeout.
#pragma once

#include <cstdint>
#include <string>

#include "profiler/format/result.h"

namespace sadvise {

Result<std::string> CommentOf(std::uint32_t job);

// Once only, and not a job that has been cancelled, as Slurm would. It is not held: Slurm keeps it
// waiting for about two minutes, in which the service restores its request and starts it.
Result<> RequeueIfRunning(std::uint32_t job);

}  // namespace sadvise
