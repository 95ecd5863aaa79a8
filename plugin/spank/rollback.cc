#include "plugin/spank/rollback.h"

#include "common/base/text.h"
#include "common/protocol/batch_staging.h"

namespace sadvise::spank {
namespace {

using namespace std::chrono_literals;
using std::chrono::seconds;
using Clock = std::chrono::steady_clock;

// No time limit is shorter than a minute, so most short jobs cost the controller no question.
constexpr seconds kFirstLook = 15s;
// An operator may lower the time limit meanwhile.
constexpr seconds kLongestSleep = 5min;
// While the controller is down Slurm cannot end the job either, so this wait holds nothing up.
constexpr seconds kControllerPatience = 24h;
// After the requeue Slurm waits for us, and would drain the node after UnkillableStepTimeout.
constexpr seconds kUpdatePatience = 15s;
// In place of Slurm's two minutes, which it keeps if the job takes longer than this to leave.
constexpr seconds kRestartDelay = 4s;

// Calls `attempt` about once a second, until it succeeds or `patience` has passed.
template <typename Attempt>
auto Persist(seconds patience, Attempt attempt) {
  const auto deadline = Clock::now() + patience;
  auto result = attempt();
  for (; !result && Clock::now() < deadline; result = attempt()) std::this_thread::sleep_for(1s);
  return result;
}

std::string DescribeChange(const RollbackPlan& rollback_plan) {
  if (rollback_plan.shares_mps) return "under MPS with other jobs";
  if (rollback_plan.request.partition.empty()) return "changed";
  if (rollback_plan.changed_cores > 0) return "given more cores";
  return rollback_plan.changed_gpus == 0 ? "moved to CPUs" : "given fewer GPUs";
}

std::string AsSettings(const RollbackPlan& rollback_plan) {
  const Move& request = rollback_plan.request;
  if (rollback_plan.changed_cores > 0) {
    return Format("CPUsPerTask={0} NumCPUs={1} MinCPUsNode={1}", request.cpus_per_task,
                  request.tasks * request.cpus_per_task);
  }
  std::string settings = Format("Partition={} Gres=", request.partition);
  for (const std::string& gres : request.gres)
    settings += Format("{}{}", settings.ends_with('=') ? "" : ",", gres);
  return settings;
}

}  // namespace

Rollback::Rollback(const StepDaemon& daemon, RollbackPlan rollback_plan)
    : daemon_(daemon), plan_(std::move(rollback_plan)), job_{daemon.job(), daemon.owner()} {
  if (!plan_.changed) return;
  watchdog_ = std::jthread([this](const std::stop_token& stop) {
    try {
      Watch(stop);
    } catch (...) {
      slurm_info("sadvise: internal error; the job goes on, however long it takes");
    }
  });
}

bool Rollback::Guards() const {
  const auto start = daemon_.script_start();
  return plan_.changed &&
         !(start && (start->taken_back || (plan_.shares_mps && !start->under_mps)));
}

bool Rollback::StopWatching() {
  const std::lock_guard lock(mutex_);
  watching_ = false;
  return requeued_;
}

DryRun Rollback::DryRunUpdate(const JobStatus& status) const {
  if (plan_.requeues && !status.requeues) return DryRun::kNoRequeue;
  const Move& request = plan_.request;
  if (request.partition.empty()) return DryRun::kNone;
  // A site may refuse only a change of partition, which a run as submitted has to make up. The real
  // request comes last, in case Slurm has requeued the job just now and takes them both.
  std::vector<Move> updates{request};
  if (!plan_.changed && plan_.changed_partition != request.partition)
    updates.insert(updates.begin(), Move{.partition = plan_.changed_partition});
  DryRun rehearsal = DryRun::kPassed;
  for (const Move& update : updates) {
    const auto allowed = WouldAllowUpdate(job_, update);
    if (allowed && !*allowed) rehearsal = DryRun::kNoUpdate;
    if (!allowed && rehearsal == DryRun::kPassed) rehearsal = DryRun::kNone;
  }
  return rehearsal;
}

seconds Rollback::Leeway(const JobStatus& status, std::string& fault) const {
  if (status.suspended) return kFirstLook;
  const auto ran =
      std::chrono::duration_cast<seconds>(Clock::now() - start_) - status.time_suspended;
  seconds leeway = seconds(plan_.patience_seconds) - ran;
  fault = Format("it had not ended after {} s, far longer than its earlier runs", ran.count());
  if (plan_.margin_seconds > 0 && status.time_left &&
      *status.time_left - seconds(plan_.margin_seconds) < leeway) {
    leeway = *status.time_left - seconds(plan_.margin_seconds);
    fault = "it was about to reach its time limit";
  }
  return leeway;
}

void Rollback::Watch(const std::stop_token& stop) {
  std::condition_variable_any stopping;
  for (seconds pause = kFirstLook;;) {
    std::unique_lock lock(mutex_);
    stopping.wait_for(lock, stop, pause, [] { return false; });
    if (stop.stop_requested() || !watching_ || !Guards()) return;
    lock.unlock();
    const auto status = StatusOf(job_.id);
    if (status && !status->running) return;
    std::string fault;
    pause = status ? std::min(Leeway(*status, fault), kLongestSleep) : 1s;
    if (pause > 0s) continue;
    lock.lock();
    if (watching_) GoBack(*status, fault);
    return;
  }
}

Result<> Rollback::Requeue(const JobStatus& status) {
  const DryRun rehearsal = DryRunUpdate(status);
  if (rehearsal == DryRun::kNoRequeue) return Fail("its requeueing has been turned off");
  if (rehearsal == DryRun::kNoUpdate) return Fail("the site does not allow the update");
  Result<> requeued;
  // An answer may be lost, so only the job's state tells whether it was done.
  for (int tries = 0; tries < 3; ++tries) {
    requeued = RequeueIfRunning(job_.id);
    const auto now = Persist(kControllerPatience, [&] { return StatusOf(job_.id); });
    if (now && now->waiting && now->restarts > status.restarts) return {};
    if (now && now->running) continue;
    requeued = Fail("it has been ended");
    break;
  }
  return requeued ? Fail("Slurm did not requeue it") : requeued;
}

// The job cannot start again before this slurmstepd has ended, so it is never half restored.
void Rollback::GoBack(const JobStatus& status, const std::string& fault) {
  const std::string lead =
      Format("sadvise: this run was {}, and {}.", DescribeChange(plan_), fault);
  if (const Result<> requeued = Requeue(status); !requeued) {
    message_ = Format("{}\nsadvise: it cannot start again as submitted: {}.", lead,
                      requeued.error().message);
    return;
  }
  requeued_ = true;
  message_ = Format("{}\nsadvise: job {} starts again {}.", lead, job_.id,
                    plan_.shares_mps ? "without MPS" : "as it was submitted");
  if (const auto start = daemon_.script_start();
      start && start->outputs.size() > 1 && plan_.truncates_output) {
    message_ += Format("\nsadvise: the output so far then moves to {}{}",
                       Printable(start->outputs[0]), kFirstStartSuffix);
  }
  const Move& request = plan_.request;
  if (request.partition.empty()) return;
  const Result<> restored = Persist(kUpdatePatience, [&] { return UpdateRequest(job_, request); });
  if (restored) return;
  // Else it would go wrong in the same way again, and its dependants might start.
  const bool held = Hold(job_.id).has_value();
  message_ = Format(
      "{}\nsadvise: Slurm would not restore its request ({}){}. To run it as submitted:\n"
      "  scontrol update JobId={} {}; scontrol release {}",
      lead, restored.error().message, held ? ", so the job is held" : "", job_.id,
      AsSettings(plan_), job_.id);
}

std::string Rollback::Conclude(const std::string& fault) {
  StopWatching();
  watchdog_ = {};
  if (!requeued_ && !fault.empty() && Guards()) {
    const auto status = Persist(kControllerPatience, [&] { return StatusOf(job_.id); });
    // A script that never began has not been able to tell that it went back before.
    const bool may_loop = status && status->restarts > 0 && !daemon_.script_start();
    if (status && status->running && !may_loop) GoBack(*status, fault);
  }
  if (requeued_) static_cast<void>(StartIn(job_, kRestartDelay));  // or it starts a little later
  if (!message_.empty()) slurm_info("%s", Printable(message_).c_str());
  return message_;
}

}  // namespace sadvise::spank
