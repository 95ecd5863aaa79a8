// A CPU job's time on one GPU, predicted from the samples of its stacks.
#pragma once

#include "advisor/model/framework.h"
#include "advisor/model/parallel_work.h"
#include "common/profile/estimate.h"
#include "common/profile/machine.h"
#include "common/profile/run.h"

namespace sadvise::model {

inline constexpr double kLeastRunSeconds = 3;  // for an estimate

struct GpuEstimate {
  Estimate time;
  double parallel_seconds = 0;    // of the run as it was
  double small_call_seconds = 0;  // in such work, but on arrays that are too small
  double waiting_seconds = 0;     // for files, sockets, children and timers
  ParallelWork main_work = ParallelWork::kProducts;
  std::string place;                       // where most of that was asked for
  std::vector<StackFrame> main_stack;      // the longest there
  Framework framework = Framework::kCuda;  // that would take it there
};

// seconds = the rest + the sum of each kind's time x CPU rate / GPU rate + the link + starting CUDA
//
// The job's peak memory is taken to cross the link once each way. Too hopeful for calls of some
// tens of microseconds, for factorisations of a millisecond or so, and for data that does not fit
// on the GPU.
//
// Nothing for a run that is too short, or whose threads were mostly not seen.
std::optional<GpuEstimate> EstimateGpu(const Run& run, const GpuProfile& gpu,
                                       const CpuProfile& cpu);

}  // namespace sadvise::model
