// Estimates what a process did between two traced windows.
//
// A gap is taken as a multiple of the window before it plus a multiple of the one after. Time sets
// the multiples, once the windows are rid of our own overhead, and both they and the gap of the
// job's rests. Where the driver's launch counter tells how many kernels the gap held, that fixes
// both the total and where one phase gave way to the next. A phase that begins and ends inside one
// gap is mistaken for its neighbours.
#pragma once

#include <optional>

#include "profiler/format/trace.h"

namespace sadvise {

// A window, as it stands for the gaps beside it.
struct Sample {
  Trace trace;  // whose span leaves out the overhead that was timed
  std::uint64_t rest_ns = 0;
};

struct Gap {
  std::uint64_t span_ns = 0;
  Tally rests;                     // NVML saw no kernel running
  std::uint64_t saturated_ns = 0;  // NVML saw kernels running all the time
  std::optional<std::uint64_t> launches;
  std::optional<std::uint64_t> old_phase_ns;  // until NVML saw the job change
  double pace = 1;                            // as the gap before this one gave it
};

struct FilledGap {
  Trace trace;
  // The job's speed in the gap over that in the window after it. No launch counter closes the gap
  // at the end of a run, which is taken to go on at this pace.
  double pace = 1;
};

// The host time that tracing adds to `window`. A model.
double TracingCostNs(const Trace& window);
// The part of it that is spent inside CUDA calls.
double CostInCallsNs(const Trace& window);

// `after` is null for the gap at the end of a run.
FilledGap FillGap(const Sample& earlier, const Gap& gap, const Sample* after);

}  // namespace sadvise
