// Gives a step the speed-ups that the service chose for its job.
#pragma once

#include "common/protocol/speedups.h"
#include "plugin/spank/spank_job.h"

namespace sadvise::spank {

class StepSpeedups {
 public:
  // Once for the step. `staging_parent` is where a step of srun finds the batch step's folder.
  StepSpeedups(const SpankJob& job, Path staging, std::optional<Path> staging_parent,
               std::uint32_t job_id);

  // In each task. Only there is it known whether this is a second start, and only there are the
  // GPUs and the cgroups those of the job, which an MPS daemon must share. Returns whether the
  // task runs under one of ours.
  bool Apply(const SpankJob& job) const;

 private:
  Result<> SetUpMps(const SpankJob& job) const;

  std::set<Speedup> speedups_;
  Path staging_;
  std::optional<Path> staging_parent_;
  std::uint32_t job_id_;
  ProfilingSetup remedies_;
};

}  // namespace sadvise::spank
