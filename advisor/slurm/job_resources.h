// What a job asks for, whichever way it asks.
#pragma once

#include "advisor/slurm/cluster.h"
#include "common/protocol/messages.h"

namespace sadvise::slurm {

// Totals over the job, with the defaults of its partition filled in.
struct RequestedResources {
  std::uint64_t nodes = 1;
  bool may_spread = false;  // over more than one node
  std::uint64_t tasks = 1;
  std::uint64_t cores = 1;
  std::uint64_t memory_mb = 0;  // 0: no limit
  std::uint64_t gpus = 0;
  std::string gpu_type;
  bool shares_gpu = false;  // by shard or MPS
  bool gpus_per_task = false;
  bool whole_nodes = false;
  std::vector<std::string> gpu_gres;    // for each node, such as "gpu:a100:2" or "shard:1"
  std::vector<std::string> other_gres;  // the same
  Tres whole_node;                      // what it holds of each node, if it has them to itself
  double gpu_share = 1;  // of a GPU, that its shards, MPS or each MIG instance come to
  std::string doubt;     // what could not be counted, if anything

  bool UsesGpu() const { return gpus > 0 || shares_gpu; }
  Tres AsTres() const;  // as Slurm bills it
};

RequestedResources ReadRequestedResources(const Request& request, const Partition& partition);

// A job that names no partition is in the default one.
const std::string& PartitionOf(const Request& request, const Cluster& cluster);
// The first that it names; one without any settings if Slurm has none such.
const Partition& SourceOf(const Request& request, const Cluster& cluster);

// How many tasks "1-9:2,20%4" has; 0 for a job that is no array.
std::uint64_t CountTasks(std::string_view array);

}  // namespace sadvise::slurm
