#include "advisor/service/slurm_watch.h"

#include <ctime>

#include "advisor/slurm/commands.h"

namespace sadvise::service {
namespace {

constexpr int kPeriodsBetweenQuestions = 15;  // each takes slurmctld's locks
constexpr int kQuestionsBetweenAccounts = 4;
// A job has no id while we decide, so a trial is known in the queue by its user and its time.
constexpr std::int64_t kSubmitSlackSeconds = 2;

}  // namespace

SlurmWatch::SlurmWatch(std::chrono::milliseconds period, history::Index& index)
    : index_(index), thread_([this, period](const std::stop_token& stop) { Work(stop, period); }) {}

std::shared_ptr<const slurm::Cluster> SlurmWatch::cluster() const {
  const std::lock_guard lock(mutex_);
  return cluster_;
}

void SlurmWatch::Refresh() {
  const std::int64_t asked = std::time(nullptr);
  const auto queue = slurm::AskForQueue();
  auto answer = queue ? slurm::AskForCluster() : Pass(queue);
  condition_.Note(answer);
  slurm::Cluster fresh = std::move(answer).value_or(slurm::Cluster{});
  const auto old = cluster();
  fresh.accounts = old->accounts;
  if (!fresh.partitions.empty()) {
    if (!fresh.accounts || ++questions_ % kQuestionsBetweenAccounts == 0) {
      const auto accounts = slurm::AskForAccounts(fresh);
      accounts_condition_.Note(accounts);
      fresh.accounts = accounts.value_or(nullptr);
    }
    slurm::EstimateWaits(*queue, asked, fresh);
    DropEndedTrials(*queue, asked);
  }
  const std::size_t partitions = fresh.partitions.size();
  auto shared = std::make_shared<const slurm::Cluster>(std::move(fresh));
  {
    const std::lock_guard lock(mutex_);
    cluster_.swap(shared);
  }
  if (partitions != old->partitions.size() && partitions > 0) {
    LogInfo(Format("Slurm has {} partitions", partitions));
  }
}

void SlurmWatch::DropEndedTrials(const std::vector<slurm::QueuedJob>& queue, std::int64_t asked) {
  std::set<std::pair<uid_t, std::int64_t>> queued;
  for (const slurm::QueuedJob& job : queue) queued.emplace(job.uid, job.submitted);
  for (const history::Trial& trial : index_.Trials().value_or(std::vector<history::Trial>{})) {
    bool ended = true;
    for (std::int64_t slack = 0; slack <= kSubmitSlackSeconds; ++slack) {
      const std::int64_t second = trial.submitted_unix_seconds + slack;
      ended &= second < asked && !queued.contains({trial.uid, second});
    }
    if (ended) trials_condition_.Note(index_.RemoveTrial(trial));
  }
}

void SlurmWatch::Work(const std::stop_token& stop, std::chrono::milliseconds period) {
  std::mutex sleeping;
  std::unique_lock lock(sleeping);
  for (std::uint64_t round = 0; !stop.stop_requested(); ++round) {
    if (round % kPeriodsBetweenQuestions == 0 || cluster()->partitions.empty()) Refresh();
    std::condition_variable_any().wait_for(lock, stop, period, [] { return false; });
  }
}

}  // namespace sadvise::service
