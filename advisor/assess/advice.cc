#include "advisor/assess/advice.h"

#include <algorithm>

#include "advisor/assess/assessment.h"
#include "advisor/model/host_time.h"

namespace sadvise::assess {
namespace {

// Assumed: below these shares of the run, a reader has nothing to act on.
constexpr double kLeastLinkSensitivity = 0.01;
constexpr double kLeastWaitingShare = 0.05;
constexpr double kLeastPreparingShare = 0.05;
constexpr double kLeastOneOffShare = 0.5;

Action ActionOn(const Assessment& assessment) {
  const Conclusion& conclusion = assessment.conclusion;
  if (assessment.on_gpu)
    return conclusion.verdict == model::Verdict::kGpu ? Action::kRunOnGpu : Action::kStayOnCpus;
  const bool fixable = !conclusion.findings.empty() && conclusion.findings[0].saving_seconds > 0;
  if (conclusion.verdict == model::Verdict::kGpu)
    return fixable ? Action::kFixOnGpu : Action::kStayOnGpu;
  if (conclusion.placement != Placement::kUnchanged) return Action::kNone;
  if (conclusion.verdict == model::Verdict::kCpu)
    return fixable ? Action::kRunOnCpusOrFixProgram : Action::kRunOnCpus;
  return conclusion.verdict == model::Verdict::kBatch && fixable ? Action::kFixProgram
                                                                 : Action::kNone;
}

double OneOffSeconds(const Assessment& assessment) {
  const Run& run = assessment.run;
  if (assessment.conclusion.record.way != ExecutionPath::kGpu || run.critical.pauses.empty())
    return 0;
  const double seconds =
      model::SplitHost(run.critical, assessment.split, assessment.projections.gpu).once;
  return seconds < kLeastOneOffShare * run.WallSeconds() ? 0 : seconds;
}

double PreparingCopiesSeconds(const Assessment& assessment) {
  const Run& run = assessment.run;
  if (run.critical.pauses.empty()) return 0;
  const double seconds =
      model::SplitHost(run.critical, assessment.split, assessment.projections.gpu).staging;
  return seconds < kLeastPreparingShare * run.WallSeconds() ? 0 : seconds;
}

}  // namespace

Advice AdviceOn(const Assessment& assessment) {
  const Projections& projections = assessment.projections;
  Advice advice{.action = ActionOn(assessment)};
  if (advice.action == Action::kStayOnGpu) advice.one_off_seconds = OneOffSeconds(assessment);
  advice.preparing_copies_seconds = PreparingCopiesSeconds(assessment);
  advice.try_gpu_part =
      projections.gpu_part && assessment.conclusion.record.way != ExecutionPath::kShared &&
      advice.action != Action::kNone && assessment.conclusion.placement == Placement::kUnchanged;
  const Conclusion& conclusion = assessment.conclusion;
  const bool host_is_to_blame =
      !conclusion.findings.empty() && model::GpuSavingSeconds(conclusion.findings.front()) > 0;
  advice.try_packing = projections.packing && (conclusion.record.ending.array_job != 0 ||
                                               (conclusion.verdict != model::Verdict::kCpu &&
                                                projections.speedups.empty() && !host_is_to_blame));
  advice.link_speed_matters =
      projections.link_sensitivity &&
      (*projections.link_sensitivity >= kLeastLinkSensitivity || !projections.what_ifs.empty());
  if (const auto& seen = assessment.communication)
    advice.communication_matters = seen->bytes > 0 || seen->share >= kLeastWaitingShare;
  const std::vector<Binding>& bindings = assessment.run.bindings;
  advice.ranks_are_near_gpus =
      !bindings.empty() &&
      std::ranges::all_of(bindings, [](const Binding& binding) { return binding.option.empty(); });
  return advice;
}

}  // namespace sadvise::assess
