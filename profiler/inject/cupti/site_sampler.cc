#include "profiler/inject/cupti/site_sampler.h"

#include <algorithm>

#include "profiler/inject/cupti/call_site.h"

namespace sadvise::inject::cupti {
namespace {

// Unwinding PyTorch's stack takes about 0.1 ms.
constexpr std::uint64_t kLargestThresholdNs = 128'000'000;
constexpr std::size_t kMaxGroups = 256;

}  // namespace

void SiteSampler::Add(const reduce::CallEvent& call) {
  if (call.kind == CallKind::kSetup || call.kind == CallKind::kMemset) return;
  CallTime& time = times_.at(static_cast<std::size_t>(call.kind));
  const std::uint64_t threshold_ns = time.threshold_ns;
  if ((time.ns += call.time.Ns()) < threshold_ns) return;
  const EventTotals sample{.count = 1, .ns = time.ns.exchange(0)};
  time.threshold_ns = std::min(2 * threshold_ns, kLargestThresholdNs);
  CallSite site = CurrentCallSite();
  budget_.SpendSince(call.time.end_ns);

  const std::lock_guard lock(mutex_);
  time.sampled_ns += sample.ns;
  const auto known = std::ranges::find_if(groups_, [&](const SiteGroup& group) {
    return group.kind == call.kind && group.site == site;
  });
  if (known != groups_.end()) {
    known->tally += sample;
  } else if (groups_.size() < kMaxGroups) {
    groups_.push_back({call.kind, std::move(site), sample});
  }
}

std::vector<SiteGroup> SiteSampler::Groups() const {
  const std::lock_guard lock(mutex_);
  std::vector<SiteGroup> groups = groups_;
  for (SiteGroup& group : groups) {
    const CallTime& time = times_.at(static_cast<std::size_t>(group.kind));
    const double share = static_cast<double>(group.tally.ns) /
                         static_cast<double>(std::max<std::uint64_t>(time.sampled_ns, 1));
    group.tally.ns += static_cast<std::uint64_t>(share * static_cast<double>(time.ns));
  }
  return groups;
}

void SiteSampler::Restart() {
  const std::lock_guard lock(mutex_);
  groups_.clear();
  // Time carried into a short window would be multiplied with it, to fill the gaps.
  for (CallTime& time : times_) {
    time.ns = time.sampled_ns = 0;
    time.threshold_ns = kFirstThresholdNs;
  }
}

}  // namespace sadvise::inject::cupti
