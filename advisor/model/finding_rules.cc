#include "advisor/model/finding_rules.h"

#include <algorithm>

#include "advisor/model/stack_frames.h"

namespace sadvise::model {
namespace {

// Less is not worth a change to the code.
constexpr double kSmallestSaving = 0.05;  // of the wall time
constexpr double kSmallestOfRest = 0.15;  // or of what earlier findings leave, down to
constexpr double kNoise = 0.01;           // of the wall time

std::optional<Finding> Find(const FindingRule& rule, const FindingContext& context,
                            RemainingTime& remaining) {
  std::optional<Finding> finding = rule.find(context, remaining);
  if (!finding) return finding;
  finding->kind = rule;
  if (context.scenario == Scenario::kPessimistic) finding->saving_seconds *= rule.pessimistic_share;
  return finding;
}

std::string LineThatDrivesTheGpu(const RemainingTime& remaining) {
  constexpr double kClearShare = 0.4;
  const CauseTotal work = remaining.TotalOf(HostActivity::kGpuWork);
  const bool clear = work.largest.seconds >= kClearShare * work.seconds;
  return clear && BeginsWithLine(work.largest.place) ? work.largest.place : "";
}

}  // namespace

std::vector<Finding> FindAll(FindingContext context, const WallSplit& split,
                             std::initializer_list<Signal> signals) {
  const auto applies = [&](const FindingRule& rule) {
    return std::ranges::count(signals, rule.needs) > 0;
  };
  const double wall = context.run.WallSeconds();
  RemainingTime remaining(context.trace, split, context.gpu);
  CorrectDispatch(context.run, remaining.host);
  if (context.run.resources.gpus > 0)
    remaining.causes = HostCausesOf(context.run, remaining.host.Own());
  context.gpu_line = LineThatDrivesTheGpu(remaining);
  std::vector<Finding> findings;
  double saved = 0;
  for (const FindingRule* rule : kFindingRules) {
    if (!applies(*rule) || rule->option == SavingOption::kNone) continue;
    RemainingTime after = remaining;
    std::optional<Finding> finding = Find(*rule, context, after);
    const double least =
        std::clamp(kSmallestOfRest * (wall - saved), kNoise * wall, kSmallestSaving * wall);
    if (!finding || finding->saving_seconds <= least) continue;
    saved += finding->saving_seconds;
    findings.push_back(*std::move(finding));
    remaining = std::move(after);
  }
  // Our own cost shrinks with the run.
  for (Finding& finding : findings) finding.saving_seconds *= wall / (wall - split.overhead);
  std::ranges::stable_sort(findings, std::greater(), &Finding::saving_seconds);

  for (const FindingRule* rule : kFindingRules) {
    if (!applies(*rule) || rule->option != SavingOption::kNone) continue;
    RemainingTime scratch = remaining;
    if (auto finding = Find(*rule, context, scratch)) findings.push_back(*std::move(finding));
  }
  return findings;
}

}  // namespace sadvise::model
