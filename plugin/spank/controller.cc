#include "plugin/spank/controller.h"

#include <slurm/slurm.h>
#include <slurm/slurm_errno.h>
#include <slurm/slurm_version.h>

#include <cerrno>
#include <ctime>
#include <memory>
#include <span>

#include "plugin/slurm_api/tres_spelling.h"

namespace sadvise::spank {
namespace {

using std::chrono::seconds;

// Slurm 25.11 moved the id of a job into `step_id`, and 26.05 passes that to its functions.
template <typename Record>
auto& IdIn(Record& record) {
  if constexpr (requires { record.step_id.job_id; }) {
    return record.step_id.job_id;
  } else {
    return record.job_id;
  }
}

auto AsArgument(std::uint32_t job) {
#if SLURM_VERSION_NUMBER >= SLURM_VERSION_NUM(26, 5, 0)
  slurm_step_id_t id = SLURM_STEP_ID_INITIALIZER;
  id.job_id = job;
  return id;
#else
  return job;
#endif
}

JobStatus StatusIn(const slurm_job_info_t& info) {
  const std::uint32_t state = info.job_state & JOB_STATE_BASE;
  JobStatus status{
      .running = (state == JOB_RUNNING || state == JOB_SUSPENDED) && info.preempt_time == 0,
      .suspended = state == JOB_SUSPENDED,
      .waiting = state == JOB_PENDING,
      .requeues = info.requeue != 0,
      .failed_steps = info.derived_ec != 0 && info.derived_ec != NO_VAL,
      .restarts = info.restart_cnt,
      .comment = info.comment != nullptr ? info.comment : ""};
  // `suspend_time` is when it was last suspended or resumed; by then it had run `pre_sus_time`.
  if (info.suspend_time != 0) {
    status.time_suspended =
        seconds(std::max<std::time_t>(info.suspend_time - info.start_time - info.pre_sus_time, 0));
  }
  if (info.time_limit != INFINITE) status.time_left = seconds(info.end_time - std::time(nullptr));
  return status;
}

// Returns Slurm's error number, or 0.
template <typename Fill>
int Update(std::uint32_t job, std::optional<uid_t> as_user, Fill fill) {
  job_desc_msg_t update;
  slurm_init_job_desc_msg(&update);
  IdIn(update) =
      job;  // unlike a text, the id of an array's last task does not mean the whole array
  if (as_user) update.user_id = *as_user;
  fill(update);
  return slurm_update_job(&update) == SLURM_SUCCESS ? 0 : errno;
}

int SendRequest(const OwnedJob& job, Move request) {
  std::string tres = slurm_api::TresOf(request.gres);
  return Update(job.id, job.owner, [&](job_desc_msg_t& update) {
    const auto unless_empty = [](std::string& text) {
      return text.empty() ? nullptr : text.data();
    };
    update.partition = unless_empty(request.partition);
    update.tres_per_node = unless_empty(tres);
    update.features = unless_empty(request.constraint);
    update.account = unless_empty(request.account);
    update.qos = unless_empty(request.qos);
    if (request.cpus_per_task == 0) return;
    update.cpus_per_task = static_cast<std::uint16_t>(request.cpus_per_task);
    update.min_cpus = request.tasks * request.cpus_per_task;
    update.pn_min_cpus = static_cast<std::uint16_t>(update.min_cpus);
  });
}

Result<> Outcome(int error) { return error == 0 ? Result<>{} : Fail("{}", slurm_strerror(error)); }

// Slurm numbers its errors by kind: see slurm_errno.h.
bool IsSilence(int error) {
  return (error >= SLURM_UNEXPECTED_MSG_ERROR && error < ESLURM_INVALID_PARTITION_NAME) ||
         error == SLURM_PROTOCOL_SOCKET_IMPL_TIMEOUT || error == ESLURM_IN_STANDBY_MODE;
}

}  // namespace

Result<JobStatus> StatusOf(std::uint32_t job) {
  job_info_msg_t* answer = nullptr;
  if (slurm_load_job(&answer, AsArgument(job), SHOW_ALL) != SLURM_SUCCESS) {
    if (errno == ESLURM_INVALID_JOB_ID) return JobStatus{};
    return Fail("cannot read job {}: {}", job, slurm_strerror(errno));
  }
  const std::shared_ptr<job_info_msg_t> owner(answer, slurm_free_job_info_msg);
  for (const slurm_job_info_t& info : std::span(answer->job_array, answer->record_count)) {
    if (IdIn(info) == job) return StatusIn(info);
  }
  return JobStatus{};
}

Result<> RequeueIfRunning(std::uint32_t job) {
  return Outcome(slurm_requeue(AsArgument(job), JOB_RUNNING) == SLURM_SUCCESS ? 0 : errno);
}

Result<> UpdateRequest(const OwnedJob& job, const Move& request) {
  return Outcome(SendRequest(job, request));
}

Result<> StartIn(const OwnedJob& job, seconds delay) {
  return Outcome(Update(job.id, job.owner, [&](job_desc_msg_t& update) {
    update.begin_time = std::time(nullptr) + delay.count();
  }));
}

Result<> Hold(std::uint32_t job) {
  return Outcome(Update(job, std::nullopt, [](job_desc_msg_t& update) {
    update.priority = 0;
    update.alloc_sid = ALLOC_SID_USER_HOLD;
  }));
}

Result<bool> WouldAllowUpdate(const OwnedJob& job, const Move& request) {
  const int error = SendRequest(job, request);
  if (IsSilence(error)) return Fail("{}", slurm_strerror(error));
  return error == ESLURM_JOB_NOT_PENDING;  // success would mean that the site dropped the fields
}

}  // namespace sadvise::spank
