#include "advisor/service/keeper.h"

#include "advisor/policy/policy_file.h"

namespace sadvise {
namespace {

using Clock = std::chrono::steady_clock;

// Past a scan period. Longer, and a failed trial may be hiding in a spool that hangs.
constexpr std::chrono::seconds kLongestSilence{30};

}  // namespace

Keeper::Keeper(const SiteConfig& config, Index& index)
    : config_(config),
      spool_(config.spool),
      scanner_(spool_, index),
      thread_([this](const std::stop_token& stop) { Work(stop); }) {}

Keeper::View Keeper::ViewFor(uid_t uid, std::chrono::microseconds patience) {
  std::unique_lock lock(mutex_);
  waiting_ = uid;
  ++asked_;
  changed_.notify_all();
  changed_.wait_for(lock, patience, [this] { return served_ == asked_; });
  View view = view_;
  if (cannot_publish_.contains(uid)) view.outage = "the spool is not writable";
  if (Clock::now() - last_progress_ > config_.scan_period + kLongestSilence) {
    view.outage = "the spool does not answer";
  }
  return view;
}

void Keeper::ReloadPolicy() {
  const auto policy = LoadPolicy(config_.policy);
  policy_condition_.Note(policy);
  View view{std::make_shared<Policy>(policy.value_or(Policy{})),
            policy ? "" : "the site's policy file is broken"};
  const std::lock_guard lock(mutex_);
  view_ = std::move(view);
  last_progress_ = Clock::now();
}

void Keeper::Scan(uid_t uid) {
  const Result<> usable = spool_.Usable(uid);
  spool_conditions_.try_emplace(uid, Format("spool of uid {}", uid)).first->second.Note(usable);
  if (usable) {
    const auto refused = scanner_.Scan(uid);
    index_condition_.Note(refused);
    for (const Error& error : refused.value_or(std::vector<Error>{})) LogWarning(error.message);
  }
  const std::lock_guard lock(mutex_);
  if (usable) cannot_publish_.erase(uid);
  if (!usable) cannot_publish_.insert(uid);
  last_progress_ = Clock::now();
}

void Keeper::ServeWaiting() {
  std::unique_lock lock(mutex_);
  const std::optional<uid_t> uid = std::exchange(waiting_, std::nullopt);
  const std::uint64_t question = asked_;
  if (!uid) return;
  lock.unlock();
  Scan(*uid);
  ReloadPolicy();
  lock.lock();
  served_ = question;
  changed_.notify_all();
}

void Keeper::Work(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    ReloadPolicy();
    for (const uid_t uid : spool_.Users()) {
      ServeWaiting();
      if (!stop.stop_requested()) Scan(uid);
    }
    const auto next_round = Clock::now() + config_.scan_period;
    const auto is_asked = [&] {
      std::unique_lock lock(mutex_);
      return changed_.wait_until(lock, stop, next_round, [this] { return waiting_.has_value(); });
    };
    while (Clock::now() < next_round && is_asked()) ServeWaiting();
  }
}

}  // namespace sadvise
