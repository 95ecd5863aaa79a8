// The hooks inside sbatch, salloc and srun.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise::spank {

// Once the options are read: keeps a job from inheriting the choice made for the job that submits
// it, and readies srun and salloc to hear of their own.
Result<> PrepareSubmission(spank_t spank);

// Before the options are read: notes whether we are inside a job. A new job must not take over that
// job's options, which speak of another program.
Result<> NoteEnclosingJob();
// In srun, once its job is known: hears of that job's choice, and finds variables that were
// cleared.
Result<> NoteOwnJob(const SpankJob& job);

// As srun or salloc ends: shows the advice, unless an enclosing job will.
Result<> ReportOwnJob();

}  // namespace sadvise::spank
