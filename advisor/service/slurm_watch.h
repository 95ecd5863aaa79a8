// What the service knows of Slurm. It asks in the background: while it answers a submission,
// slurmctld holds the locks that any question would need.
#pragma once

#include <condition_variable>
#include <memory>
#include <thread>

#include "advisor/decide/cluster.h"
#include "advisor/decide/record.h"
#include "advisor/service/log.h"

namespace sadvise {

// Thread-safe.
class SlurmWatch {
 public:
  explicit SlurmWatch(std::chrono::milliseconds period);

  // Empty while Slurm does not answer.
  std::shared_ptr<const Cluster> cluster() const;

  // A trial is under way until its record is among `records`, or its job has left the queue.
  void StartTrial(uid_t uid, const JobIdentity& job, const std::string& token);
  bool TrialUnderWay(uid_t uid, const JobIdentity& job,
                     const std::vector<RunRecord>& records) const;

 private:
  struct Trial {
    std::string token;
    std::int64_t submitted_unix_seconds = 0;
  };

  void Work(const std::stop_token& stop, std::chrono::milliseconds period);
  void RefreshCluster();
  void DropEndedTrials();

  Condition condition_{"Slurm's state"};
  mutable std::mutex mutex_;
  std::shared_ptr<const Cluster> cluster_ = std::make_shared<Cluster>();
  std::map<std::pair<uid_t, JobIdentity>, Trial> trials_;
  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise
