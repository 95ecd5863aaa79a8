#include <algorithm>
#include <cmath>

#include "advisor/model/finding_rules.h"
#include "advisor/model/gpu_sharing.h"
#include "advisor/model/stack_frames.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

constexpr double kMostFactor = 8;
// Longer kernels grow with the batch, and the host keeps up with them anyway.
constexpr double kShortKernelSeconds = 30e-6;

// A loader of data in memory is too quick to be sampled. Its batches still cross the link.
bool TrainsOnUploads(const FindingContext& context) {
  constexpr std::uint64_t kFewestBatches = 200;
  constexpr FrameMark kBackward{"torch/autograd/", "backward"};
  const auto uploads = CopyTotal(context.trace, Direction::kH2d).count;
  return uploads >= kFewestBatches &&
         std::ranges::any_of(context.run.host_profile.frames,
                             [&](const StackFrame& frame) { return kBackward.Matches(frame); });
}

// A step costs the host the same whatever its batch, and a larger batch makes the steps fewer.
std::optional<Finding> FindSmallBatch(const FindingContext& context, RemainingTime& remaining) {
  const Run& run = context.run;
  const EventTotals& kernels = context.trace.kernels;
  const auto loader =
      std::ranges::find(remaining.causes, HostActivity::kLoadingData, &HostCause::activity);
  std::uint64_t used_bytes = 0;
  for (const GpuReading& gpu : run.usage.gpus)
    used_bytes = std::max(used_bytes, gpu.peak_memory_bytes);
  const bool saw_loader = loader != remaining.causes.end();
  if (!(saw_loader || TrainsOnUploads(context)) || !run.device || used_bytes == 0 ||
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
      .place = saw_loader ? loader->place : context.gpu_line,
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
