// Puts a failed trial, which its node has requeued, back as it was submitted.
#pragma once

#include "advisor/decide/decide.h"
#include "advisor/decide/queue.h"
#include "advisor/history/index.h"

namespace sadvise {

// For a decision that has a way back.
Rescue RescueFor(const Trial& trial, const Decision& decision, const std::string& partition);

// Returns whether nothing is left to do. The job's number comes from a file of its owner's, so only
// a job of that user's is touched, and only where the trial was placed.
Result<bool> Attempt(const Rescue& rescue, const std::vector<QueuedJob>& queue);

}  // namespace sadvise
