#include "advisor/model/batch_estimate.h"

#include <algorithm>
#include <array>
#include <bit>

namespace sadvise {
namespace {

constexpr std::array<Remedy, 3> kRemedies{DropRoundTrips, DropRepeatedUploads, PinPageableCopies};

// Of the wall time. Less is not worth a change to the code.
constexpr double kSmallestSaving = 0.02;
// Assumed, for the noise of a run and the error of sampling.
constexpr double kMargin = 0.1;

std::vector<Finding> Apply(const Situation& situation, const WallSplit& split,
                           double wall_seconds) {
  Ledger ledger(situation.trace, split.copy, situation.gpu);
  std::vector<Finding> findings;
  for (const Remedy remedy : kRemedies) {
    Finding finding = remedy(situation, ledger);
    if (finding.saving_seconds > kSmallestSaving * wall_seconds)
      findings.push_back(std::move(finding));
  }
  return findings;
}

}  // namespace

BatchEstimate EstimateBatch(const Run& run, const WallSplit& split, const GpuProfile& gpu) {
  const double wall_seconds = run.WallSeconds();
  const auto findings_under = [&](Outlook outlook) {
    return Apply({run.critical, gpu, run.device ? run.device->memory_bytes : 0, outlook}, split,
                 wall_seconds);
  };
  const auto seconds_after = [&](const std::vector<Finding>& findings) {
    double seconds = wall_seconds;
    for (const Finding& finding : findings) seconds -= finding.saving_seconds;
    return std::max(seconds, 0.0);
  };
  BatchEstimate batch;
  batch.findings = findings_under(Outlook::kLikely);
  std::stable_sort(batch.findings.begin(), batch.findings.end(), [](const auto& a, const auto& b) {
    return a.saving_seconds > b.saving_seconds;
  });
  const double seconds = seconds_after(batch.findings);
  const double hoped = std::min(seconds, seconds_after(findings_under(Outlook::kHopeful)));
  const double feared = std::max(seconds, seconds_after(findings_under(Outlook::kWary)));
  batch.time = {.seconds = seconds,
                .low = std::max(hoped - split.overhead, 0.0) * (1 - kMargin),
                .high = feared * (1 + kMargin)};
  if (!batch.findings.empty() && seconds > 0) {
    const double steps = (wall_seconds - seconds) / (0.05 * seconds);
    batch.size =
        std::bit_ceil(static_cast<std::uint32_t>(std::clamp<double>(steps, 2, kLargestBatchSize)));
  }
  return batch;
}

}  // namespace sadvise
