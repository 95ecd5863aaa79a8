#include "advisor/import/launch_matcher.h"

#include <algorithm>

namespace sadvise::importer {
namespace {

// CUDA queues about a thousand launches for each stream, and other calls take ids too.
constexpr std::size_t kRememberedCalls = 1 << 16;
// An idle device starts a kernel within tens of microseconds.
constexpr std::uint64_t kLeastDelayNs = 1'000'000;
// Between the clocks of the host and the device.
constexpr std::uint64_t kMostSkewNs = 20'000'000;

}  // namespace

void LaunchMatcher::AddCall(const reduce::CallEvent& call, std::uint32_t id) {
  if (id == 0) return;
  recent_.resize(kRememberedCalls);
  recent_[id % kRememberedCalls] = {id, call.kind, call.time};
}

LaunchMatcher::Match LaunchMatcher::AddWork(const reduce::Interval& time, std::uint32_t id) {
  const std::uint64_t idle_since_ns =
      std::exchange(busy_until_ns_, std::max(busy_until_ns_, time.end_ns));
  if (id == 0 || recent_.empty() || recent_[id % kRememberedCalls].id != id) return {};
  const Call& call = recent_[id % kRememberedCalls];
  Match match{.in_graph = call.kind == CallKind::kGraphLaunch};
  // A copy's call may block until the copy is over. A slow launch is loading its kernel.
  const std::uint64_t ready_ns =
      std::max(idle_since_ns, call.kind == CallKind::kCopy ? call.time.start_ns : call.time.end_ns);
  if (time.start_ns > ready_ns + kLeastDelayNs + std::min(least_lag_ns_.value_or(0), kMostSkewNs))
    match.delay = reduce::Interval{ready_ns, time.start_ns};
  const std::uint64_t lag_ns = time.start_ns - call.time.start_ns;
  least_lag_ns_ = std::min(least_lag_ns_.value_or(lag_ns), lag_ns);
  return match;
}

}  // namespace sadvise::importer
