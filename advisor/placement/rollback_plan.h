// A changed run that goes wrong starts again as submitted. Where that is not possible, `auto`
// changes nothing.
#pragma once

#include "advisor/placement/candidates.h"
#include "advisor/placement/plan.h"

namespace sadvise::placement {

// Why a run with `change` could not be checked or taken back; empty if it could.
std::string WhyNoRollback(record::Change change, const record::Ticket& ticket,
                          const record::Evidence& evidence);

// Those of OpenCandidates that can be rolled back.
std::vector<record::CandidateChange> SafeCandidates(const record::Ticket& ticket,
                                                    const record::Evidence& evidence);

// For a run as submitted: it finds out whether the site would let it come back from one of `moves`.
RollbackPlan RollbackPlanToDryRun(const JobContext& job, const Moves& moves);

// For a run that follows `plan`, by `move` unless that is null. It goes back once it has taken
// twice as long as both the run as submitted and what was expected, or nears its time limit.
RollbackPlan RollbackPlanFrom(const Plan& plan, const Move* move, const JobContext& job,
                              const record::RunRecord& baseline);

// What can be said of a first start that went back, and left no record.
record::RunRecord FailureOf(const record::Ticket& ticket, std::uint32_t job,
                            std::int64_t end_unix_seconds);

// The ticket of a job's second start, which runs as submitted. `first` is the record of its first.
record::Ticket AsSecondStart(record::Ticket ticket, const std::optional<record::RunRecord>& first);

}  // namespace sadvise::placement
