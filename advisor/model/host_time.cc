#include "advisor/model/host_time.h"

#include <algorithm>

#include "advisor/model/curves.h"
#include "profiler/format/units.h"

namespace sadvise {
namespace {

// PyTorch took 70 µs for each launch of a small training step. What is far above that is not the
// interpreter's.
constexpr double kMostDispatchSeconds = 150e-6;
// Between two calls of a loop that does nothing else, on an H100's host.
constexpr double kRuntimeSeconds = 0.5e-6;

double DispatchSeconds(const Trace& trace) {
  const bool interpreted = IsInterpreted(FrameworkOf(trace));
  const Tally pauses = PauseTotal(trace, [&](const PauseGroup& group) {
    return Recurs(group) &&
           (interpreted ? group.length <= PauseLength::kShort
                        : group.length == PauseLength::kBrief && Launches(group.after));
  });
  const auto launches = static_cast<double>(CallTotal(trace, CallKind::kLaunch).count +
                                            CallTotal(trace, CallKind::kGraphLaunch).count);
  const Tally all = PauseTotal(trace, Recurs);
  return std::min(Seconds(pauses.ns), launches * kMostDispatchSeconds) +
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
  // The call that makes a context is about half of it, and is timed.
  host.driver = take(std::min(1e-6 * gpu.costs.context_us / 2, 2 * split.setup));
  // Such long pauses are seldom hidden, and neither is the time before CUDA starts.
  const Tally rare = PauseTotal(trace, [](const PauseGroup& group) {
    return !Recurs(group) && group.length == PauseLength::kVeryLong;
  });
  const double wall = split.Total();
  host.once = take(Seconds(rare.ns) + std::max(0.0, wall - Seconds(trace.span_ns) - host.driver));

  const Tally waits = PauseTotal(trace, [](const PauseGroup& group) {
    return Launches(group.before) && group.after == CallKind::kWait;
  });
  host.waiting = take(std::min(Seconds(CallTotal(trace, CallKind::kWait).ns),
                               static_cast<double>(waits.count) * WaitSeconds(gpu)));
  host.paging = take(PagingSeconds(trace.unified));
  const double recurring = take(Seconds(PauseTotal(trace, Recurs).ns) - host.paging);
  const double all_recurring = Seconds(PauseTotal(trace, Recurs).ns);
  host.dispatch = all_recurring > 0 ? recurring * DispatchSeconds(trace) / all_recurring : 0;
  host.between = recurring - host.dispatch;
  host.once += left;
  return host;
}

}  // namespace sadvise
