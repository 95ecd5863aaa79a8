// From a run's profile to what is remembered of it.
#pragma once

#include "advisor/model/analysis.h"
#include "advisor/record/evidence.h"

namespace sadvise::assess {

// Compares the signs in `ticket.ending` with those of the run as submitted; or with those of the
// last run with the same change, once the job's owner has confirmed it. Unchecked if the run was
// not changed.
record::WorkCheck CheckWork(const record::Ticket& ticket);

// The record of a trial that fell short only of a run that had more to do, such as filling a
// cache: `second`, a whole run as submitted, has left no more signs of work. Nothing if not.
std::optional<record::RunRecord> ClearedTrial(const record::RunRecord& first,
                                              const record::RunRecord& second);

// Priced by the site's weights, where the ticket has them. An untraced run takes over the
// predictions of the last run with the same change, scaled to its own time.
record::RunRecord RecordOf(const Run& run, const model::Analysis& analysis,
                           const record::Ticket& ticket, const record::Evidence& earlier);

}  // namespace sadvise::assess
