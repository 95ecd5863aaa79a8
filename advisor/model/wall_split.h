// Where a run's wall time went.
#pragma once

#include "common/profile/run.h"

namespace sadvise::model {

// Seconds, which add up to the wall time.
struct WallSplit {
  double kernel = 0;
  double copy = 0;  // exposed: with no kernel running meanwhile
  double launch = 0;
  double setup = 0;  // contexts, modules and allocations
  double host = 0;
  double overhead = 0;  // ours
  double unseen = 0;    // the GPU at work that the trace does not hold

  double Total() const { return kernel + copy + launch + setup + host + overhead + unseen; }
};

WallSplit SplitWall(const Run& run);

// The part of our own cost that the job's CUDA calls took longer by. A model.
double TracingSecondsInCalls(const Run& run);

// For which queued work was seen to wait, or the host waited for longer than the trace explains.
double UnseenSeconds(const Trace& trace);

}  // namespace sadvise::model
