// Finds where in the job its costly calls are made, by unwinding a few of them.
//
// A call is picked whenever the time in calls of its kind passes a mark, and stands for that time.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "common/reduce/events.h"
#include "profiler/inject/budget.h"

namespace sadvise::inject {

// Thread-safe.
class SiteSampler {
 public:
  explicit SiteSampler(Budget& budget) : budget_(budget) {}

  // On the thread that made `call`, as it returns.
  void Add(const reduce::CallEvent& call);

  // Since the last restart. The groups of a kind, if it has any, share all the time in its calls.
  std::vector<SiteGroup> Groups() const;
  void Restart();

 private:
  static constexpr std::uint64_t kFirstMarkNs = 1'000'000;

  struct Meter {
    std::atomic<std::uint64_t> ns = 0;  // since the last pick
    std::atomic<std::uint64_t> mark_ns = kFirstMarkNs;
    std::uint64_t picked_ns = 0;  // under mutex_
  };

  Budget& budget_;
  std::array<Meter, NamesOf(CallKind{}).size()> meters_;
  mutable std::mutex mutex_;
  std::vector<SiteGroup> groups_;
};

}  // namespace sadvise::inject
