// The monitors of the GPUs that a step was given.
#pragma once

#include <sys/types.h>

#include <set>

#include "profiler/node/gpu_monitor.h"

namespace sadvise::node {

struct StepGpus {
  // The first `given` are taken for the step's. The rest are watched in case they turn out to be.
  std::vector<GpuMonitor> monitors;
  std::size_t given = 0;

  // A GPU that holds one of the step's processes takes the place of one that was only guessed.
  void Confirm(const std::set<pid_t>& pids);

 private:
  std::set<std::string> confirmed_;  // UUIDs
};

// `list` is as CUDA_VISIBLE_DEVICES, or `all`. Slurm's numbers come from the environment.
StepGpus OpenGpus(std::string_view list);

}  // namespace sadvise::node
