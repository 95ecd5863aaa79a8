#include "plugin/spank/step_speedups.h"

#include <unistd.h>

#include "common/protocol/batch_staging.h"

namespace sadvise::spank {

StepSpeedups::StepSpeedups(const SpankJob& job, Path staging, std::optional<Path> staging_parent,
                           std::uint32_t job_id)
    : speedups_(SpeedupsIn(job.Get(kCarriedApplyVariable))),
      staging_(std::move(staging)),
      staging_parent_(std::move(staging_parent)),
      job_id_(job_id),
      remedies_(SetUpRemedies(ThisInstallation(), staging_, speedups_,
                              [&](const char* name) { return job.Get(name); })) {}

void StepSpeedups::Apply(const SpankJob& job) const {
  for (const auto& [name, value] : remedies_.variables) job.Set(name, value);
  std::string trouble = remedies_.note;
  if (speedups_.contains(Speedup::kMps) && !job.Get(kVisibleGpusVariable).empty()) {
    // The batch task becomes the script, and keeps its pid.
    const Result<> started =
        staging_parent_ ? Result<>()
                        : StartMps(ThisInstallation(), staging_, getpid(), job.Environment());
    if (!started) trouble = started.error().message;
    const auto holder =
        staging_parent_ ? FindBatchStagingFolder(*staging_parent_, job_id_) : staging_;
    if (holder && job.Get(kMpsPipesVariable).empty()) {
      for (const auto& [name, value] : JoinMps(*holder).variables) job.Set(name, value);
    }
  }
  LeaveSpeedups(staging_, speedups_, trouble);
}

}  // namespace sadvise::spank
