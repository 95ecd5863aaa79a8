#include "plugin/spank/step_speedups.h"

#include <unistd.h>

#include "common/protocol/batch_staging.h"
#include "common/protocol/shared_mps.h"

namespace sadvise::spank {

StepSpeedups::StepSpeedups(const SpankJob& job, Path staging, std::optional<Path> staging_parent,
                           std::uint32_t job_id)
    : speedups_(SpeedupsIn(job.Get(kCarriedApplyVariable))),
      staging_(std::move(staging)),
      staging_parent_(std::move(staging_parent)),
      job_id_(job_id),
      remedies_(SetUpRemedies(ThisInstallation(), staging_, speedups_,
                              [&](const char* name) { return job.Get(name); })) {}

// The batch task becomes the script, and keeps its pid.
Result<> StepSpeedups::SetUpMps(const SpankJob& job) const {
  const auto terms = MpsTerms::Of(job.Get(kSharedMpsVariable));
  const auto start = [&] {
    return StartMps(ThisInstallation(), staging_, getpid(), job.Environment());
  };
  Result<> ready;
  if (!staging_parent_) {
    const std::string gpu = Format("{}.{}", job.Get("SLURMD_NODENAME"), job.Get("SLURM_JOB_GPUS"));
    ready = terms ? ShareMps(staging_, gpu, *terms, start) : start();
  }
  const auto holder =
      staging_parent_ ? FindBatchStagingFolder(*staging_parent_, job_id_) : staging_;
  const ProfilingSetup client = holder ? JoinMps(*holder) : ProfilingSetup{};
  if (client.variables.empty() || !job.Get(kMpsPipesVariable).empty()) return ready;
  for (const auto& [name, value] : client.variables) job.Set(name, value);
  if (terms) job.Set(kMpsMemoryVariable, Format("0={}M", terms->memory_mb));
  return ready;
}

bool StepSpeedups::Apply(const SpankJob& job) const {
  if (!job.Get(kSharedMpsVariable).empty() && !job.Get(kRestartsVariable).empty()) {
    for (const char* name : {kSharedMpsVariable, kCarriedApplyVariable}) job.Unset(name);
    return false;
  }
  for (const auto& [name, value] : remedies_.variables) job.Set(name, value);
  const bool uses_mps = speedups_.contains(Speedup::kMps) && !job.Get(kVisibleGpusVariable).empty();
  const Result<> mps = uses_mps ? SetUpMps(job) : Result<>();
  LeaveSpeedups(staging_, speedups_, mps ? remedies_.note : mps.error().message);
  return uses_mps && mps;
}

}  // namespace sadvise::spank
