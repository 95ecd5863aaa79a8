// The run on CPU cores alone, predicted from its GPU trace.
#pragma once

#include "advisor/model/options.h"
#include "advisor/model/wall_split.h"
#include "common/profile/machine.h"

namespace sadvise::model {

// seconds = the host's own time + tuned flops / BLAS rate + max(bytes / bandwidth, operations /
// rate)
//
// Too pessimistic for data that fits the CPU's caches, and for inner loops that the compiler
// vectorises. Too hopeful for CPU code without threads, and for a CPU path with another algorithm.
//
// The estimate is for the fewest cores on each node, from `least_cores` to `most_cores`, that come
// within 10 % of the best time.
Estimate EstimateCpu(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                     const CpuProfile& cpu, std::uint32_t least_cores, std::uint32_t most_cores);

}  // namespace sadvise::model
