// The ranks and the GPUs of a run, one by one. A sum hides the rank that all others wait for.
#pragma once

#include <map>

#include "common/profile/summary.h"

namespace sadvise::inline profile {

// Enough for 16,000 nodes of eight ranks, in about 30 MB.
inline constexpr std::size_t kMaxRanksInRun = std::size_t{1} << 17;

// One process that used CUDA. Its figures cover its whole life, so between windows they are
// estimates. A slow rank shows as the one with the least `collective_ns` of its step.
struct RankUse {
  std::string step;  // empty outside Slurm
  std::string host;
  std::optional<std::uint32_t> rank;  // as its launcher numbered it, if that is on record
  std::uint32_t pid = 0;
  std::string gpu_uuid;  // of the GPU on which its kernels ran longest; empty if unknown
  std::uint64_t start_unix_ns = 0;
  std::uint64_t life_ns = 0;
  TimeSplit split;  // the rest of its life is host time
  std::uint64_t kernels = 0;
  std::uint64_t collective_ns = 0;  // in kernels that exchange data with other ranks
  std::uint64_t wait_ns = 0;        // in calls that wait for the GPU
  std::uint64_t blind_ns = 0;       // of work that no window explains
};

// One GPU that a process used or that NVML saw. Its reading in NodeUsage has the same UUID.
struct DeviceUse {
  std::string uuid;  // empty in an imported trace, and in an old summary's processes
  std::string host;
  std::uint32_t number = 0;     // tells the GPUs of a host apart where they have no UUID
  std::uint64_t processes = 0;  // that ran kernels on it
  EventTotals kernels;          // of all of those
};

// Takes nodes in any order, with the same result.
class RankCollector {
 public:
  void Add(const NodeSummary& node);

  // By step, rank, host and start. Beyond kMaxRanksInRun, the shortest-lived are left out.
  std::vector<RankUse> TakeRanks();
  // By UUID, host and number.
  std::vector<DeviceUse> TakeDevices();

 private:
  DeviceUse& DeviceOf(const std::string& uuid, const std::string& host, std::uint32_t number);
  void AddProcess(const ProcessSummary& process, const NodeSummary& node);
  void KeepLongestLived();

  std::vector<RankUse> ranks_;
  std::map<std::string, DeviceUse> devices_;
};

}  // namespace sadvise::inline profile
