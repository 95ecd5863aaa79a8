// Which cores the job's processes had, beside which GPU, and how far apart those are on this node.
#pragma once

#include "common/base/result.h"
#include "profiler/node/gpu_monitor.h"
#include "profiler/node/process_tree.h"

namespace sadvise::node {

// Brings `seats` up to date with those of `pids` that are on a GPU now. A process that spreads its
// memory over several GPUs has no seat.
void NoteAffinities(const std::vector<GpuMonitor>& gpus, const std::set<pid_t>& pids,
                    std::vector<ProcessAffinity>& seats);

// The node as hwloc's XML, from the library that the node has.
Result<std::string> HwlocXml();

}  // namespace sadvise::node
