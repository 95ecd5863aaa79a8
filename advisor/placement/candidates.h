// The moves that are open to a job, whatever its past, each with its price and its wait.
#pragma once

#include "advisor/placement/move.h"
#include "advisor/record/record.h"

namespace sadvise::placement {

// By the change and the `gres` of their offers.
using Moves = std::map<std::pair<record::Change, std::string>, Move>;

// Writes the offers, or the obstacles to them, and the job's own billing into `ticket`.
Moves FindCandidates(const JobContext& job, record::Ticket& ticket);

}  // namespace sadvise::placement
