// What a run's record lacks for a verdict. "Not observed" is never "not used".
#pragma once

#include "advisor/model/wall_split.h"

namespace sadvise::model {

// Each of these is a sentence that says what would settle it, or else empty.

// Why nothing can be predicted.
std::string WhatIsUnseen(const Run& run, const WallSplit& split);
// Why an imported trace, whose findings stand, says nothing of the whole job.
std::string WhyUnrepresentative(const Run& run);

inline constexpr const char* kMostlyUnseen =
    "Most of the job's CUDA work was not observed. A run with --offload-trace=full would settle "
    "it, unless the job runs a profiler of its own.";

}  // namespace sadvise::model
