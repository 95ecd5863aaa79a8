// What the service knows of Slurm. It asks in the background: while it answers a submission,
// slurmctld holds the locks that any question would need.
#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "advisor/decide/queue.h"
#include "advisor/history/index.h"
#include "advisor/service/log.h"

namespace sadvise {

// Thread-safe.
class SlurmWatch {
 public:
  // Removes from `index` the trials whose jobs have left the queue.
  SlurmWatch(std::chrono::milliseconds period, Index& index);

  // Empty while Slurm does not answer.
  std::shared_ptr<const Cluster> cluster() const;

 private:
  void Work(const std::stop_token& stop, std::chrono::milliseconds period);
  void Refresh();
  void DropEndedTrials(const std::vector<QueuedJob>& queue, std::int64_t asked);

  Index& index_;
  Condition condition_{"Slurm's state"};
  Condition accounts_condition_{"Slurm's accounts"};
  Condition trials_condition_{"trials"};
  std::uint64_t questions_ = 0;
  mutable std::mutex mutex_;
  std::shared_ptr<const Cluster> cluster_ = std::make_shared<Cluster>();
  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise
