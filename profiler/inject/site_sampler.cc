#include "profiler/inject/site_sampler.h"

#include <algorithm>

#include "profiler/inject/call_site.h"

namespace sadvise::inject {
namespace {

// Unwinding PyTorch's stack takes about 0.1 ms.
constexpr std::uint64_t kLongestMarkNs = 128'000'000;
constexpr std::size_t kMaxGroups = 256;

}  // namespace

void SiteSampler::Add(const reduce::CallEvent& call) {
  if (call.kind == CallKind::kSetup || call.kind == CallKind::kMemset) return;
  Meter& meter = meters_.at(static_cast<std::size_t>(call.kind));
  const std::uint64_t mark_ns = meter.mark_ns;
  if ((meter.ns += call.time.Ns()) < mark_ns) return;
  const EventTotals sample{.count = 1, .ns = meter.ns.exchange(0)};
  meter.mark_ns = std::min(2 * mark_ns, kLongestMarkNs);
  CallSite site = CurrentCallSite();
  budget_.SpendSince(call.time.end_ns);

  const std::lock_guard lock(mutex_);
  meter.picked_ns += sample.ns;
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
    const Meter& meter = meters_.at(static_cast<std::size_t>(group.kind));
    const double share = static_cast<double>(group.tally.ns) /
                         static_cast<double>(std::max<std::uint64_t>(meter.picked_ns, 1));
    group.tally.ns += static_cast<std::uint64_t>(share * static_cast<double>(meter.ns));
  }
  return groups;
}

void SiteSampler::Restart() {
  const std::lock_guard lock(mutex_);
  groups_.clear();
  // Time carried into a short window would be multiplied with it, to fill the gaps.
  for (Meter& meter : meters_) {
    meter.ns = meter.picked_ns = 0;
    meter.mark_ns = kFirstMarkNs;
  }
}

}  // namespace sadvise::inject
