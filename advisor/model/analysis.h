// All that one run shows by itself.
#pragma once

#include "advisor/model/batch_estimate.h"
#include "advisor/model/speedup_savings.h"

namespace sadvise::model {

// The machine on which the job ran, and the one to which it might move.
struct Hardware {
  GpuProfile gpu;
  CpuProfile cpu;
  std::uint32_t cpu_cores = 1;  // on each node, at most
  std::uint32_t least_cpu_cores = 1;
};

struct Analysis {
  WallSplit split;
  Estimate measured;
  std::optional<Estimate> batch;
  std::optional<Estimate> cpu;
  std::vector<Finding> findings;
  std::uint32_t batch_size = kDefaultBatchSize;
  std::string unseen;                 // why the time on CPUs is not predicted, if so
  std::optional<GpuEstimate> on_gpu;  // of a run that had no GPU
  double host_seconds = 0;            // for HostCausesOf
  std::optional<SpeedupSavings> speedups;
};

// Cost bills a GPU as 32 cores. Energy is NVML's reading, or else 300 W a GPU, plus 10 W a core.
Analysis Analyse(const Run& run, const Hardware& hardware);

// Sentences on what those two rest on.
std::string DescribeEnergyBasis(const Run& run);
std::string DescribeDefaultBilling();

}  // namespace sadvise::model
