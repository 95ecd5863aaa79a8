// CUPTI's activity records as events.
#pragma once

#include <cupti.h>

#include <limits>
#include <optional>

#include "profiler/reduce/reducer.h"

namespace sadvise {

// What the records of a window tell beyond their events.
struct RecordFacts {
  // The driver numbers the launches of a context, also while CUPTI is detached.
  std::int64_t first_launch = std::numeric_limits<std::int64_t>::max();
  std::int64_t last_launch = -1;
  std::uint64_t graph_kernels = 0;
  std::uint64_t migrations = 0;
  std::optional<std::uint32_t> device;
  std::uint32_t context = 0;
  bool several_contexts = false;
  bool collectives = false;  // kernels that wait for other ranks
};

void ReduceRecord(const CUpti_Activity& record, Reducer& reducer, RecordFacts& facts);

}  // namespace sadvise
