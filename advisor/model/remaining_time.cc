#include "advisor/model/remaining_time.h"

#include <algorithm>
#include <bit>

#include "advisor/model/curves.h"
#include "common/base/units.h"

namespace sadvise::model {

RemainingTime::RemainingTime(const Trace& trace, const WallSplit& split, const GpuProfile& gpu)
    : migration(Seconds(trace.unified.d2h.ns)),
      kernel(split.kernel),
      launch(split.launch),
      allocation(std::min(split.setup, Seconds(trace.split.allocation_ns))),
      loading(std::min(split.setup - allocation, Seconds(trace.loading_ns))),
      host(SplitHost(trace, split, gpu)) {
  const double latency_seconds = LatencySeconds(gpu);
  double total = migration;
  for (const CopyGroup& group : trace.copies) {
    if (group.tally.count == 0) continue;
    const auto count = static_cast<double>(group.tally.count);
    loads.push_back({group.direction, group.host_memory, group.size_class, count,
                     static_cast<double>(group.tally.bytes) / count,
                     Seconds(group.tally.ns) + count * latency_seconds});
    total += loads.back().seconds;
  }
  for (CopyLoad& load : loads) load.seconds *= split.copy / total;
  if (total > 0) migration *= split.copy / total;
}

double RemainingTime::Drop(Direction direction, std::uint64_t bytes, double count) {
  double dropped_seconds = 0;
  for (CopyLoad& load : loads) {
    if (load.direction != direction || load.size_class != std::bit_width(bytes) ||
        load.count <= 0) {
      continue;
    }
    const double taken = std::min(count, load.count);
    dropped_seconds += Take(load.seconds, taken / load.count);
    if (load.IsPinnedUpload()) {
      double pinned_bytes = 0;
      for (const CopyLoad& other : loads)
        pinned_bytes += other.IsPinnedUpload() ? other.count * other.mean_bytes : 0;
      dropped_seconds += Take(host.staging, taken * load.mean_bytes / pinned_bytes);
    }
    count -= taken;
    load.count -= taken;
  }
  return dropped_seconds;
}

double RemainingTime::CopySeconds(Direction direction) const {
  double seconds = 0;
  for (const CopyLoad& load : loads) seconds += load.direction == direction ? load.seconds : 0;
  return seconds;
}

double RemainingTime::SecondsAtFullLinkSpeed(const GpuProfile& gpu) const {
  double seconds = 0;
  for (const CopyLoad& load : loads) {
    if (!load.CrossesTheLink() || load.host_memory != HostMemory::kPinned) continue;
    const double one = model::CopySeconds(gpu, load.direction, load.host_memory, load.mean_bytes);
    seconds += load.seconds * std::max(0.0, 1 - LatencySeconds(gpu) / one);
  }
  return seconds;
}

CauseTotal RemainingTime::TotalOf(HostActivity activity) const {
  CauseTotal total;
  double recurring = 0;
  for (const HostCause& cause : causes) {
    if (cause.activity != activity) continue;
    total.seconds += cause.seconds;
    recurring += cause.recurs ? cause.seconds : 0;
    if (cause.seconds > total.largest.seconds) total.largest = cause;
  }
  total.recurs = 2 * recurring > total.seconds;
  return total;
}

double RemainingTime::TakeFromHost(double seconds) {
  double taken = 0;
  for (double* part : {&host.between, &host.once, &host.driver, &host.dispatch})
    taken += TakeUpTo(*part, seconds - taken);
  return taken;
}

double Take(double& seconds, double share) { return TakeUpTo(seconds, seconds * share); }

double TakeUpTo(double& seconds, double wanted) {
  const double taken = wanted > 0 ? std::min(wanted, seconds) : 0;
  seconds -= taken;
  return taken;
}

}  // namespace sadvise::model
