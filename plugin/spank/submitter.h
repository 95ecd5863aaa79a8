// The hooks inside sbatch, salloc and srun.
#pragma once

#include "plugin/spank/spank_job.h"

namespace sadvise {

// In sbatch and salloc: keeps a job from inheriting the choice made for the job that submits it.
Result<> DropInheritedChoice();

// Before srun or salloc has a job: notes whether it is inside one already.
Result<> NoteEnclosingJob();
Result<> NoteOwnJob(const SpankJob& job);

// As srun or salloc ends: shows the advice for a job that was its own.
Result<> ReportOwnJob();

}  // namespace sadvise
