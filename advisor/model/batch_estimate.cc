#include "advisor/model/batch_estimate.h"

#include <algorithm>
#include <bit>

#include "advisor/model/finding_rules.h"

namespace sadvise::model {
namespace {

// For the noise of a run and the error of sampling.
constexpr double kMargin = 0.1;
constexpr double kSavingError = 0.05;

double Saving(const std::vector<Finding>& findings) {
  double seconds = 0;
  for (const Finding& finding : findings) seconds += BatchSavingSeconds(finding);
  return seconds;
}

std::vector<Finding> Apply(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                           Scenario scenario) {
  return FindAll({run, run.critical, gpu, FrameworkOf(run), scenario}, split,
                 {Signal::kTrace, Signal::kSampler});
}

}  // namespace

BatchEstimate EstimateBatch(const Run& run, const WallSplit& split, const GpuProfile& gpu) {
  const double wall_seconds = run.WallSeconds();
  const auto left_by = [&](const std::vector<Finding>& findings) {
    return std::max(wall_seconds - Saving(findings), 0.0);
  };
  BatchEstimate batch{.findings = Apply(run, split, gpu, Scenario::kLikely)};
  const double seconds = left_by(batch.findings);
  const double hoped = std::min({seconds, wall_seconds - split.overhead,
                                 left_by(Apply(run, split, gpu, Scenario::kOptimistic))});
  const double feared = std::max(seconds, left_by(Apply(run, split, gpu, Scenario::kPessimistic)));
  // A small rest is the difference of two large figures, and has their error.
  const double slack = kSavingError * (wall_seconds - seconds);
  batch.time = {.seconds = seconds,
                .low = std::max(hoped * (1 - kMargin) - slack, hoped / 2),
                .high = feared * (1 + kMargin) + std::min(slack, wall_seconds - feared)};
  if (seconds < wall_seconds && seconds > 0) {
    const double steps = (wall_seconds - seconds) / (0.05 * seconds);
    batch.size =
        std::bit_ceil(static_cast<std::uint32_t>(std::clamp<double>(steps, 2, kLargestBatchSize)));
  }
  return batch;
}

}  // namespace sadvise::model
