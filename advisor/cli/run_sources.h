// From what a user types for a run to the run: a job id, a task as 123_4, profiles, or traces.
#pragma once

#include "advisor/assess/array_summary.h"
#include "common/base/result.h"
#include "common/profile/run.h"

namespace sadvise::cli {

// Several sources are the ranks of one run. The id of an array stands for the task that has that
// id, or else for its worst.
Result<Run> ReadRun(const std::vector<std::string>& sources);

// Nothing unless `source` is the id of an array of which a task has ended.
std::optional<assess::ArraySummary> ReadArray(const std::string& source);

}  // namespace sadvise::cli
