// Estimates what a process did between two traced windows.
//
// A gap is taken as a multiple of the window before it plus a multiple of the one after. Time sets
// the multiples, once the windows are rid of our own overhead. Where the driver's launch counter
// tells how many kernels the gap held, that fixes both the total and where one phase gave way to
// the next. A phase that begins and ends inside one gap is mistaken for its neighbours.
#pragma once

#include <optional>

#include "profiler/format/trace.h"

namespace sadvise {

struct Gap {
  std::uint64_t span_ns = 0;
  std::uint64_t idle_ns = 0;       // NVML saw no kernel running
  std::uint64_t saturated_ns = 0;  // NVML saw kernels running all the time
  std::optional<std::uint64_t> launches;
};

// The host time that tracing adds to `window`. A model.
double TracingCostNs(const Trace& window);

// `after` is null for the gap at the end of a run.
Trace FillGap(const Trace& before, const Gap& gap, const Trace* after);

}  // namespace sadvise
