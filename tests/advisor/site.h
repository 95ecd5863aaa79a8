// A site with a route from GPUs to CPUs, and a job that could take it.
#pragma once

#include "advisor/placement/decide.h"
#include "advisor/policy/policy_file.h"

namespace sadvise {

inline policy::Policy RoutedPolicy() { return {.routes = {{"gpu", "cpu", 16}}}; }

// `rest` is what follows the version and the route.
inline policy::Policy PolicyWith(const std::string& rest) {
  const auto policy = policy::ParsePolicy(
      "version: 1\nroutes:\n  - {from: gpu, to: cpu, cores: 16}\n" + rest, "p.yaml");
  if (!policy) throw std::runtime_error(policy.error().message);
  return *policy;
}

// `cpu_settings` and `cpu_state` are as scontrol prints them.
inline slurm::Cluster TwoPartitions(const std::string& cpu_settings = "",
                                    const std::string& cpu_state = "IDLE") {
  return slurm::ParseCluster(
      "DefMemPerCPU            = 1000\n",
      "PartitionName=gpu Default=YES DefaultTime=01:00:00 MaxTime=2-00:00:00\nPartitionName=cpu " +
          cpu_settings + " State=UP MaxTime=UNLIMITED\n",
      "NodeName=g1 CPUTot=8 RealMemory=256000 Gres=gpu:a100:4(S:0,1),shard:32 State=IDLE "
      "Partitions=gpu\n"
      "NodeName=c1 CPUTot=32 RealMemory=64000 Gres=(null) State=" +
          cpu_state + " Partitions=cpu\n");
}

inline Request GpuJob() {
  return {.uid = 1000,
          .options = {{"offload", "auto"}, {"offload-paths", "cpu"}},
          .script = "#!/bin/sh\n#SBATCH --gres=gpu:1\nsrun ./heat\n",
          .tres_per_node = "gres:gpu:1"};
}

inline Estimate Taking(double seconds, Basis basis = Basis::kMeasured, double billing = 1) {
  return {seconds, seconds, seconds, basis, billing * seconds / 3600};
}

// Of a run that left signs of its work, and found its way back open.
inline record::RunEnd Rehearsed() {
  return {.signs = record::WorkSigns{}, .rehearsal = DryRun::kPassed};
}

// A submission, which tests change to suit.
struct Scene {
  placement::JobContext Job() const {
    return placement::MakeJobContext(request, {policy, cluster, user_info}).value();
  }
  placement::Decision Decided() const { return placement::Decide(Job(), now); }
  record::Ticket Told() const {
    return record::ParseTicket(Decided().edit.environment.at(kTicketVariable), "").value();
  }

  Request request = GpuJob();
  policy::Policy policy = RoutedPolicy();
  slurm::Cluster cluster = TwoPartitions();
  slurm::UserInfo user_info{"ada", {"users"}};
  // Its first run took 100 s, and predicted 10 s for batching and 20 s on CPUs.
  placement::DecisionInputs now{.records = {{.job = 41,
                                             .measured = Taking(100, Basis::kMeasured, 33),
                                             .batch = Taking(10, Basis::kModelled, 33),
                                             .cpu = Taking(20, Basis::kModelled, 16),
                                             .batch_size = 256,
                                             .ending = Rehearsed()}},
                                .token = "token"};
};

}  // namespace sadvise
