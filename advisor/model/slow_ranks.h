// The ranks that the others wait for. They show as those that spend least time in collectives.
#pragma once

#include "common/profile/run.h"

namespace sadvise::model {

struct SlowRanks {
  std::vector<const RankUse*> ranks;  // the slowest first
  // By which the slowest differs from the median rank of its step.
  double wait_seconds = 0;    // less in collectives
  double host_seconds = 0;    // more on the host alone
  double kernel_seconds = 0;  // more in other kernels
};

// Of the step with the longest such wait. Only NCCL's and NVSHMEM's waits are timed. It points into
// `run`.
std::optional<SlowRanks> SlowRanksOf(const Run& run);

}  // namespace sadvise::model
