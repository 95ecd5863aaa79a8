// From a run's profile to what is remembered of it.
#pragma once

#include "advisor/decide/record.h"
#include "advisor/model/analysis.h"

namespace sadvise {

// Priced by the site's weights, where the ticket has them. `before` is the last run with the same
// change, if there is one: an untraced run takes over its predictions, scaled to its own time.
RunRecord RecordOf(const Run& run, const Analysis& analysis, const Ticket& ticket,
                   const RunRecord* before);

}  // namespace sadvise
