// Whether a job's request can safely be rewritten, and how. A wrong rewrite would reject the job,
// or leave it pending for ever, so any doubt is a refusal. No move lowers a job's time limit,
// memory or cores. An error is a clause for the user, such as "it may span several nodes".
#pragma once

#include "advisor/placement/job_context.h"

namespace sadvise::placement {

// The policy's route for this job, to GPUs or to CPUs; null if there is none.
const policy::Route* RouteOf(const JobContext& job, bool to_gpus);

struct Target {
  slurm::JobAssociation association;  // account and QOS only where they change
  std::vector<std::string> gpu_gres;
  std::uint32_t cores = 0;  // 0: as many as it has
};

Result<Move> MoveTo(const JobContext& job, const Target& target);

// Along the policy's route.
Result<Move> MoveToCpus(const JobContext& job);
Result<Move> MoveToGpus(const JobContext& job);

// What the job holds after `move`.
slurm::Tres TresOf(const Move& move, const JobContext& job);

// The job as submitted, to which `move` can be turned back while the job waits.
Move MoveBack(const Move& move, const JobContext& job);

// The limit that the job gets as submitted; the lowest, if that is in doubt.
std::uint32_t MinutesOf(const JobContext& job);

}  // namespace sadvise::placement
