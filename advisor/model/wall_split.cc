#include "advisor/model/wall_split.h"

#include <algorithm>

#include "profiler/format/units.h"
#include "profiler/reduce/gap_filler.h"
#include "profiler/reduce/reducer.h"

namespace sadvise {
namespace {

// By which CUPTI slows the driver's start, unseen by our timers: the mean over the programs of the
// suite, on an H100.
constexpr double kCuptiStartSeconds = 0.09;

}  // namespace

WallSplit SplitWall(const Run& run) {
  TimeSplit ns = run.critical.split;
  const std::uint64_t wall_ns = run.end_unix_ns - run.start_unix_ns;
  FitInto(ns, wall_ns);
  WallSplit split{.kernel = Seconds(ns.kernel_ns),
                  .copy = Seconds(ns.copy_ns),
                  .launch = Seconds(ns.launch_ns),
                  .setup = Seconds(ns.setup_ns + ns.allocation_ns),
                  .host = Seconds(wall_ns - ns.TotalNs())};
  if (run.overhead_ns == 0) return split;
  // What hid behind kernels cost nothing.
  const auto take = [&](double& part, double seconds) {
    seconds = std::min(part, seconds);
    part -= seconds;
    split.overhead += seconds;
  };
  const double in_calls = std::min(Seconds(run.overhead_ns), 1e-9 * CostInCallsNs(run.observed));
  if (const double calls = split.launch + split.copy; calls > 0) {
    take(split.launch, in_calls * split.launch / calls);
    take(split.copy, in_calls - split.overhead);
  }
  take(split.host, Seconds(run.overhead_ns) - in_calls + kCuptiStartSeconds);
  return split;
}

}  // namespace sadvise
