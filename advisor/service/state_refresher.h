// Reads the policy, the spool and the user database on a thread of its own, so that no disk or
// directory server can hold up an answer.
#pragma once

#include <condition_variable>
#include <thread>

#include "advisor/history/scanner.h"
#include "advisor/policy/policy.h"
#include "advisor/service/log.h"
#include "advisor/service/slurm_watch.h"
#include "advisor/slurm/admission.h"
#include "common/protocol/site_config.h"

namespace sadvise::service {

inline constexpr const char* kSilentSpool = "the spool does not answer";

class StateRefresher {
 public:
  StateRefresher(const SiteConfig& config, history::Index& index, const SlurmWatch& slurm);

  struct View {
    std::shared_ptr<const policy::Policy> policy =
        std::make_shared<policy::Policy>();                // the last good one
    std::string outage = "the service is still starting";  // why nothing may be changed, if so
    bool switched_off = false;
    slurm::UserInfo user_info;
    std::uint64_t scans = 0;  // that may have changed what the index holds of the user

    bool operator==(const View&) const = default;
  };

  std::shared_ptr<const policy::Policy> policy();

  // Starts to bring what concerns `uid` up to date, and returns it as it stands.
  View Ask(uid_t uid);
  // The same once that is done, or `refresh_wait` after the question.
  View Await(uid_t uid);

 private:
  using Clock = std::chrono::steady_clock;
  struct User {
    slurm::UserInfo user_info;
    Clock::time_point looked_up;
    std::string outage;
    std::uint64_t scans = 0;
  };

  View ViewFor(uid_t uid) const;  // under the lock
  void Work(const std::stop_token& stop);
  void ReloadPolicy(bool even_if_untouched);
  void LookUpIfDue(uid_t uid);
  void LookUpWaiting();
  void Scan(uid_t uid);
  void ServeWaiting();

  const SiteConfig config_;
  const SlurmWatch& slurm_;
  const history::Spool spool_;
  history::Scanner scanner_;
  LoggedCondition policy_condition_{"policy"};
  LoggedCondition switch_condition_{"kill switch"};
  LoggedCondition index_condition_{"index"};
  LoggedCondition topology_condition_{"the spool's copy of the topology"};
  std::map<uid_t, LoggedCondition> spool_conditions_;
  std::map<uid_t, LoggedCondition> room_conditions_;
  std::filesystem::file_time_type policy_time_;
  bool has_policy_ = false;
  bool behind_ = false;  // some user has more records than one scan takes

  std::mutex mutex_;
  std::condition_variable_any changed_;
  View view_;
  std::map<uid_t, User> users_;  // only our thread changes it
  std::set<uid_t> waiting_;
  std::uint64_t asked_ = 0;
  std::uint64_t served_ = 0;
  Clock::time_point patience_end_;
  Clock::time_point last_progress_ = Clock::now();

  std::jthread thread_;  // last, as it uses the rest
};

}  // namespace sadvise::service
