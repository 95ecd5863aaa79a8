// Reads the policy and the spool on a thread of its own, so that no disk can hold up an answer.
#pragma once

#include <condition_variable>
#include <thread>

#include "advisor/history/scanner.h"
#include "advisor/policy/policy.h"
#include "advisor/service/log.h"
#include "plugin/protocol/site_config.h"

namespace sadvise {

class Keeper {
 public:
  Keeper(const SiteConfig& config, Index& index);

  struct View {
    std::shared_ptr<const Policy> policy = std::make_shared<Policy>();
    std::string outage = "the service is still starting";  // why nothing may be changed, if so
  };

  // Brings the records of `uid` up to date first, unless that takes longer than `patience`.
  View ViewFor(uid_t uid, std::chrono::microseconds patience);

 private:
  void Work(const std::stop_token& stop);
  void ReloadPolicy();
  void Scan(uid_t uid);
  void ServeWaiting();

  const SiteConfig config_;
  const Spool spool_;
  Scanner scanner_;
  Condition policy_condition_{"policy"};
  Condition index_condition_{"index"};
  std::map<uid_t, Condition> spool_conditions_;

  std::mutex mutex_;
  std::condition_variable_any changed_;
  View view_;
  std::set<uid_t> cannot_publish_;
  std::optional<uid_t> waiting_;
  std::uint64_t asked_ = 0;
  std::uint64_t served_ = 0;
  std::chrono::steady_clock::time_point last_progress_ = std::chrono::steady_clock::now();

  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise
