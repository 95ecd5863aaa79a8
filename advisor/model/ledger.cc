#include "advisor/model/ledger.h"

#include <algorithm>
#include <bit>

#include "advisor/model/curves.h"
#include "profiler/format/units.h"

namespace sadvise {

Ledger::Ledger(const Trace& trace, double exposed_seconds, const GpuProfile& gpu) {
  const double latency_seconds = CopySeconds(gpu, Direction::kH2d, HostMemory::kPinned, 0);
  double total = Seconds(trace.unified.h2d.ns + trace.unified.d2h.ns);
  for (const CopyGroup& group : trace.copies) {
    if (group.tally.count == 0) continue;
    const auto count = static_cast<double>(group.tally.count);
    loads_.push_back({group.direction, group.host_memory, group.size_class, count,
                      static_cast<double>(group.tally.bytes) / count,
                      Seconds(group.tally.ns) + count * latency_seconds});
    total += loads_.back().seconds;
  }
  for (CopyLoad& load : loads_) load.seconds *= exposed_seconds / total;
}

double Ledger::Drop(Direction direction, std::uint64_t bytes, double count) {
  double dropped_seconds = 0;
  for (CopyLoad& load : loads_) {
    if (load.direction != direction || load.size_class != std::bit_width(bytes) ||
        load.count <= 0) {
      continue;
    }
    const double taken = std::min(count, load.count);
    const double seconds = load.seconds * (taken / load.count);
    count -= taken;
    load.count -= taken;
    load.seconds -= seconds;
    dropped_seconds += seconds;
  }
  return dropped_seconds;
}

}  // namespace sadvise
