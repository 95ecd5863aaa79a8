// What a job used of what it asked for, and what to ask for next time.
#pragma once

#include "advisor/assess/conclusion.h"

namespace sadvise::assess {

struct ResourceUse {
  double used = 0;
  double asked = 0;  // 0: no limit, or not known
};

struct NextRequest {
  ResourceUse gpus;
  ResourceUse gpu_memory_bytes;  // of the fullest
  ResourceUse cores;             // the mean over the run, of all nodes
  ResourceUse memory_bytes;      // of the fullest node
  ResourceUse seconds;
  // Options of sbatch, each for a request that was far too large or too tight. A run that did not
  // reach its end says nothing of what the rest would need, and gets none.
  std::vector<std::string> options;
};

NextRequest NextRequestOf(const Run& run, const Conclusion& conclusion);

}  // namespace sadvise::assess
