// Which cores the job's processes had, beside which GPU, and how far apart those are on this node.
#pragma once

#include "profiler/format/result.h"
#include "profiler/node/gpu_monitor.h"
#include "profiler/node/process_tree.h"

namespace sadvise {

// Brings `seats` up to date with those of `pids` that are on a GPU now. A process that spreads its
// memory over several GPUs has no seat.
void NoteSeats(const std::vector<GpuMonitor>& gpus, const std::set<pid_t>& pids,
               std::vector<GpuSeat>& seats);

// The node as hwloc's XML, from the library that the node has.
Result<std::string> HwlocXml();

}  // namespace sadvise
