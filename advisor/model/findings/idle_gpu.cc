#include <algorithm>

#include "advisor/model/finding_rules.h"
#include "advisor/model/idle_stretches.h"
#include "common/base/quantities.h"
#include "common/base/result.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// Without stacks to tell, this much before the last phase of work is taken for starting up.
constexpr double kStartSeconds = 15;
// A second job is worth its trouble for this much, or for this share of the run.
constexpr double kSplittableSeconds = 60;
constexpr double kSplittableShare = 0.25;

constexpr const char* kSplitRemedy =
    "To free the GPU for that time, make this part a job of its own without one, and chain the "
    "jobs with sbatch --dependency=afterok:JOBID.";
constexpr const char* kNeverRemedy =
    "Submit it without a GPU, or check that the program finds the one that it was given.";

bool IsOwn(const HostCause& cause) {
  return cause.activity == HostActivity::kOwnWork || cause.activity == HostActivity::kWaiting;
}

double SecondsInStretches(const HostCause& cause, const IdleStretches& idle) {
  if (idle.read_by_nvml) return std::min(cause.seconds, Seconds(cause.time.gpu_unused_ns));
  return cause.activity == HostActivity::kStartingUp || IsOwn(cause) ? cause.seconds : 0;
}

const char* When(const IdleStretches& idle) {
  const double most = std::max({idle.before, idle.between, idle.after});
  if (most < 0.8 * idle.Total()) return "outside its phases of work";
  if (most == idle.before) return "before its work begins";
  return most == idle.after ? "after its work is done" : "between its phases of work";
}

// The saving is time for which the GPU is held: the work still has to be done somewhere.
std::optional<Finding> FindIdlePhases(const FindingContext& context, RemainingTime& remaining) {
  const IdleStretches idle = IdleStretchesOf(context.run);
  if (idle.Total() <= 0) return std::nullopt;
  double seconds = idle.Total();
  if (remaining.causes.empty() && !idle.never_used)
    seconds -= std::min(idle.before + idle.between, kStartSeconds);
  // Starting up belongs with the GPU's work, and the other activities have findings of their own.
  for (const HostCause& cause : remaining.causes)
    seconds -= IsOwn(cause) || idle.never_used ? 0 : SecondsInStretches(cause, idle);
  if (seconds < std::min(kSplittableSeconds, kSplittableShare * context.run.WallSeconds()))
    return std::nullopt;
  Finding finding{.remedy = idle.never_used ? kNeverRemedy : kSplitRemedy};
  finding.saving_seconds = TakeUpTo(remaining.host.once, seconds);
  // A loop that is too light for NVML still makes calls, and a phase on the host is one long pause.
  const EventTotals long_pauses = PauseTotal(context.trace, [](const PauseGroup& group) {
    return Recurs(group) && group.length == PauseLength::kVeryLong;
  });
  if (idle.read_by_nvml) {
    finding.saving_seconds +=
        TakeUpTo(remaining.host.between,
                 std::min(seconds - finding.saving_seconds, Seconds(long_pauses.ns)));
  }
  double most_seconds = 0;
  double to_explain = finding.saving_seconds;
  for (HostCause& cause : remaining.causes) {
    const double own = IsOwn(cause) ? std::min(to_explain, SecondsInStretches(cause, idle)) : 0;
    if (own > most_seconds) finding.place = cause.place;
    most_seconds = std::max(most_seconds, own);
    to_explain -= TakeUpTo(cause.seconds, own);
  }
  finding.evidence = idle.never_used
                         ? "The GPU is held, but does no work at all"
                         : Format("The GPU is held idle {}{}", When(idle),
                                  finding.place.empty() ? "" : ", while the host works");
  return finding;
}

}  // namespace

const FindingRule kIdleGpu{.name = "idle_gpu",
                           .short_name = "GPUs held idle for a phase",
                           .needs = Signal::kSampler,
                           .option = SavingOption::kGpu,
                           .find = FindIdlePhases};

}  // namespace sadvise::model
