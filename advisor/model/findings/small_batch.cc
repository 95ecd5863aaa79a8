#include <algorithm>
#include <cmath>

#include "advisor/model/finding_rules.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kMostFactor = 8;
constexpr double kUsableMemory = 0.8;
// Longer kernels grow with the batch, and the host keeps up with them anyway.
constexpr double kShortKernelSeconds = 30e-6;

// A step costs the host the same whatever its batch, and a larger batch makes the steps fewer.
std::optional<Finding> FindSmallBatch(const FindingContext& context, RemainingTime& remaining) {
  const Run& run = context.run;
  const EventTotals& kernels = context.trace.kernels;
  const auto loader =
      std::ranges::find(remaining.causes, HostActivity::kLoadingData, &HostCause::activity);
  std::uint64_t used_bytes = 0;
  for (const GpuReading& gpu : run.usage.gpus)
    used_bytes = std::max(used_bytes, gpu.peak_memory_bytes);
  if (loader == remaining.causes.end() || !run.device || used_bytes == 0 ||
      Seconds(kernels.ns) >= kShortKernelSeconds * static_cast<double>(kernels.count))
    return std::nullopt;
  const auto memory = static_cast<double>(run.device->memory_bytes);
  const auto used = static_cast<double>(used_bytes);
  const double factor = std::min(kMostFactor, std::floor(kUsableMemory * memory / used));
  if (factor < 2) return std::nullopt;
  return Finding{
      .saving_seconds =
          Take(remaining.launch, 1 - 1 / factor) + Take(remaining.host.dispatch, 1 - 1 / factor),
      .evidence = Format("The batches are too small to keep the GPU busy, and use {} of its {}",
                         FormatBytes(used), FormatBytes(memory)),
      .place = loader->place,
      .remedy =
          Format("Try a batch_size {:.0f} times as large. In training, that changes how the model "
                 "converges, so check the learning rate.",
                 factor)};
}

}  // namespace

const FindingRule kSmallBatch{.name = "small_batch",
                              .short_name = "training batches too small",
                              .option = SavingOption::kBatch,
                              .pessimistic_share = 0.5,  // the kernels grow too
                              .find = FindSmallBatch};

}  // namespace sadvise::model
