#include "advisor/model/batch_estimate.h"

#include <algorithm>
#include <array>
#include <bit>

namespace sadvise::model {
namespace {

struct Step {
  Remedy remedy;
  double wary_share;  // of its saving, assumed: a trace does not show all that stands in the way
};

// Drop, merge, pin, overlap, graph.
constexpr std::array kSteps = std::to_array<Step>({
    {DropRoundTrips, 1},
    {DropRepeatedUploads, 1},
    {SettleManagedMemory, 0.5},  // the host may need the data
    {ReuseAllocations, 1},
    {MergeSmallCopies, 0.75},   // some may need the result of the one before
    {PinPageableCopies, 0.75},  // the host may have to copy into the pinned buffer
    {WidenSmallGrids, 0},       // the kernels may depend on each other
    {OverlapCopies, 0},         // and so may the copies
    {DropNeedlessWaits, 0.75},
    {UseGraphs, 0.75},  // not all of a loop can be captured
});
constexpr std::array kDiagnoses{FindUnusedGpus,       FindDegradedLink,
                                FindSuspectedRepeats, FindHardlyChangedRoundTrips,
                                FindStarvedGpu,       FindLinkBoundCopies};

// Less is not worth a change to the code.
constexpr double kSmallestSaving = 0.05;  // of the wall time
constexpr double kSmallestOfRest = 0.15;  // or of what earlier remedies leave, down to
constexpr double kNoise = 0.01;           // of the wall time
// For the noise of a run and the error of sampling.
constexpr double kMargin = 0.1;
constexpr double kSavingError = 0.05;

double Saving(const std::vector<Finding>& findings) {
  double seconds = 0;
  for (const Finding& finding : findings) seconds += finding.saving_seconds;
  return seconds;
}

std::vector<Finding> Apply(const Run& run, const WallSplit& split, const GpuProfile& gpu,
                           Scenario scenario) {
  const FindingContext context{run, run.critical, gpu, FrameworkOf(run.critical), scenario};
  RemainingTime remaining(run.critical, split, gpu);
  std::vector<Finding> findings;
  for (const auto& [remedy, wary_share] : kSteps) {
    RemainingTime after = remaining;
    Finding finding = remedy(context, after);
    if (scenario == Scenario::kPessimistic) finding.saving_seconds *= wary_share;
    const double wall = run.WallSeconds();
    if (finding.saving_seconds <= std::clamp(kSmallestOfRest * (wall - Saving(findings)),
                                             kNoise * wall, kSmallestSaving * wall))
      continue;
    findings.push_back(std::move(finding));
    remaining = std::move(after);
  }
  // Our own cost shrinks with the run.
  for (Finding& finding : findings) {
    finding.saving_seconds *= run.WallSeconds() / (run.WallSeconds() - split.overhead);
  }
  std::ranges::stable_sort(findings, std::greater(), &Finding::saving_seconds);
  for (const Diagnosis diagnosis : kDiagnoses) {
    if (auto finding = diagnosis(context, remaining)) findings.push_back(std::move(*finding));
  }
  return findings;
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
