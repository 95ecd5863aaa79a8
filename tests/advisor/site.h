// A site with a route from GPUs to CPUs, and a job that could take it.
#pragma once

#include "advisor/decide/cluster.h"
#include "advisor/policy/policy.h"
#include "plugin/protocol/messages.h"

namespace sadvise {

inline Policy RoutedPolicy() { return {.routes = {{"gpu", "cpu", 16}}}; }

// `cpu_settings` and `cpu_state` are as scontrol prints them.
inline Cluster TwoPartitions(const std::string& cpu_settings = "",
                             const std::string& cpu_state = "IDLE") {
  return ParseCluster(
      "DefMemPerCPU            = 1000\n",
      "PartitionName=gpu Default=YES DefaultTime=01:00:00 MaxTime=2-00:00:00\nPartitionName=cpu " +
          cpu_settings + " State=UP MaxTime=UNLIMITED\n",
      "NodeName=g1 CPUTot=8 RealMemory=256000 State=IDLE Partitions=gpu\n"
      "NodeName=c1 CPUTot=32 RealMemory=64000 State=" +
          cpu_state + " Partitions=cpu\n");
}

inline Request GpuJob() {
  return {.uid = 1000,
          .options = {{"offload", "auto"}, {"offload-paths", "cpu"}},
          .script = "#!/bin/sh\n#SBATCH --gres=gpu:1\nsrun ./heat\n",
          .tres_per_node = "gres:gpu:1"};
}

}  // namespace sadvise
