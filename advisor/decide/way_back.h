// A changed run that goes wrong starts again as submitted. With no way back, `auto` changes
// nothing.
#pragma once

#include "advisor/decide/offers.h"
#include "advisor/decide/plan.h"

namespace sadvise {

// Why the job could not start a second time; empty if it could.
std::string RequeueObstacle(const Dossier& job);

// Why a run with `change` could not be checked or taken back; empty if it could.
std::string WhyNoWayBack(Change change, const Ticket& ticket, const Evidence& evidence);

// Those of OpenOffers that have a way back.
std::vector<ChangeOffer> SafeOffers(const Ticket& ticket, const Evidence& evidence);

// For a run as submitted: it finds out whether the site would let it come back from one of `moves`.
WayBack WayBackToRehearse(const Dossier& job, const Moves& moves);

// For a run that follows `plan`, by `move` unless that is null. It goes back once it has taken
// twice as long as both the run as submitted and what was expected, or nears its time limit.
WayBack WayBackFrom(const Plan& plan, const Move* move, const Dossier& job,
                    const RunRecord& baseline);

// What can be said of a first start that went back, and left no record.
RunRecord FailureOf(const Ticket& ticket, std::uint32_t job, std::int64_t end_unix_seconds);

// The ticket of a job's second start, which runs as submitted. `first` is the record of its first.
Ticket AsSecondStart(Ticket ticket, const std::optional<RunRecord>& first);

}  // namespace sadvise
