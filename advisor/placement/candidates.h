// The changes that Slurm would accept for a job, whatever its past, each with its price and wait.
#pragma once

#include "advisor/placement/move.h"
#include "advisor/record/record.h"

namespace sadvise::placement {

// By the change and the Variant() of its candidate.
using Moves = std::map<std::pair<record::Change, std::string>, Move>;

// Writes the candidates of every kind, or the obstacles to them, and the job's own billing into
// `ticket`.
Moves FindCandidates(const JobContext& job, record::Ticket& ticket);

// With the price and the extra wait in the partition of `move`.
record::CandidateChange CandidateOf(record::Change change, const Move& move, const JobContext& job);

// Adds that candidate to `ticket.gpu_offers`, and its move to `moves`.
record::CandidateChange& AddCandidate(record::Change change, const Move& move,
                                      const JobContext& job, record::Ticket& ticket, Moves& moves);

}  // namespace sadvise::placement
