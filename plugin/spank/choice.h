// The variables through which a job hears of the service's choice, and forgets it.
#pragma once

#include "common/protocol/messages.h"
#include "plugin/spank/spank_job.h"

namespace sadvise::spank {

// Sets the job's variables from the copies that Slurm carries, and unsets those that would have
// srun repeat a GPU request that the job no longer has.
void HandOverChoice(const Variables& job);

// For the batch step. A requeue or `scontrol update` may have put the job back as it was submitted;
// it then loses its choice and its ticket. Returns whether it did.
bool TakeBackChoice(const Variables& job);

// For the batch script of a job that has gone back: its tasks and cores, as Slurm would have told
// them had it never moved.
void RestoreLayoutVariables(const Variables& job, const RollbackPlan& rollback_plan);

// Those that a step of this job needs, as one line. A script may clear them before its srun.
std::string VariablesForSteps(const Variables& job, const OptionTexts& options);

// For a job that is submitted from inside another.
void DropInheritedChoice(const Variables& submitter);

}  // namespace sadvise::spank
