// What we know of Slurm's partitions, read from the text that scontrol prints.
#pragma once

#include <cstdint>
#include <memory>

#include "advisor/fabric/compact_hint.h"
#include "advisor/slurm/accounts.h"

namespace sadvise::slurm {

// A memory setting. All zero: unlimited.
struct MemoryRule {
  std::uint64_t per_node_mb = 0;
  std::uint64_t per_cpu_mb = 0;

  std::uint64_t Megabytes(std::uint64_t cores) const { return per_node_mb + per_cpu_mb * cores; }
};

// An Allow... setting and its Deny... counterpart.
struct Gate {
  std::vector<std::string> allowed;  // empty: all
  std::vector<std::string> denied;
};

inline constexpr std::uint32_t kNoTimeLimit = 0xffffffff;  // Slurm's INFINITE

struct Partition {
  std::string restriction;  // a setting that may keep any job out, such as "State=DOWN"
  bool refuses_root = false;
  std::string submit_hosts;  // AllocNodes; empty: all
  Gate groups;
  Gate accounts;
  Gate qos;
  std::string own_qos;
  bool whole_nodes = false;
  std::uint32_t max_minutes = kNoTimeLimit;
  std::uint32_t default_minutes = kNoTimeLimit;
  std::uint32_t max_cores = 0xffffffff;
  MemoryRule default_memory;
  MemoryRule max_memory;
  std::uint32_t default_cores_per_gpu = 0;
  std::uint64_t default_mb_per_gpu = 0;
  BillingWeights billing_weights;
  std::set<Tres> nodes;       // each kind that is neither down nor drained; types as spelled
  std::uint32_t threads = 1;  // of a core, which Slurm gives out whole
  bool full = true;           // no node has a core free
  double wait_seconds = 0;    // for a job that joins its queue now
  bool has_queue = false;     // some job waits for room in it
  std::vector<fabric::NodeGroup> leaves;  // of Slurm's topology, the largest first
  std::map<std::string, std::map<Tres, fabric::NodeGroup>>
      features;  // the active ones, by kind of node

  double Largest(std::string_view resource) const;  // over its nodes
  // The kinds of node that have all of `asked`, with their types in lower case.
  std::vector<Tres> NodesFor(const Tres& asked) const;
  // What a job holds, and is billed for, if it has the cheapest of those to itself: all but the
  // memory, which it gets whole only if it names none.
  Tres WholeNodeFor(const Tres& asked) const;
};

struct Cluster {
  std::string name;
  std::string default_partition;
  std::map<std::string, Partition> partitions;
  bool requeues_jobs = true;    // JobRequeue: whether a job that does not say may start again
  bool appends_output = false;  // JobFileAppend
  bool keeps_accounts = false;
  bool needs_association = false;
  bool ignores_limits = false;               // it keeps them, but does not enforce them
  std::shared_ptr<const Accounts> accounts;  // null if it keeps none, or they could not be read
  std::string topology;                      // as scontrol printed it; empty if we cannot read it
  std::uint32_t block_nodes = 0;             // of a block topology
  bool has_segments = false;
};

// From `scontrol show config`, `scontrol -ao show partition`, `scontrol -ao show node` and
// `scontrol show topology`.
Cluster ParseCluster(std::string_view config, std::string_view partitions, std::string_view nodes,
                     const std::string& topology = "");

}  // namespace sadvise::slurm
