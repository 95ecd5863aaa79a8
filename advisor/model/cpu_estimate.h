// The run on CPU cores alone, predicted from its GPU trace.
#pragma once

#include "advisor/model/options.h"
#include "advisor/model/wall_split.h"
#include "profiler/format/machine.h"

namespace sadvise {

// seconds = host time + work x ratio
//
// The work is kernel time, less the floor of an empty kernel, scaled by the share of
// multiprocessors that each grid could fill. A trace holds neither flops nor bytes, so the ratio
// lies between the two machines' ratios of bandwidth and of arithmetic. Too wary for data that fits
// the CPU's caches, and too hopeful for tensor cores and for CPU code without threads or vectors.
Estimate EstimateCpu(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                     const CpuProfile& cpu, std::uint32_t cores);

}  // namespace sadvise
