#include "advisor/record/gpu_call_counts.h"

#include <algorithm>
#include <array>

namespace sadvise::record {

GpuCallCounts CallCountsOf(const Trace& trace) {
  GpuCallCounts counts{.launches = trace.kernels.count - trace.graph_kernels.count,
                       .waits = CallTotal(trace, CallKind::kWait).count,
                       .allocations = CallTotal(trace, CallKind::kAllocation).count,
                       .managed_bytes = trace.unified.h2d.bytes + trace.unified.d2h.bytes,
                       .streams = trace.streams};
  for (const CopyGroup& group : trace.copies) {
    counts.copies += group.tally.count;
    counts.copy_bytes += group.tally.bytes;
    if (group.host_memory == HostMemory::kPageable) counts.pageable_bytes += group.tally.bytes;
  }
  return counts;
}

bool HasBatched(const GpuCallCounts& before, const GpuCallCounts& now) {
  const auto fell = [&](std::uint64_t GpuCallCounts::*member) {
    return before.*member > 0 && 1.5 * now.*member <= before.*member;
  };
  constexpr std::array kSaved{&GpuCallCounts::launches,     &GpuCallCounts::copies,
                              &GpuCallCounts::copy_bytes,   &GpuCallCounts::pageable_bytes,
                              &GpuCallCounts::waits,        &GpuCallCounts::allocations,
                              &GpuCallCounts::managed_bytes};
  // Copies that overlap with kernels need more streams.
  return std::ranges::any_of(kSaved, fell) ||
         now.streams >= 2 * std::max<double>(before.streams, 1);
}

}  // namespace sadvise::record
