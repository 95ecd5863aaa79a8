// The hooks inside slurmstepd. Whatever touches a file does so as the user: in user_init, or in a
// helper that has dropped root.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise {

// user_init: hands the job its choice, injects the profiler and starts the sampler.
Result<> StartStep(const SpankJob& job);

// task_exit: publishes the step's summary after its last task. srun has not returned yet, so the
// batch step will find it.
Result<> EndTask(const SpankJob& job);

// exit: the batch step appends the advice to the job's output.
Result<> EndStep();

}  // namespace sadvise
