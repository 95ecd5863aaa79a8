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

  double Total() const { return kernel + copy + launch + setup + host + overhead; }
};

WallSplit SplitWall(const Run& run);

}  // namespace sadvise::model
