#include "advisor/model/wall_split.h"

#include <algorithm>

#include "common/base/units.h"
#include "common/reduce/gap_filler.h"
#include "common/reduce/reducer.h"

namespace sadvise::model {
namespace {

// CUPTI and NVML slow the driver's start, unseen by our timers. On an H100 that is either 0.03 s or
// 0.14 s, and shows in the time before a process's first call and after its last.
double SlowerStartSeconds(const Run& run) {
  constexpr double kBareStartSeconds = 0.09;
  double edges = Seconds(run.observed.span_ns);
  for (const CallGroup& calls : run.observed.calls) edges -= Seconds(calls.tally.ns);
  for (const PauseGroup& pauses : run.observed.pauses) edges -= Seconds(pauses.tally.ns);
  const auto processes = static_cast<double>(std::max<std::uint64_t>(run.processes, 1));
  return std::clamp(edges / processes - kBareStartSeconds, 0.03, 0.14);
}

// The most that the calls which make a trace's copies can have taken by themselves.
double LongestCopySeconds(const Trace& trace) {
  constexpr double kSlowestBytesPerSecond = 1e9;
  constexpr double kSlowestCallSeconds = 50e-6;
  double seconds =
      Seconds(trace.unified.h2d.ns + trace.unified.d2h.ns) +
      kSlowestCallSeconds * static_cast<double>(CallTotal(trace, CallKind::kCopy).count);
  for (const CopyGroup& group : trace.copies) {
    seconds += std::max(Seconds(group.tally.ns),
                        static_cast<double>(group.tally.bytes) / kSlowestBytesPerSecond);
  }
  return seconds;
}

}  // namespace

double UnseenSeconds(const Trace& trace) {
  constexpr double kSlowestWaitSeconds = 50e-6;
  constexpr double kLeastUnseenShare = 0.1;  // less may be the error of sampling
  const EventTotals waits = CallTotal(trace, CallKind::kWait);
  // Threads may wait at the same time.
  const double blocked = Seconds(waits.ns + CallTotal(trace, CallKind::kCopy).ns) /
                         static_cast<double>(std::max<std::uint64_t>(trace.threads, 1));
  const double unexplained = blocked - Seconds(trace.split.kernel_ns + trace.split.setup_ns) -
                             LongestCopySeconds(trace) -
                             kSlowestWaitSeconds * static_cast<double>(waits.count);
  if (trace.unseen_ns > 0 && Seconds(trace.unseen_ns) >= unexplained)
    return Seconds(trace.unseen_ns);
  return unexplained > kLeastUnseenShare * Seconds(trace.span_ns) ? unexplained
                                                                  : Seconds(trace.unseen_ns);
}

double TracingSecondsInCalls(const Run& run) {
  return std::min(Seconds(run.overhead_ns), 1e-9 * reduce::CostInCallsNs(run.observed));
}

WallSplit SplitWall(const Run& run) {
  TimeSplit ns = run.critical.split;
  const std::uint64_t span_ns = run.end_unix_ns - run.start_unix_ns;
  const std::uint64_t wall_ns = span_ns - std::min(span_ns, run.suspended_ns);
  reduce::FitInto(ns, wall_ns);
  WallSplit split{.kernel = Seconds(ns.kernel_ns),
                  .copy = Seconds(ns.copy_ns),
                  .launch = Seconds(ns.launch_ns),
                  .setup = Seconds(ns.setup_ns + ns.allocation_ns),
                  .host = Seconds(wall_ns - ns.TotalNs())};
  // A blocking copy that waited for it has been counted as copying.
  const double unseen = UnseenSeconds(run.critical);
  split.unseen = std::clamp(split.copy - LongestCopySeconds(run.critical), 0.0, unseen);
  split.copy -= split.unseen;
  const double as_host = std::min(split.host, unseen - split.unseen);
  split.host -= as_host;
  split.unseen += as_host;
  if (run.overhead_ns == 0) return split;
  // What hid behind kernels cost nothing.
  const auto take = [&](double& part, double seconds) {
    seconds = std::min(part, seconds);
    part -= seconds;
    split.overhead += seconds;
  };
  const double in_calls = TracingSecondsInCalls(run);
  if (const double calls = split.launch + split.copy; calls > 0) {
    take(split.launch, in_calls * split.launch / calls);
    take(split.copy, in_calls - split.overhead);
  }
  take(split.host, Seconds(run.overhead_ns) - in_calls + SlowerStartSeconds(run));
  return split;
}

}  // namespace sadvise::model
