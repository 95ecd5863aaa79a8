// Readings between the calibrated points of a machine profile.
#pragma once

#include "common/profile/machine.h"
#include "common/profile/run.h"

namespace sadvise::model {

inline constexpr double kEmptyKernelSeconds = 0.9e-6;  // as CUPTI records one on an H200

// Those of the run's device, or else the profile's.
std::uint32_t MultiprocessorsOf(const Run& run, const GpuProfile& gpu);
// The share of the device that such grids can keep busy.
double Fill(const GridGroup& grid, std::uint32_t multiprocessors);

// Of the smallest copy.
double LatencySeconds(const GpuProfile& gpu);
// Each way, as the standard has it.
double LinkGbPerS(const PcieLink& link);

// One synchronous copy, h2d or d2h. Too hopeful when several copies share the link.
double CopySeconds(const GpuProfile& gpu, Direction direction, HostMemory memory, double bytes);

// Past the last calibrated core count, rates are taken to grow no further.
Rates RatesOn(const CpuProfile& cpu, std::uint32_t cores);
// Where the profile has none, 60 % of the peak is assumed.
BlasRates BlasOn(const CpuProfile& cpu, std::uint32_t cores);

}  // namespace sadvise::model
