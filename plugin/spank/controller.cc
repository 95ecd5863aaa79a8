#include "plugin/spank/controller.h"

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>

#include <cerrno>
#include <memory>
#include <span>

namespace sadvise {
namespace {

struct JobState {
  std::uint32_t state;
  std::uint32_t restarts;
  std::string comment;
};

Result<JobState> Load(std::uint32_t job) {
  job_info_msg_t* answer = nullptr;
  if (slurm_load_job(&answer, job, SHOW_ALL) != SLURM_SUCCESS) {
    return Fail("cannot read job {}: {}", job, slurm_strerror(errno));
  }
  const std::shared_ptr<job_info_msg_t> owner(answer, slurm_free_job_info_msg);
  for (const slurm_job_info_t& info : std::span(answer->job_array, answer->record_count)) {
    if (info.job_id != job) continue;
    return JobState{info.job_state, info.restart_cnt, info.comment != nullptr ? info.comment : ""};
  }
  return Fail("Slurm does not know job {}", job);
}

}  // namespace

Result<std::string> CommentOf(std::uint32_t job) {
  return Load(job).map([](const JobState& loaded) { return loaded.comment; });
}

Result<> RequeueIfRunning(std::uint32_t job) {
  const auto loaded = Load(job);
  if (!loaded) return Pass(loaded);
  if ((loaded->state & JOB_STATE_BASE) != JOB_RUNNING) return Fail("it has been ended");
  if (loaded->restarts > 0) return Fail("it has started twice already");
  if (slurm_requeue(job, 0) != SLURM_SUCCESS) return Fail("{}", slurm_strerror(errno));
  return {};
}

}  // namespace sadvise
