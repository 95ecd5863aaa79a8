#include "advisor/model/analysis.h"

#include <algorithm>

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

constexpr const char* kMostlyUnseen =
    "Most of the job's CUDA work was not observed. A run with --offload-trace=full would settle "
    "it, unless the job runs a profiler of its own.";

bool KeptAGpuBusy(const Run& run) {
  return std::ranges::any_of(run.usage.gpus,
                             [](const GpuReading& gpu) { return gpu.busy_share > 0.5; });
}

std::string WhatIsUnseen(const Run& run) {
  if (run.imported && run.observed.kernels.count == 0) {
    return "The trace holds no kernel. A whole one that records CUDA activity would settle it.";
  }
  if (run.trace_mode == TraceMode::kNone)
    return "CUDA was not observed: tracing was off. A run with it on would settle it.";
  if (run.processes == 0 && !run.job) {
    return "CUDA was not observed: the command seems to have used none. If it starts a container "
           "that does, run sadvise inside that container.";
  }
  if (run.processes == 0) {
    return "CUDA was not observed: the job either used none, or used it out of sight, as in a "
           "container. A run under `sadvise run` inside the container would settle it.";
  }
  if (run.blind_share > 0.5 && !KeptAGpuBusy(run)) return kMostlyUnseen;
  if (run.observed.kernels.count == 0)
    return "No kernel was observed. A traced run that reaches its work on the GPU would settle it.";
  return "";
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
  analysis.unseen = WhatIsUnseen(run);
  if (!analysis.unseen.empty()) {
    const Trace unseen;
    analysis.findings =
        FindAll({run, unseen, hardware.gpu, Framework::kCuda}, {}, {Signal::kSampler});
    return analysis;
  }

  BatchEstimate batch = EstimateBatch(run, analysis.split, hardware.gpu);
  analysis.batch = as_allocated(batch.time);
  analysis.findings = std::move(batch.findings);
  analysis.batch_size = batch.size;
  const Estimate cpu = EstimateCpu(run, analysis.split, hardware.gpu, hardware.cpu,
                                   hardware.least_cpu_cores, hardware.cpu_cores);
  analysis.cpu = Priced(cpu, cpu.cores, 0, 0);
  // A glimpse, backed by NVML, can confirm that a job belongs on the GPU. It can justify no change.
  const bool invites_change = analysis.batch->seconds < wall ||
                              analysis.cpu->cost < analysis.measured.cost ||
                              analysis.cpu->low < wall;
  if (run.blind_share > 0.5 && invites_change)
    return {.split = analysis.split, .measured = analysis.measured, .unseen = kMostlyUnseen};
  return analysis;
}

}  // namespace sadvise::model
