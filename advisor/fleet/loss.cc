#include "advisor/fleet/loss.h"

#include <algorithm>

#include "advisor/model/finding_rules.h"

namespace sadvise::fleet {
namespace {

// Assumed: beyond any real run.
constexpr double kMostRunSeconds = 366 * 86'400;
constexpr double kMostRunBilling = 1e12;
constexpr std::uint32_t kMostRunGpus = 200'000;
constexpr std::int64_t kMostClockSkewSeconds = 86'400;

bool IsUnusedGpus(const model::Finding& finding) { return finding.kind == model::kUnusedGpus; }

}  // namespace

bool IsPlausible(const record::RunRecord& run, std::int64_t now_unix_seconds) {
  const auto within = [](double value, double most) { return value >= 0 && value <= most; };
  const auto sound = [&](const std::optional<Estimate>& estimate) {
    return !estimate ||
           (within(estimate->seconds, 1e6 * kMostRunSeconds) &&  // a model may say anything
            within(estimate->cost, 1e6 * kMostRunBilling));
  };
  return within(run.measured.seconds, kMostRunSeconds) &&
         within(run.measured.cost, kMostRunBilling) && run.gpus.held <= kMostRunGpus &&
         within(run.submission.applied.share, 1) && sound(run.batch) && sound(run.cpu) &&
         sound(run.submission.expected) &&
         run.end_unix_seconds <= now_unix_seconds + kMostClockSkewSeconds &&
         std::ranges::all_of(run.findings, [&](const model::Finding& finding) {
           return within(finding.saving_seconds, kMostRunSeconds);
         });
}

// The record does not say how many were idle, so this is the least that it proves.
double UnusedShare(const record::RunRecord& run) {
  const record::GpuUse& gpus = run.gpus;
  if (gpus.held == 0 || std::ranges::none_of(run.findings, IsUnusedGpus)) return 0;
  if (gpus.needed == 0 && gpus.busy_share == 0) return 1;
  const bool counted = gpus.needed > 0 && gpus.needed < gpus.held;
  return (counted ? gpus.held - gpus.needed : 1.0) / gpus.held;
}

double GpusOf(const record::RunRecord& run) {
  return run.way == ExecutionPath::kShared ? run.submission.applied.share : run.gpus.held;
}

ResourceHours HeldBy(const record::RunRecord& run) {
  return {GpusOf(run) * run.measured.seconds / 3600, run.measured.cost};
}

std::vector<Loss> LossesOf(const record::RunRecord& run) {
  const ResourceHours held = HeldBy(run);
  std::vector<Loss> losses;
  losses.reserve(run.findings.size() + 1);
  if (run.way != ExecutionPath::kGpu || held.gpu_hours <= 0) {
    for (const model::Finding& finding : run.findings) {
      if (model::IsAboutRanks(finding) || finding.kind == model::kOffload)
        losses.push_back({finding.kind.name()});
    }
    return losses;
  }
  const bool for_cpus = run.verdict == model::Verdict::kCpu && run.cpu;
  const bool batching_pays = (for_cpus || run.verdict == model::Verdict::kBatch) && run.batch;
  // CPUs would have had their price too.
  const ResourceHours at_stake =
      for_cpus ? held - ResourceHours{0, std::min(run.cpu->cost, held.billing_hours)} : held;
  const double unused = UnusedShare(run);
  // Older records of an untraced run have an earlier run's findings, in that one's seconds.
  double found_seconds = 0;
  for (const model::Finding& finding : run.findings)
    found_seconds += model::BatchSavingSeconds(finding);
  const double batched =
      batching_pays && found_seconds > 0
          ? (1 - unused) * std::max(1 - run.batch->seconds / run.measured.seconds, 0.0)
          : 0;
  double left = 1 - unused - batched;
  for (const model::Finding& finding : run.findings) {
    double share = model::TakeUpTo(
        left, (1 - unused) * model::GpuSavingSeconds(finding) / run.measured.seconds);
    if (IsUnusedGpus(finding)) share = unused;
    if (batched > 0) share += batched * model::BatchSavingSeconds(finding) / found_seconds;
    losses.push_back({finding.kind.name(), at_stake * share});
  }
  if (for_cpus) losses.push_back({kBetterOnCpus, at_stake * left});
  return losses;
}

std::string_view DescribeCause(std::string_view cause) {
  if (cause == kBetterOnCpus) return "CPUs would do better";
  const model::FindingRule* rule = model::FindingKind(cause).Rule();
  return rule != nullptr ? rule->short_name : cause;
}

}  // namespace sadvise::fleet
