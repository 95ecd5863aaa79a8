// Ranks that ran on cores far from their GPU, and the binding that mends it.
#pragma once

#include <bitset>
#include <vector>

#include "common/base/result.h"

namespace sadvise::fabric {

using CpuSet = std::bitset<8192>;  // by the kernel's numbers; Linux has no more

struct GpuSite {
  std::string bus_id;              // "0000:34:00.0"
  std::vector<std::string> names;  // "nvml0", "cuda0", and its UUID
  CpuSet near;
};

struct NodeLayout {
  std::vector<GpuSite> gpus;
  std::vector<CpuSet> cores;  // the threads of each
};

// Reads what `lstopo --of xml` writes, in hwloc's formats 1 to 3. The library itself refuses any
// format newer than its own, and nodes need not have the controller's.
Result<NodeLayout> ReadHwlocXml(std::string_view xml, const std::string& place);

// Reads Linux's form, "0-3,8", as in Cpus_allowed_list.
Result<CpuSet> ReadCpuList(std::string_view list);

struct RankAffinity {
  std::uint32_t rank = 0;
  CpuSet cpus;      // that it could run on
  std::string gpu;  // a bus id, or one of a GpuSite's names
};

struct AffinityAdvice {
  std::vector<std::uint32_t> far_ranks;      // with no core near their GPU
  std::vector<std::uint32_t> unbound_ranks;  // with some near and some far
  std::string option;                        // for srun; empty if nothing needs mending
};

// `ranks` are all those of one node, in order. The binding deals the cores that they hold between
// them. If too few of those are near the GPUs, the option asks Slurm for others instead.
Result<AffinityAdvice> CheckGpuAffinity(const NodeLayout& layout,
                                        const std::vector<RankAffinity>& ranks);

}  // namespace sadvise::fabric
