// Which GPUs a list of indices in CUDA_VISIBLE_DEVICES means.
//
// An index counts the GPUs that a process may open. With ConstrainDevices the sampler may open
// more than the tasks: under cgroup v2 it has those of the job, and they have those of the step.
// Slurm's own numbers are for the whole node, in the order of the PCI bus or of gres.conf. And CUDA
// puts a faster model first. So the answer is not always certain until the tasks use their GPUs.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace sadvise::nvml {

struct SeenGpu {
  std::string name;
  std::string bus_id;
  std::optional<unsigned> minor;  // the N of /dev/nvidiaN
};

struct NodeGpus {
  std::vector<SeenGpu> seen;         // those that the sampler may open, in NVML's order
  std::vector<std::string> bus_ids;  // of all that the node has, sorted; empty if unknown
};

// Positions in `seen`.
struct GpuChoice {
  std::vector<std::size_t> likely;
  std::vector<std::size_t> possible;  // others that may turn out to be meant
};

// `slurm_numbers` are those of SLURM_STEP_GPUS or SLURM_JOB_GPUS; none outside Slurm.
GpuChoice ChooseGpus(const std::vector<unsigned>& indices,
                     const std::vector<unsigned>& slurm_numbers, const NodeGpus& node);

}  // namespace sadvise::nvml
