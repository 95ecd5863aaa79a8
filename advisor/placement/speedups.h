// What the speed-ups share: the changes that leave the same program on the same GPUs. Unlike other
// changes, they combine.
#pragma once

#include "advisor/placement/change_kind.h"

namespace sadvise::placement {

// For the kinds that leave the job's request as it is.

// Adds it to `ticket.speedups`, if the job may have it.
void ProposeSpeedup(Speedup speedup, const JobContext& job, record::Ticket& ticket);
bool StartsItsOwnMps(const JobContext& job);
// Alone, and with each number of cores that the job could get.
Candidates SpeedupCandidates(record::Change change, const record::Ticket& ticket);
// It may gain nothing, and at best a fifth more.
std::optional<Estimate> AfterSaving(const record::RunRecord& baseline, double seconds);
// "faster copies and 8 cores"
std::string DescribeSpeedups(const record::CandidateChange& candidate, const Moves& moves = {});
std::string TriedOrStaysWithSpeedups(const Plan& plan);

// Sets the variables of `candidate`'s kind, and of those that come with it.
void SetVariablesOf(const record::CandidateChange& candidate, const JobContext& job,
                    const record::Evidence& evidence, Environment& environment);

// `alone`, an untried speed-up, on top of those in `settled`. Nothing if the two do not go
// together.
std::optional<Plan> Combined(const Plan& settled, const Plan& alone, const Estimate& baseline);

}  // namespace sadvise::placement
