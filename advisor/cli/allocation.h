// What Slurm has given a job, from the variables that it sets for a step.
#pragma once

#include "profiler/format/stage.h"

namespace sadvise {

Resources JobResources(const EnvironmentLookup& variable);

}  // namespace sadvise
