#include "advisor/model/curves.h"

#include <algorithm>
#include <cmath>

namespace sadvise::model {
namespace {

// Straight lines between the points, and level beyond them.
template <typename Point, typename X, typename Y>
double Interpolate(const std::vector<Point>& points, X Point::*x, Y y, double at) {
  const auto x_of = [&](const Point& point) { return static_cast<double>(point.*x); };
  const auto above = std::find_if(points.begin(), points.end(),
                                  [&](const Point& point) { return x_of(point) >= at; });
  if (above == points.begin()) return y(points.front());
  if (above == points.end()) return y(points.back());
  const Point& below = *(above - 1);
  return std::lerp(y(below), y(*above), (at - x_of(below)) / (x_of(*above) - x_of(below)));
}

}  // namespace

std::uint32_t MultiprocessorsOf(const Run& run, const GpuProfile& gpu) {
  return run.device && run.device->multiprocessors > 0 ? run.device->multiprocessors
                                                       : gpu.multiprocessors;
}

double Fill(const GridGroup& grid, std::uint32_t multiprocessors) {
  if (grid.blocks == 0) return 1;  // unrecorded
  return std::min(1.0, static_cast<double>(grid.blocks) / static_cast<double>(grid.tally.count) /
                           multiprocessors);
}

double LatencySeconds(const GpuProfile& gpu) { return 1e-6 * gpu.link.front().up_pinned_us; }

double LinkGbPerS(const PcieLink& link) {
  constexpr double kThirdGenerationLane = 0.985;
  return kThirdGenerationLane * link.width * std::exp2(link.generation - 3.0);
}

double CopySeconds(const GpuProfile& gpu, Direction direction, HostMemory memory, double bytes) {
  const auto microseconds = [&](const LinkPoint& point) {
    const bool pinned = memory == HostMemory::kPinned;
    if (direction == Direction::kH2d) return pinned ? point.up_pinned_us : point.up_pageable_us;
    return pinned ? point.down_pinned_us : point.down_pageable_us;
  };
  const double beyond = std::max(1.0, bytes / static_cast<double>(gpu.link.back().bytes));
  return 1e-6 * beyond * Interpolate(gpu.link, &LinkPoint::bytes, microseconds, bytes);
}

Rates RatesOn(const CpuProfile& cpu, std::uint32_t cores) {
  const auto rate = [&](double Rates::*which) {
    const auto of = [&](const CpuPoint& point) { return point.rates.*which; };
    return Interpolate(cpu.scaling, &CpuPoint::cores, of, cores);
  };
  return {rate(&Rates::memory_gb_per_s), rate(&Rates::fp32_gflops), rate(&Rates::fp64_gflops)};
}

BlasRates BlasOn(const CpuProfile& cpu, std::uint32_t cores) {
  const auto rate = [&](double BlasRates::*which) {
    const auto of = [&](const CpuPoint& point) {
      return point.blas.value_or(
                 BlasRates{0.6 * point.rates.fp32_gflops, 0.6 * point.rates.fp64_gflops}).*
             which;
    };
    return Interpolate(cpu.scaling, &CpuPoint::cores, of, cores);
  };
  return {rate(&BlasRates::fp32_gflops), rate(&BlasRates::fp64_gflops)};
}

}  // namespace sadvise::model
