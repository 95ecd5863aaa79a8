#include "advisor/fabric/waiting.h"

#include "common/base/units.h"

namespace sadvise::fabric {

KernelTimeSplit SplitKernelTime(const Trace& trace) {
  double listed = 0;  // a summary of 0.1.0 has no total for them
  for (const KernelGroup& kernel : trace.top_kernels) {
    if (IsCollective(kernel.name)) listed += Seconds(kernel.tally.ns);
  }
  const double communication = std::max(listed, Seconds(trace.collectives.ns));
  const double busy = Seconds(trace.split.kernel_ns);
  const double work = Seconds(trace.kernels.ns + trace.memsets.ns) - communication;
  const double most = std::min(communication, busy);
  const double least = std::min(most, std::max(0.0, busy - work));
  return {busy - least, {least, most}};
}

}  // namespace sadvise::fabric
