// How much work a job has done, by its own count.
#pragma once

#include "advisor/policy/pattern.h"
#include "profiler/format/files.h"

namespace sadvise {

// The last number in the progress file in `stage`. Failing that, by how much `counter` rose from
// its first line in the job's output to its last; 256 KiB at each end are read. 0 if there is
// neither.
double WorkDone(const Path& stage, const std::optional<Regex>& counter);

}  // namespace sadvise
