#include "advisor/model/what_if.h"

#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/model/kernel_work.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kChipToChipGbPerS = 450;
constexpr double kDeliveredShare = 0.72;  // of PCIe 5's rate, to an H100
constexpr double kDoubt = 0.3;            // assumed, of the change
constexpr std::uint64_t kLinkFillingBytes = 1 << 20;

double OwnLinkGbPerS(const Run& run, const GpuProfile& gpu) {
  for (const GpuReading& reading : run.usage.gpus) {
    if (reading.link && reading.link->width > 0) return LinkGbPerS(*reading.link);
  }
  // An imported trace names no link, and need not be of the profile's machine.
  EventTotals large;
  for (const CopyGroup& group : run.work.copies) {
    if (group.direction <= Direction::kD2h && group.host_memory == HostMemory::kPinned &&
        group.tally.bytes >= group.tally.count * kLinkFillingBytes)
      large += group.tally;
  }
  if (large.ns > 0 && large.bytes > 0)
    return static_cast<double>(large.bytes) / static_cast<double>(large.ns) / kDeliveredShare;
  const LinkPoint& largest = gpu.link.back();
  return 1e-3 * static_cast<double>(largest.bytes) / largest.down_pinned_us / kDeliveredShare;
}

GpuProfile WithLink(GpuProfile gpu, double slowdown, bool coherent) {
  const LinkPoint smallest = gpu.link.front();
  const auto change = [&](double& pinned_us, double& pageable_us, double latency_us) {
    const double more_us = std::max(0.0, pinned_us - latency_us) * (slowdown - 1);
    const double least_us = std::min(pinned_us, pageable_us) + more_us;
    pinned_us += more_us;
    pageable_us = coherent ? least_us : std::max(least_us, pageable_us + more_us / 2);
  };
  for (LinkPoint& point : gpu.link) {
    change(point.up_pinned_us, point.up_pageable_us, smallest.up_pinned_us);
    change(point.down_pinned_us, point.down_pageable_us, smallest.down_pinned_us);
  }
  return gpu;
}

double KernelSlowdown(const Run& run, const GpuProfile& from, const GpuProfile& to) {
  const KernelWork work = MeasureWork(run, from);
  const auto roofline = [&](const Rates& rates) {
    return std::max(work.bytes / rates.memory_gb_per_s,
                    (work.tuned_fp32_flops + 2 * (work.operations + work.integer_operations)) /
                            rates.fp32_gflops +
                        work.tuned_fp64_flops / rates.fp64_gflops);
  };
  if (roofline(from.rates) <= 0 || run.work.kernels.ns == 0) return 1;
  // Latency and idle multiprocessors stay as they are.
  return std::lerp(1.0, roofline(to.rates) / roofline(from.rates),
                   work.full_seconds / Seconds(run.work.kernels.ns));
}

void Stretch(std::uint64_t& ns, double factor) {
  ns = std::llround(static_cast<double>(ns) * factor);
}

Run Moved(Run run, const GpuProfile& from, const GpuProfile& to) {
  const double kernel_slowdown = KernelSlowdown(run, from, to);
  Trace& trace = run.critical;
  double before = 0;  // the copies' time, exposed or not
  double after = 0;
  for (CopyGroup& group : trace.copies) {
    const auto count = static_cast<double>(group.tally.count);
    const double seconds = Seconds(group.tally.ns) + count * LatencySeconds(from);
    const auto one = [&](const GpuProfile& gpu) {
      return CopySeconds(gpu, group.direction, group.host_memory,
                         static_cast<double>(group.tally.bytes) / count);
    };
    const double slowdown =
        count > 0 && group.direction <= Direction::kD2h ? one(to) / one(from) : 1;
    before += seconds;
    after += seconds * slowdown;
    Stretch(group.tally.ns, slowdown);
  }
  const std::uint64_t old_ns = trace.split.TotalNs();
  const double hidden =
      std::clamp(before - Seconds(trace.split.copy_ns), 0.0, Seconds(trace.split.kernel_ns));
  Stretch(trace.split.launch_ns, to.launch_us / from.launch_us);
  for (std::uint64_t* ns : {&trace.split.kernel_ns, &trace.kernels.ns})
    Stretch(*ns, kernel_slowdown);
  for (GridGroup& grid : trace.grids) Stretch(grid.tally.ns, kernel_slowdown);
  if (before > 0) {
    Stretch(trace.split.copy_ns, after / before);
    trace.split.copy_ns +=
        std::llround(1e9 * std::max(0.0, hidden * after / before - Seconds(trace.split.kernel_ns)));
  }
  for (std::uint64_t* ns : {&trace.span_ns, &run.end_unix_ns})
    *ns = *ns + trace.split.TotalNs() - std::min(old_ns, *ns);
  run.end_unix_ns = std::max(run.end_unix_ns, run.start_unix_ns);
  return run;
}

// `known` as the model changes from `here` to `there`. The interval also holds the change's doubt.
std::optional<Estimate> Carried(std::optional<Estimate> known, const std::optional<Estimate>& here,
                                const std::optional<Estimate>& there) {
  if (!known || !here || !there || here->seconds <= 0) return known;
  const double ratio = there->seconds / here->seconds;
  if (std::abs(ratio - 1) < 1e-6) return known;
  const double cores = here->cores > 0 ? static_cast<double>(there->cores) / here->cores : 1;
  const double doubt = std::pow(std::max(ratio, 1 / ratio), kDoubt);
  return Estimate{known->seconds * ratio,
                  known->low * ratio / doubt,
                  known->high * ratio * doubt,
                  Basis::kModelled,
                  known->cost * ratio * cores,
                  known->joules * ratio * cores,
                  there->cores};
}

WhatIf On(const Baseline& baseline, std::string name, const Hardware& other) {
  const auto& [run, hardware, known, criteria] = baseline;
  Hardware other_cpus = other;
  other_cpus.gpu = hardware.gpu;
  const Analysis here = Analyse(run, hardware);
  const Analysis there = Analyse(Moved(run, hardware.gpu, other.gpu), other);
  const Options options{Carried(known.gpu, here.measured, there.measured),
                        Carried(known.batch, here.batch, there.batch),
                        Carried(known.cpu, here.cpu, Analyse(run, other_cpus).cpu)};
  return {std::move(name), options, Judge(options, criteria)};
}

}  // namespace

Result<LinkSpeed> ParseLinkSpeed(std::string_view text) {
  const std::string word = Lowercase(Trim(text));
  if (word == "nvlink-c2c") return LinkSpeed{"NVLink-C2C", kChipToChipGbPerS, true};
  if (const auto parts = Split(word, "x");
      word.starts_with("pcie") && !word.ends_with('x') && parts.size() <= 2) {
    const PcieLink link{
        ParseNumber<std::uint32_t>(parts.front().substr(4)).value_or(0),
        parts.size() > 1 ? ParseNumber<std::uint32_t>(parts.back()).value_or(0) : 16};
    if (link.generation >= 1 && link.generation <= 7 && link.width >= 1 && link.width <= 16) {
      return LinkSpeed{Format("PCIe {} x{}", link.generation, link.width), LinkGbPerS(link)};
    }
  }
  const auto number = ParseNumber<double>(
      Trim(word.substr(0, word.ends_with("gb/s") ? word.size() - 4 : word.npos)));
  if (number && *number >= 0.01 && *number <= 1e5)
    return LinkSpeed{Format("a link of {} GB/s", *number), *number};
  return Fail(
      "'{}' is no link; use 0.01 to 100000 (GB/s each way), pcie1 to pcie7, pcie4x8 or nvlink-c2c",
      text);
}

WhatIf OnLink(const Baseline& baseline, const LinkSpeed& link) {
  Hardware other = baseline.hardware;
  other.gpu =
      WithLink(other.gpu, OwnLinkGbPerS(baseline.run, other.gpu) / link.gb_per_s, link.coherent);
  return On(baseline, link.name, other);
}

WhatIf OnMachine(const Baseline& baseline, const Machine& machine) {
  const Hardware other{machine.gpu.value_or(baseline.hardware.gpu), machine.cpu,
                       machine.cpu.scaling.back().cores};
  return On(baseline, (machine.gpu ? machine.gpu->name + ", " : "") + machine.cpu.name, other);
}

double LinkSensitivity(const Run& run, const GpuProfile& gpu) {
  constexpr double kStep = 0.1;
  if (run.WallSeconds() <= 0) return 0;
  return std::max(0.0, Moved(run, gpu, WithLink(gpu, 1 + kStep, false)).WallSeconds() /
                               run.WallSeconds() -
                           1) /
         kStep;
}

}  // namespace sadvise::model
