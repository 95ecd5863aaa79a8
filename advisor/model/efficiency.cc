#include "advisor/model/efficiency.h"

#include <algorithm>

#include "advisor/model/kernel_work.h"
#include "advisor/model/remaining_time.h"
#include "common/base/units.h"

namespace sadvise::model {

std::optional<Efficiency> EfficiencyOf(const Run& run, const WallSplit& split,
                                       std::uint32_t multiprocessors) {
  const Trace& trace = run.critical;
  const double seconds = split.Total() - split.overhead;
  if (trace.kernels.ns == 0 || seconds <= 0) return std::nullopt;
  const double on_device = split.kernel / seconds;
  Efficiency efficiency{
      .link = split.copy / seconds,
      .network = on_device * Seconds(trace.collectives.ns) / Seconds(trace.kernels.ns),
      .launch = split.launch / seconds,
      .host = (split.host + split.setup) / seconds};
  efficiency.kernels = on_device - efficiency.network + split.unseen / seconds;
  efficiency.at_most =
      std::min(efficiency.kernels, (FullSeconds(trace, multiprocessors) + split.unseen) / seconds);
  // The counters span a time of their own, so only their ratios are used.
  if (const auto counters = MeanCounters(run.usage)) {
    const double busiest = std::max({counters->fp32, counters->fp64, counters->tensor});
    efficiency.delivered =
        TakeUpTo(efficiency.kernels, busiest / counters->multiprocessors *
                                         FullSeconds(trace, multiprocessors) / seconds);
  }
  return efficiency;
}

}  // namespace sadvise::model
