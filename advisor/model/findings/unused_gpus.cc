#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"

namespace sadvise::model {
namespace {

// A context alone takes hundreds of MiB.
constexpr std::uint64_t kEmptyDeviceBytes = std::uint64_t{32} << 20;

constexpr Wordings kUnusedRemedy{
    .cuda = "Ask for fewer, or start one task for each with --gpus-per-task=1.",
    .pytorch = "Ask for fewer, or train with torchrun and DistributedDataParallel.",
    .cupy = "Ask for fewer, or spread the work with cupy.cuda.Device.",
    .jax = "Ask for fewer, or shard the arrays over jax.devices().",
    .openmp = "Ask for fewer, or spread the work with the device clause.",
    .openacc = "Ask for fewer, or give each rank its own with acc_set_device_num."};

// On NVML's word alone, and only under Slurm: outside it, a node's GPUs are not the command's.
std::optional<Finding> FindUnusedGpus(const FindingContext& context, RemainingTime& /*remaining*/) {
  const Run& run = context.run;
  const auto unused = std::ranges::count_if(run.usage.gpus, [](const GpuReading& gpu) {
    return gpu.busy_share == 0.0 && gpu.peak_memory_bytes < kEmptyDeviceBytes;
  });
  const bool contradicted = run.usage.gpus.size() - unused < run.observed.devices.size();
  if (!run.job || unused == 0 || contradicted) return std::nullopt;
  return Finding{.evidence = Format("{} of its {} GPUs {} never used", unused,
                                    run.usage.gpus.size(), unused == 1 ? "was" : "were"),
                 .remedy = kUnusedRemedy.For(context.framework)};
}

}  // namespace

const FindingRule kUnusedGpus{.name = "unused_gpus",
                              .short_name = "GPUs held and never used",
                              .needs = Signal::kSampler,
                              .find = FindUnusedGpus};

}  // namespace sadvise::model
