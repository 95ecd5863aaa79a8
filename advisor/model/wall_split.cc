#include "advisor/model/wall_split.h"

#include <algorithm>

#include "profiler/format/units.h"
#include "profiler/reduce/reducer.h"

namespace sadvise {

WallSplit SplitWall(const Run& run) {
  TimeSplit ns = run.critical.split;
  const std::uint64_t wall_ns = run.end_unix_ns - run.start_unix_ns;
  FitInto(ns, wall_ns);
  WallSplit split{.kernel = Seconds(ns.kernel_ns),
                  .copy = Seconds(ns.copy_ns),
                  .launch = Seconds(ns.launch_ns),
                  .setup = Seconds(ns.setup_ns + ns.allocation_ns),
                  .host = Seconds(wall_ns - ns.TotalNs())};
  // Our time was spent between the calls or inside them. What hid behind kernels cost nothing.
  for (double* part : {&split.host, &split.launch, &split.copy}) {
    const double ours = std::min(*part, Seconds(run.overhead_ns) - split.overhead);
    *part -= ours;
    split.overhead += ours;
  }
  return split;
}

}  // namespace sadvise
