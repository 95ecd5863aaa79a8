#include "advisor/fabric/waiting.h"

#include "profiler/format/units.h"

namespace sadvise {

bool IsCommunicationKernel(std::string_view name) {
  return name.find("ncclDevKernel") != name.npos || name.find("ncclKernel") != name.npos ||
         name.find("ncclSymk") != name.npos;
}

KernelTimeSplit SplitKernelTime(const Trace& trace) {
  double communication = 0;
  for (const KernelGroup& kernel : trace.top_kernels) {
    if (IsCommunicationKernel(kernel.name)) communication += Seconds(kernel.tally.ns);
  }
  const double busy = Seconds(trace.split.kernel_ns);
  const double work = Seconds(trace.kernels.ns + trace.memsets.ns) - communication;
  const double most = std::min(communication, busy);
  const double least = std::min(most, std::max(0.0, busy - work));
  return {busy - least, {least, most}};
}

}  // namespace sadvise
