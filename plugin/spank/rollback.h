// Starts a changed job again as it was submitted, under the same id. This runs in the batch step's
// slurmstepd and needs only the controller: neither the service nor the spool.
#pragma once

#include <condition_variable>
#include <mutex>
#include <thread>

#include "plugin/spank/controller.h"
#include "plugin/spank/step_daemon.h"

namespace sadvise::spank {

class Rollback {
 public:
  // In the first hook. For a changed job it starts the thread that ends an overrun.
  Rollback(const StepDaemon& daemon, RollbackPlan rollback_plan);

  const RollbackPlan& rollback_plan() const { return plan_; }

  // Whether this start of the job is changed, and so may go back.
  bool Guards() const;

  // Once the script has ended. Returns whether it had overrun, and is being rolled back already.
  bool StopWatching();

  // Asks Slurm whether it would allow the rollback, and changes nothing. Nothing if the controller
  // does not answer.
  DryRun DryRunUpdate(const JobStatus& status) const;

  // In the last hook, before Slurm hears of the job's end. `fault` says what went wrong, if
  // anything did. Returns what the job's owner should be told, if anything.
  std::string Conclude(const std::string& fault);

 private:
  void Watch(const std::stop_token& stop);
  // How long the job may still run. Zero or less: see `fault`.
  std::chrono::seconds Leeway(const JobStatus& status, std::string& fault) const;
  Result<> Requeue(const JobStatus& status);
  void GoBack(const JobStatus& status, const std::string& fault);

  const StepDaemon& daemon_;
  const RollbackPlan plan_;
  const OwnedJob job_;
  const std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
  std::mutex mutex_;
  bool watching_ = true;
  bool requeued_ = false;
  std::string message_;
  std::jthread watchdog_;  // last, as it uses the rest
};

}  // namespace sadvise::spank
