// Which of a step's processes to watch next.
#pragma once

#include <optional>

#include "profiler/node/process_tree.h"

namespace sadvise::node {

struct BusyProcess {
  LiveProcess process;
  double cores = 0;  // of late
  bool uses_cuda = false;
  pid_t busiest_helper = 0;  // of its other threads, if the main one does little
};

// The processes that the run waits for: those that use CUDA, or else the busiest, or else the
// youngest. None if the step only waits for srun, whose step has a sampler of its own. `current`
// stays unless another is far busier. `processes` has parents before their children.
std::vector<const BusyProcess*> LeadingProcesses(const std::vector<BusyProcess>& processes,
                                                 pid_t current);

// The busiest child of a process that uses CUDA, such as a DataLoader's worker.
const BusyProcess* BusiestWorker(const std::vector<BusyProcess>& processes);

}  // namespace sadvise::node
