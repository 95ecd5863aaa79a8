// Whether a rank map may be given to an srun. A hostfile silently overrides a distribution, and
// clashes with other counts of tasks or nodes.
#pragma once

#include "common/profile/staging_folder.h"

namespace sadvise::inline protocol {

// Empty if this srun would start the job's own tasks in Slurm's default order. Otherwise the option
// or variable that stands in the way, as any option does that is not known to be harmless.
std::string WhatSetsLayout(const std::vector<std::string>& srun_words,
                           const EnvironmentLookup& environment);

// For each of the job's nodes, the tasks of such an srun. None if the variables disagree.
std::vector<std::uint32_t> TasksOfEachNode(const EnvironmentLookup& environment);

}  // namespace sadvise::inline protocol
