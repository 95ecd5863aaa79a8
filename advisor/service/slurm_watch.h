// What the service knows of Slurm. It asks in the background: while it answers a submission,
// slurmctld holds the locks that any question would need.
#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "advisor/history/index.h"
#include "advisor/service/log.h"
#include "advisor/slurm/queue.h"

namespace sadvise::service {

// Thread-safe.
class SlurmWatch {
 public:
  // Removes from `index` the trials whose jobs have left the queue.
  SlurmWatch(std::chrono::milliseconds period, history::Index& index);

  // Empty while Slurm does not answer.
  std::shared_ptr<const slurm::Cluster> cluster() const;

 private:
  void Work(const std::stop_token& stop, std::chrono::milliseconds period);
  void Refresh();
  void DropEndedTrials(const std::vector<slurm::QueuedJob>& queue, std::int64_t asked);

  history::Index& index_;
  LoggedCondition condition_{"Slurm's state"};
  LoggedCondition accounts_condition_{"Slurm's accounts"};
  LoggedCondition trials_condition_{"trials"};
  std::uint64_t questions_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const slurm::Cluster> cluster_ = std::make_shared<slurm::Cluster>();
  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise::service
