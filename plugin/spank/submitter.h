// The hooks inside sbatch, salloc and srun.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise {

// In sbatch and salloc: keeps a job from inheriting the choice made for the job that submits it.
Result<> DropInheritedChoice();

// Before the options are read: notes whether we are inside a job. A new job must not take over that
// job's options, which speak of another program.
Result<> NoteEnclosingJob();
Result<> NoteOwnJob(const SpankJob& job);

// As srun or salloc ends: shows the advice, unless an enclosing job will.
Result<> ReportOwnJob();

}  // namespace sadvise
