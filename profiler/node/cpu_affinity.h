// Which cores the job's processes had, beside which GPU.
#pragma once

#include "profiler/node/gpu_monitor.h"
#include "profiler/node/process_tree.h"

namespace sadvise::node {

// Brings `affinities` up to date with those of `pids` that are on a GPU now. A process that spreads
// its memory over several GPUs is left out.
void NoteAffinities(const std::vector<GpuMonitor>& gpus, const std::set<pid_t>& pids,
                    std::vector<ProcessAffinity>& affinities);

}  // namespace sadvise::node
