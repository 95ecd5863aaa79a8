// A tiny batch job that shows whether jobs are profiled.
#pragma once

#include "advisor/service/checks.h"

namespace sadvise::service {

// Submits it as the calling user, with `sbatch_options` added, and waits for its end. One that has
// not ended in two minutes is cancelled. Its profile stays in the spool.
std::vector<Check> RunProbeJob(const std::vector<std::string>& sbatch_options);

}  // namespace sadvise::service
