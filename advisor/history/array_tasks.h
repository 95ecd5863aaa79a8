// Which tasks of an array have ended. They are listed in the folder of the array's own job id.
#pragma once

#include "advisor/history/spool.h"
#include "advisor/record/array_task.h"

namespace sadvise::history {

Result<> NoteTaskEnd(const Spool& spool, std::uint32_t array_job, const record::ArrayTask& task);

// The worst last: failed ones after the others, and else by time.
std::vector<record::ArrayTask> EndedTasks(const Path& folder);

// True for the first caller alone.
bool ClaimArrayReport(const Path& folder);

}  // namespace sadvise::history
