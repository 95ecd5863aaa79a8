// The sampler's loop: readings of a step's processes, GPUs and ports, and samples of its threads.
#pragma once

#include "common/profile/staging_folder.h"
#include "profiler/node/snapshots.h"

namespace sadvise::node {

// Of the descendants of `root`, until standard input ends. All signals must be blocked.
void SampleStep(const Installation& installation, const Path& staging, pid_t root,
                std::string_view gpu_list, SnapshotPlan snapshots);

// For the step's end to collect, unless it is empty.
void LeaveTraffic(const Path& staging, const char* name, const Traffic& traffic);

}  // namespace sadvise::node
