// Finds where in the job its costly calls are made, by unwinding a few of them.
//
// A call is sampled whenever the time in calls of its kind passes a threshold. All that time is
// then put down to its call site.
#pragma once

#include <array>
#include <atomic>
#include <mutex>

#include "common/reduce/events.h"
#include "profiler/inject/core/budget.h"

namespace sadvise::inject::cupti {

// Thread-safe.
class SiteSampler {
 public:
  explicit SiteSampler(core::Budget& budget) : budget_(budget) {}

  // On the thread that made `call`, as it returns.
  void Add(const reduce::CallEvent& call);

  // Since the last restart. The groups of a kind, if it has any, share all the time in its calls.
  std::vector<SiteGroup> Groups() const;
  void Restart();

 private:
  static constexpr std::uint64_t kFirstThresholdNs = 1'000'000;

  struct CallTime {
    std::atomic<std::uint64_t> ns = 0;  // since the last sample
    std::atomic<std::uint64_t> threshold_ns = kFirstThresholdNs;
    std::uint64_t sampled_ns = 0;  // under mutex_
  };

  core::Budget& budget_;
  std::array<CallTime, NamesOf(CallKind{}).size()> times_;
  mutable std::mutex mutex_;
  std::vector<SiteGroup> groups_;
};

}  // namespace sadvise::inject::cupti
