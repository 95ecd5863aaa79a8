#include "advisor/service/rescue.h"

#include <algorithm>

#include "advisor/service/log.h"
#include "advisor/service/slurm_commands.h"

namespace sadvise {

Rescue RescueFor(const Trial& trial, const Decision& decision, const std::string& partition) {
  const Move& back = decision.way_back.value();
  const auto names = Split(partition, ",");
  Rescue rescue{trial, {names.begin(), names.end()}};
  if (back.partition.empty()) return rescue;
  rescue.partitions.push_back(decision.edit.move.partition);
  std::string gres;
  for (const std::string& one : back.gres) gres += Format("{}{}", gres.empty() ? "" : ",", one);
  const std::uint32_t cores = back.tasks * back.cpus_per_task;
  rescue.settings = {"Partition=" + back.partition, "Gres=" + gres,
                     Format("CPUsPerTask={}", back.cpus_per_task), Format("MinCPUsNode={}", cores),
                     Format("NumCPUs={}", cores)};
  for (const auto& [name, value] :
       {std::pair{"Features", back.constraint}, {"Account", back.account}, {"QOS", back.qos}}) {
    if (!value.empty()) rescue.settings.push_back(Format("{}={}", name, value));
  }
  return rescue;
}

Result<bool> Attempt(const Rescue& rescue, const std::vector<QueuedJob>& queue) {
  const auto job = std::ranges::find(queue, rescue.job, &QueuedJob::id);
  if (job == queue.end() || job->uid != rescue.trial.uid ||
      std::ranges::find_first_of(job->partitions, rescue.partitions) == job->partitions.end()) {
    return true;
  }
  if (job->state != "PENDING") return false;
  // Apart, so that it never starts half restored. Not at once: a node refuses a start in the second
  // in which it ended the last. As its owner, since an operator's change lifts limits.
  for (const std::vector<std::string>& settings : {rescue.settings, {"StartTime=now+3"}}) {
    if (settings.empty()) continue;
    std::vector<std::string> command{"scontrol", Format("--uid={}", rescue.trial.uid), "update",
                                     Format("JobId={}", rescue.job)};
    command.insert(command.end(), settings.begin(), settings.end());
    if (const auto done = RunSlurm(command); !done) {
      std::string typed = "scontrol update";
      for (const std::string& setting : settings) typed += " " + setting;
      return Fail(
          "job {}: cannot put it back as submitted, so it may run as the trial again: {}. "
          "Slurm or the site's job_modify may have refused; see slurmctld's log, and let a job's "
          "owner run `{}`, or turn off requeue_failed_trials",
          rescue.job, done.error().message, typed);
    }
  }
  LogInfo(Format("uid {}, token {}: job {} failed its trial, and starts again as submitted",
                 rescue.trial.uid, rescue.trial.token, rescue.job));
  return true;
}

}  // namespace sadvise
