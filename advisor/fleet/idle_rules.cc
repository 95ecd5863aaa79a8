#include "advisor/fleet/idle_rules.h"

#include <algorithm>
#include <cmath>

#include "advisor/policy/rule_matching.h"
#include "common/base/units.h"

namespace sadvise::fleet {
namespace {

policy::TraitLookup TraitsOf(const slurm::RunningJob& job, const slurm::UserInfo& owner) {
  return [&](policy::Trait trait) -> std::optional<std::vector<std::string>> {
    const bool of_owner = trait == policy::Trait::kUser || trait == policy::Trait::kGroup;
    if (of_owner && owner.name.empty()) return std::nullopt;
    if (trait == policy::Trait::kGroup) return owner.groups;
    const std::map<policy::Trait, std::string> values{{policy::Trait::kUser, owner.name},
                                                      {policy::Trait::kAccount, job.account},
                                                      {policy::Trait::kPartition, job.partition},
                                                      {policy::Trait::kQos, job.qos},
                                                      {policy::Trait::kName, job.name}};
    return std::vector{values.at(trait)};
  };
}

}  // namespace

std::optional<IdleStretch> IdleStretchOf(const slurm::RunningJob& job, const NodeSummary& snapshot,
                                         std::int64_t now, std::chrono::seconds stale_age) {
  const std::vector<GpuReading>& gpus = snapshot.usage.gpus;
  const double read = Seconds(snapshot.end_unix_ns);
  if (!snapshot.job || snapshot.job->id != job.id || snapshot.job->resources.nodes != 1 ||
      gpus.empty() || gpus.size() != snapshot.job->resources.gpus ||
      std::abs(now - read) > static_cast<double>(stale_age.count()))
    return std::nullopt;
  // What began before the job's start is of a start before a requeue.
  const double idle = std::min(std::ranges::min(gpus, {}, &GpuReading::idle_seconds).idle_seconds,
                               read - static_cast<double>(job.start));
  return idle > 0 ? std::optional(IdleStretch{read - idle, read}) : std::nullopt;
}

IdleDecision DecideOnIdleJob(const slurm::RunningJob& job, const slurm::UserInfo& owner,
                             IdleStretch stretch, std::optional<IdleWarning> warning,
                             const policy::Policy& policy, std::int64_t now) {
  const policy::IdleGpuRules& rules = policy.idle_gpus.value();
  if (stretch.Seconds() < 60 * rules.warn_after_minutes) return {};
  const policy::TraitLookup traits = TraitsOf(job, owner);
  const policy::Rule rule = policy::RuleFor(policy, traits);
  if (rule.stage == policy::RolloutStage::kOff || owner.name.empty() ||
      policy::Fits({}, rules.except, traits) != true)
    return {IdleAction::kExempt};
  if (rule.stage == policy::RolloutStage::kShadow) return {IdleAction::kShadowed};

  const bool cancels =
      rules.cancel_after_minutes && rule.stage_given && rule.stage == policy::RolloutStage::kApply;
  // Times are in whole seconds, so work in the very second of a warning may have come after it.
  const bool warned = warning && static_cast<double>(warning->unix_seconds) > stretch.since &&
                      (!cancels || warning->cancel_unix_seconds > 0);
  if (!warned) {
    if (!cancels) return {IdleAction::kWarn};
    const double grace = 60 * (*rules.cancel_after_minutes - rules.warn_after_minutes);
    return {IdleAction::kWarn, now + std::llround(std::ceil(grace))};
  }
  const bool due = cancels && stretch.until >= static_cast<double>(warning->cancel_unix_seconds) &&
                   stretch.Seconds() >= 60 * *rules.cancel_after_minutes;
  return {due ? IdleAction::kCancel : IdleAction::kWarned};
}

}  // namespace sadvise::fleet
