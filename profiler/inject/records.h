// CUPTI's activity records as events.
#pragma once

#include <cupti.h>

#include <optional>

#include "common/reduce/reducer.h"

namespace sadvise::inject {

// What the records of a window tell beyond their events.
struct RecordFacts {
  std::uint64_t graph_kernels = 0;
  std::uint64_t migrations = 0;
  std::optional<std::uint32_t> device;
  bool several_devices = false;
  // Of the last record, if it was a kernel's: the call that started it, and its time.
  std::uint32_t call = 0;
  std::uint64_t kernel_ns = 0;
};

void ReduceRecord(const CUpti_Activity& record, reduce::Reducer& reducer, RecordFacts& facts);

}  // namespace sadvise::inject
