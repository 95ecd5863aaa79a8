// Ranks that ran on cores far from their GPU, and the binding that mends it.
#pragma once

#include <bitset>
#include <vector>

#include "common/profile/node_layout.h"

namespace sadvise::fabric {

using CpuSet = std::bitset<8192>;  // by the kernel's numbers; Linux has no more

// Reads Linux's form, "0-3,8", as in Cpus_allowed_list.
Result<CpuSet> ReadCpuList(std::string_view list);

struct RankAffinity {
  std::uint32_t rank = 0;
  CpuSet cpus;      // that it could run on
  std::string gpu;  // its bus id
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
