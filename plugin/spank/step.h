// The hooks inside slurmstepd, in the order of their calls. Whatever touches a file does so as the
// user.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise::spank {

// init_post_opt: opens what the later hooks share, and starts to guard a changed job.
Result<> OpenStep(const SpankJob& job);

// user_init: hands the job its choice, and injects the profiler.
Result<> StartStep(const SpankJob& job);

// task_init_privileged: brings the staging folder into a /tmp that is private to the job.
Result<> EnterTask(const SpankJob& job);

// task_post_fork: starts the sampler.
Result<> StartSampler(const SpankJob& job);

// task_init: takes a choice back at the job's second start, and notes how the batch script begins.
Result<> StartTask(const SpankJob& job);

// task_exit: publishes the step's summary after its last task. srun has not returned yet, so the
// batch step will find it.
Result<> EndTask(const SpankJob& job);

// exit: the batch step starts a changed job again if that went wrong, and appends the advice to the
// job's output.
Result<> EndStep();

}  // namespace sadvise::spank
