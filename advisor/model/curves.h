// Readings between the calibrated points of a machine profile.
#pragma once

#include "profiler/format/machine.h"
#include "profiler/format/trace.h"

namespace sadvise {

// One synchronous copy, h2d or d2h. Too hopeful when several copies share the link.
double CopySeconds(const GpuProfile& gpu, Direction direction, HostMemory memory, double bytes);

// Past the last calibrated core count, rates are taken to grow no further.
Rates RatesOn(const CpuProfile& cpu, std::uint32_t cores);

}  // namespace sadvise
