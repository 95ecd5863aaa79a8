// The hooks inside slurmstepd. Whatever touches a file does so as the user: in user_init, or in a
// helper that has dropped root.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise {

// user_init: hands the job its choice, injects the profiler and starts the sampler.
Result<> StartStep(const SpankJob& job);

// task_init: takes a trial's choice back at its second start, and notes where the batch script's
// output goes, which may tell how much work it did.
Result<> StartTask(const SpankJob& job);

// task_exit: publishes the step's summary after its last task. srun has not returned yet, so the
// batch step will find it. Requeues a failed trial, where the site wants that.
Result<> EndTask(const SpankJob& job);

// exit: the batch step appends the advice to the job's output.
Result<> EndStep();

}  // namespace sadvise
