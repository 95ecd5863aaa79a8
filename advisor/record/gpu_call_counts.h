// Whether a run that was told to batch on the device did anything differently.
#pragma once

#include "common/profile/trace.h"

namespace sadvise::record {

// What batching would change of a run's use of the GPU.
struct GpuCallCounts {
  std::uint64_t launches = 0;
  std::uint64_t copies = 0;
  std::uint64_t copy_bytes = 0;
  std::uint64_t pageable_bytes = 0;
  std::uint64_t waits = 0;
  std::uint64_t allocations = 0;
  std::uint64_t managed_bytes = 0;
  std::uint64_t streams = 0;
};

GpuCallCounts CallCountsOf(const Trace& trace);

// Whether something that batching saves fell by a third or more, which sampling's errors do not.
bool HasBatched(const GpuCallCounts& before, const GpuCallCounts& now);

}  // namespace sadvise::record
