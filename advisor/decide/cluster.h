// What we know of Slurm's partitions, read from the text that scontrol prints.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace sadvise {

// A memory setting. All zero: unlimited.
struct MemoryRule {
  std::uint64_t per_node_mb = 0;
  std::uint64_t per_cpu_mb = 0;

  std::uint64_t Megabytes(std::uint64_t cores) const { return per_node_mb + per_cpu_mb * cores; }
};

struct NodeSize {
  std::uint32_t cores = 0;
  std::uint64_t memory_mb = 0;
};

inline constexpr std::uint32_t kNoTimeLimit = 0xffffffff;  // Slurm's INFINITE

struct Partition {
  std::string restriction;  // a setting that may keep some job out, such as "AllowGroups=staff"
  std::uint32_t max_minutes = kNoTimeLimit;
  std::uint32_t default_minutes = kNoTimeLimit;
  std::uint32_t max_cores = 0xffffffff;
  MemoryRule default_memory;
  MemoryRule max_memory;
  std::uint32_t default_cores_per_gpu = 0;
  std::uint64_t default_mb_per_gpu = 0;
  std::vector<NodeSize> nodes;  // those that are neither down nor drained
};

struct Cluster {
  std::string default_partition;
  std::map<std::string, Partition> partitions;
};

// From `scontrol show config`, `scontrol -ao show partition` and `scontrol -ao show node`.
Cluster ParseCluster(std::string_view config, std::string_view partitions, std::string_view nodes);

}  // namespace sadvise
