// The tasks of an array as one run.
#pragma once

#include "advisor/record/record.h"

namespace sadvise::record {

// Replaces the records of each array's tasks by one, in the place of the last: that of its slowest
// task, with the most GPU memory, busy time and GPUs that any task needed, and the tasks' signs
// of work.
//
// A changed array counts as failed or unproven once one task does, and for nothing until all have
// ended. A trial of a few tasks may have had the easy ones, so each is scaled as the same task of
// the array as submitted stood to that array's slowest.
std::vector<RunRecord> FoldArrays(const std::vector<RunRecord>& records);

}  // namespace sadvise::record
