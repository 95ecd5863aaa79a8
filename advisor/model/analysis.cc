#include "advisor/model/analysis.h"

#include <algorithm>

#include "advisor/model/blind_spots.h"
#include "advisor/model/cpu_estimate.h"
#include "advisor/model/finding_rules.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

constexpr double kCoresPerGpu = 32;
constexpr double kWattsPerCore = 10;
constexpr double kWattsPerGpu = 300;

double MeasuredJoules(const Run& run) {
  double joules = 0;
  for (const GpuReading& gpu : run.usage.gpus) joules += gpu.energy_joules.value_or(0);
  return joules;
}

double GpuWatts(const Run& run) {
  const double joules = MeasuredJoules(run);
  if (joules <= 0 || run.WallSeconds() <= 0) return kWattsPerGpu;
  return joules / run.WallSeconds() / static_cast<double>(run.usage.gpus.size());
}

Estimate Priced(Estimate estimate, std::uint32_t cores, std::uint32_t gpus, double gpu_watts) {
  estimate.cores = cores;
  estimate.cost = (cores + kCoresPerGpu * gpus) * estimate.seconds / 3600;
  estimate.joules = (kWattsPerCore * cores + gpu_watts * gpus) * estimate.seconds;
  return estimate;
}

// With no trace, NVML alone tells how long the host had the run to itself.
WallSplit SplitByNvml(const Run& run) {
  std::optional<double> busiest;
  for (const GpuReading& gpu : run.usage.gpus) busiest = std::max(busiest, gpu.busy_share);
  if (!busiest || run.resources.gpus == 0) return {};
  return {.kernel = *busiest * run.WallSeconds(), .host = (1 - *busiest) * run.WallSeconds()};
}

void AnalyseUnseen(const Run& run, const Hardware& hardware, Analysis& analysis) {
  const Trace unseen;
  const auto on_gpu = run.resources.gpus == 0 && !run.imported
                          ? EstimateGpu(run, hardware.gpu, hardware.cpu)
                          : std::nullopt;
  const FindingContext context{.run = run,
                               .trace = unseen,
                               .gpu = hardware.gpu,
                               .framework = FrameworkOf(run),
                               .on_gpu = on_gpu ? &*on_gpu : nullptr};
  const WallSplit split = SplitByNvml(run);
  analysis.findings = FindAll(context, split, {Signal::kSampler});
  analysis.host_seconds = run.resources.gpus == 0 ? run.WallSeconds() : split.host;
  if (!on_gpu) return;
  analysis.on_gpu = on_gpu;
  analysis.on_gpu->time = Priced(on_gpu->time, run.resources.cores, 1, kWattsPerGpu);
}

}  // namespace

std::string DescribeEnergyBasis(const Run& run) {
  return Format("Watt-hours assume {:g} W a core, and {}{:.0f} W a GPU.", kWattsPerCore,
                MeasuredJoules(run) > 0 ? "take the measured " : "", GpuWatts(run));
}

std::string DescribeDefaultBilling() {
  return Format("Billing-hours are core-hours, with a GPU counted as {:g} cores.", kCoresPerGpu);
}

Analysis Analyse(const Run& run, const Hardware& hardware) {
  const auto as_allocated = [&](const Estimate& time) {
    return Priced(time, run.resources.cores, run.resources.gpus, GpuWatts(run));
  };
  const double wall = run.WallSeconds();
  Analysis analysis;
  analysis.split = SplitWall(run);
  analysis.measured = as_allocated({wall, wall - analysis.split.overhead, wall, Basis::kMeasured});
  analysis.unseen = WhatIsUnseen(run, analysis.split);
  if (!analysis.unseen.empty()) {
    AnalyseUnseen(run, hardware, analysis);
    return analysis;
  }

  HostTime host = SplitHost(run.critical, analysis.split, hardware.gpu);
  CorrectDispatch(run, host);
  analysis.host_seconds = host.Own();
  BatchEstimate batch = EstimateBatch(run, analysis.split, hardware.gpu);
  analysis.batch = as_allocated(batch.time);
  analysis.findings = std::move(batch.findings);
  analysis.batch_size = batch.size;
  analysis.speedups = SpeedupSavingsOf(run, analysis.split, hardware.gpu);
  const Estimate cpu = EstimateCpu(run, analysis.split, hardware.gpu, hardware.cpu,
                                   hardware.least_cpu_cores, hardware.cpu_cores);
  analysis.cpu = Priced(cpu, cpu.cores, 0, 0);
  // A glimpse, backed by NVML, can confirm that a job belongs on the GPU. It can justify no change.
  const bool invites_change = analysis.batch->seconds < wall ||
                              analysis.cpu->cost < analysis.measured.cost ||
                              analysis.cpu->low < wall;
  if (run.blind_share > 0.5 && invites_change) {
    analysis = {.split = analysis.split, .measured = analysis.measured, .unseen = kMostlyUnseen};
    AnalyseUnseen(run, hardware, analysis);
    return analysis;
  }
  analysis.unseen = WhyUnrepresentative(run);
  if (!analysis.unseen.empty()) analysis.cpu.reset();
  return analysis;
}

}  // namespace sadvise::model
