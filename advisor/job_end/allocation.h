// What Slurm has given a job, from the variables that it sets for a step.
#pragma once

#include "common/profile/staging_folder.h"

namespace sadvise::job_end {

Resources JobResources(const EnvironmentLookup& variable);

}  // namespace sadvise::job_end
