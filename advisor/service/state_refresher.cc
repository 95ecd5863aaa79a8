#include "advisor/service/state_refresher.h"

#include <ctime>

#include "advisor/history/audit.h"
#include "advisor/history/shared_topology.h"
#include "advisor/policy/policy_file.h"
#include "advisor/slurm/commands.h"

namespace sadvise::service {
namespace {

using namespace std::chrono_literals;

// Past a scan period. Longer, and a failed trial may be hiding in a spool that hangs.
constexpr auto kLongestSilence = 30s;
constexpr auto kPersonLife = 10min;
constexpr auto kUnknownPersonLife = 10s;

}  // namespace

StateRefresher::StateRefresher(const SiteConfig& config, history::Index& index,
                               const SlurmWatch& slurm)
    : config_(config),
      slurm_(slurm),
      spool_(config.spool),
      scanner_(spool_, index),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

std::shared_ptr<const policy::Policy> StateRefresher::policy() {
  const std::lock_guard lock(mutex_);
  return view_.policy;
}

StateRefresher::View StateRefresher::Ask(uid_t uid) {
  std::unique_lock lock(mutex_);
  // It did not get to the last question in time, so it is unlikely to get to this one.
  const bool busy = served_ != asked_;
  patience_end_ = Clock::now() + (busy ? 0us : config_.refresh_wait);
  waiting_.insert(uid);
  ++asked_;
  View view = ViewFor(uid);
  lock.unlock();  // or it would wake only to wait for the lock
  changed_.notify_all();
  return view;
}

StateRefresher::View StateRefresher::Await(uid_t uid) {
  std::unique_lock lock(mutex_);
  changed_.wait_until(lock, patience_end_, [this] { return served_ == asked_; });
  return ViewFor(uid);
}

StateRefresher::View StateRefresher::ViewFor(uid_t uid) const {
  View view = view_;
  if (const auto user = users_.find(uid); user != users_.end()) {
    view.user_info = user->second.user_info;
    view.scans = user->second.scans;
    if (view.outage.empty()) view.outage = user->second.outage;
  }
  if (Clock::now() - last_progress_ > config_.scan_period + kLongestSilence) {
    view.outage = kSilentSpool;
  }
  return view;
}

void StateRefresher::ReloadPolicy(bool even_if_untouched) {
  const bool off = config_.SwitchedOff();
  switch_condition_.Note(
      off ? Fail("{} exists, so no job is watched or changed", config_.kill_switch.string())
          : Result<>{});
  std::error_code ignored;
  const auto time = std::filesystem::last_write_time(config_.policy, ignored);
  std::shared_ptr<const policy::Policy> fresh;
  if (std::exchange(policy_time_, time) != time || even_if_untouched) {
    auto policy = policy::LoadPolicy(config_.policy).map_error([&](const Error& error) {
      return Error{error.message + (has_policy_ ? ". The last good policy stays in force" : "")};
    });
    policy_condition_.Note(policy);
    if (policy) fresh = std::make_shared<policy::Policy>(std::move(*policy));
    has_policy_ |= policy.has_value();
  }
  const std::lock_guard lock(mutex_);
  if (fresh) view_.policy.swap(fresh);
  view_.outage = has_policy_ ? "" : "the site's policy file is broken";
  view_.switched_off = off;
  last_progress_ = Clock::now();
}

void StateRefresher::LookUpIfDue(uid_t uid) {
  const auto known = users_.find(uid);
  if (known != users_.end() &&
      Clock::now() - known->second.looked_up <=
          (known->second.user_info.name.empty() ? kUnknownPersonLife : kPersonLife)) {
    return;
  }
  slurm::UserInfo user_info = slurm::LookUp(uid);
  const std::lock_guard lock(mutex_);
  users_[uid].user_info = std::move(user_info);
  users_[uid].looked_up = Clock::now();
}

void StateRefresher::LookUpWaiting() {
  std::unique_lock lock(mutex_);
  const std::set<uid_t> users = waiting_;
  lock.unlock();
  for (const uid_t uid : users) LookUpIfDue(uid);
}

void StateRefresher::Scan(uid_t uid) {
  const Result<> usable = spool_.Usable(uid);
  spool_conditions_.try_emplace(uid, Format("spool of uid {}", uid)).first->second.Note(usable);
  std::string outage = usable ? "" : "the spool is not writable";
  bool untouched = true;
  if (usable) {
    const auto scanned = scanner_.Scan(uid, [this] { LookUpWaiting(); });
    index_condition_.Note(scanned);
    untouched = scanned && scanned->untouched;
    if (!scanned || !scanned->complete) outage = "the service has not read all earlier runs";
    const bool full = scanned && scanned->full;
    if (full) outage = "its owner has more records than the service's index takes";
    room_conditions_.try_emplace(uid, Format("records of uid {}", uid))
        .first->second.Note(full ? Fail("over {} MiB, so no job of that user is changed; delete "
                                        "some from {}, or lower keep_jobs",
                                        history::kMostIndexedBytes >> 20,
                                        spool_.RecordFolder(uid).string())
                                 : Result<>{});
    behind_ |= scanned && !scanned->complete;
    if (scanned && !scanned->refused.empty()) {
      LogWarning(Format("uid {}: records refused: {}; the first: {}", uid, scanned->refused.size(),
                        scanned->refused.front().message));
    }
  }
  const std::lock_guard lock(mutex_);
  users_[uid].outage = std::move(outage);
  users_[uid].scans += untouched ? 0 : 1;
  last_progress_ = Clock::now();
}

void StateRefresher::ServeWaiting() {
  std::unique_lock lock(mutex_);
  const std::set<uid_t> users = std::exchange(waiting_, {});
  const std::uint64_t question = asked_;
  if (users.empty()) return;
  lock.unlock();
  for (const uid_t uid : users) {
    if (const auto squatter = spool_.Evict(uid)) {
      LogWarning(Format("uid {} had taken the name of the folder of uid {}; it is set aside",
                        *squatter, uid));
    }
    if (!users_.contains(uid)) LookUpIfDue(uid);
    Scan(uid);
  }
  ReloadPolicy(false);
  lock.lock();
  served_ = question;
  lock.unlock();
  changed_.notify_all();
  for (const uid_t uid : users) LookUpIfDue(uid);  // no answer waits for a renewal
}

void StateRefresher::Work(const std::stop_token& stop) {
  for (bool announced = false; !stop.stop_requested();) {
    ReloadPolicy(true);  // the files that it names may have changed
    history::PruneAudit(config_.AuditFolder(),
                        std::time(nullptr) - std::chrono::seconds(config_.keep).count(),
                        config_.audit_limit_mb << 20);
    if (const auto cluster = slurm_.cluster(); !cluster->partitions.empty()) {
      topology_condition_.Note(history::ShareTopology(config_.spool, cluster->topology));
    }
    behind_ = false;
    for (const uid_t uid : spool_.Users()) {
      ServeWaiting();
      if (stop.stop_requested()) return;
      LookUpIfDue(uid);
      Scan(uid);
    }
    if (!behind_ && !std::exchange(announced, true)) LogInfo("the index is up to date");
    const auto next_round = Clock::now() + config_.scan_period;
    const auto is_asked = [&] {
      std::unique_lock lock(mutex_);
      return changed_.wait_until(lock, stop, next_round, [this] { return !waiting_.empty(); });
    };
    while (Clock::now() < next_round && is_asked()) ServeWaiting();
  }
}

}  // namespace sadvise::service
