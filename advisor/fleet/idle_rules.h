// What the policy's `idle_gpus` makes of one running job. It reads no file and no clock.
#pragma once

#include "advisor/policy/policy.h"
#include "advisor/slurm/admission.h"
#include "advisor/slurm/queue.h"

namespace sadvise::fleet {

// A time in which none of a job's GPUs was seen to work, in seconds since 1970.
struct IdleStretch {
  double since = 0;
  double until = 0;  // when they were last read

  double Seconds() const { return until - since; }
};

// Nothing unless `snapshot`, of the job's batch step, has fresh readings of every GPU that it
// holds.
std::optional<IdleStretch> IdleStretchOf(const slurm::RunningJob& job, const NodeSummary& snapshot,
                                         std::int64_t now, std::chrono::seconds stale_age);

// Exempt: by `except`, or by the stage `off`. Shadowed: its owner would be warned at a later stage.
enum class IdleAction : std::uint8_t { kNone, kExempt, kShadowed, kWarn, kWarned, kCancel };
constexpr auto NamesOf(IdleAction /*tag*/) {
  return Names("none", "exempt", "shadowed", "warn", "warned", "cancel");
}

// The last mail about a job.
struct IdleWarning {
  std::int64_t unix_seconds = 0;
  std::int64_t cancel_unix_seconds = 0;  // the earliest time that it gave for that; 0: it gave none
};

struct IdleDecision {
  IdleAction action = IdleAction::kNone;
  std::int64_t cancel_unix_seconds = 0;  // to tell in a warning
};

// A job is cancelled only at a stated `stage: apply`, once its owner has been told so within this
// same stretch, and by readings from after the time that they were told.
IdleDecision DecideOnIdleJob(const slurm::RunningJob& job, const slurm::UserInfo& owner,
                             IdleStretch stretch, std::optional<IdleWarning> warning,
                             const policy::Policy& policy, std::int64_t now);

}  // namespace sadvise::fleet
