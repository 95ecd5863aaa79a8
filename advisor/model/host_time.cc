#include "advisor/model/host_time.h"

#include <algorithm>

#include "advisor/model/curves.h"
#include "common/base/units.h"

namespace sadvise::model {
namespace {

// PyTorch took 70 µs for each launch of a small training step. What is far above that is not the
// interpreter's.
constexpr double kMostDispatchSeconds = 150e-6;
// Between two calls of a loop that does nothing else, on an H100's host.
constexpr double kRuntimeSeconds = 0.5e-6;

// CuPy and JAX copy an array into a pinned buffer of their own before they upload it.
double StagingSeconds(const Trace& trace, PauseLength longest) {
  constexpr double kSlowestBytesPerSecond = 3e9;  // of one core
  const Framework framework = FrameworkOf(trace);
  if (framework != Framework::kCupy && framework != Framework::kJax) return 0;
  double bytes = 0;
  for (const CopyGroup& group : trace.copies) {
    if (group.direction == Direction::kH2d && group.host_memory == HostMemory::kPinned)
      bytes += static_cast<double>(group.tally.bytes);
  }
  const EventTotals pauses = PauseTotal(trace, [&](const PauseGroup& group) {
    return Recurs(group) && group.after == CallKind::kCopy && group.length > PauseLength::kBrief &&
           group.length <= longest;
  });
  return std::min(Seconds(pauses.ns), bytes / kSlowestBytesPerSecond);
}

double DispatchSeconds(const Trace& trace) {
  const double staged = StagingSeconds(trace, PauseLength::kShort);
  const bool interpreted = IsInterpreted(FrameworkOf(trace));
  const EventTotals pauses = PauseTotal(trace, [&](const PauseGroup& group) {
    // A script waits for the device so as to work on a result.
    const bool own_work = group.before == CallKind::kWait && !Launches(group.after);
    return Recurs(group) &&
           (interpreted ? group.length <= PauseLength::kShort && !own_work
                        : group.length == PauseLength::kBrief && Launches(group.after));
  });
  const auto launches = static_cast<double>(CallTotal(trace, CallKind::kLaunch).count +
                                            CallTotal(trace, CallKind::kGraphLaunch).count);
  const EventTotals all = PauseTotal(trace, Recurs);
  return std::min(std::max(0.0, Seconds(pauses.ns) - staged), launches * kMostDispatchSeconds) +
         std::min(Seconds(all.ns - pauses.ns),
                  static_cast<double>(all.count - pauses.count) * kRuntimeSeconds);
}

// A fault is taken to cost the host as much for each byte as it costs a kernel.
double PagingSeconds(const UnifiedMemory& unified) {
  if (unified.h2d.bytes == 0) return 0;
  return Seconds(unified.fault_ns) * static_cast<double>(unified.d2h.bytes) /
         static_cast<double>(unified.h2d.bytes);
}

}  // namespace

double WaitSeconds(const GpuProfile& gpu) {
  return std::max(0.0, 1e-6 * (gpu.costs.wait_us - gpu.launch_us) - kEmptyKernelSeconds);
}

HostTime SplitHost(const Trace& trace, const WallSplit& split, const GpuProfile& gpu) {
  double left = split.host;
  const auto take = [&](double seconds) {
    seconds = std::clamp(seconds, 0.0, left);
    left -= seconds;
    return seconds;
  };
  HostTime host;
  // The call that makes a context is about 40 % of it, and is timed.
  host.driver = take(std::min(0.6e-6 * gpu.costs.context_us, 2 * split.setup));
  // Such long pauses are seldom hidden, and neither is the time before CUDA starts.
  const EventTotals rare = PauseTotal(trace, [](const PauseGroup& group) {
    return !Recurs(group) && group.length == PauseLength::kVeryLong;
  });
  const double wall = split.Total();
  host.once = take(Seconds(rare.ns) + std::max(0.0, wall - Seconds(trace.span_ns) - host.driver));

  const EventTotals waits = PauseTotal(trace, [](const PauseGroup& group) {
    return Launches(group.before) && group.after == CallKind::kWait;
  });
  host.waiting = take(std::min(Seconds(CallTotal(trace, CallKind::kWait).ns),
                               static_cast<double>(waits.count) * WaitSeconds(gpu)));
  host.paging = take(PagingSeconds(trace.unified));
  const double all_recurring = Seconds(PauseTotal(trace, Recurs).ns);
  host.between = take(all_recurring - host.paging);
  const double exposed = all_recurring > 0 ? host.between / all_recurring : 0;
  host.staging = std::min(host.between, exposed * StagingSeconds(trace, PauseLength::kVeryLong));
  // Queued kernels outlast a short pause far more often than a very long one.
  const EventTotals longest = PauseTotal(trace, [](const PauseGroup& group) {
    return Recurs(group) && group.length == PauseLength::kVeryLong;
  });
  const double own = std::clamp(Seconds(longest.ns) - host.paging, host.staging, host.between);
  host.dispatch = std::min(host.between - own, exposed * DispatchSeconds(trace));
  host.between -= host.staging + host.dispatch;
  host.once += left;
  return host;
}

}  // namespace sadvise::model
