// The JSON form of the types that records and reports share.
#pragma once

#include "advisor/model/finding.h"
#include "advisor/model/options.h"
#include "common/base/json.h"

namespace sadvise::inline profile {
SADVISE_JSON(Estimate, seconds, low, high, basis, cost, joules, cores, correction)
}

namespace sadvise::model {
SADVISE_JSON(Finding, kind, saving_seconds, evidence, place, remedy)
}

namespace sadvise::record {
struct RunRecord;
// What ToJson writes, to be placed inside another document.
Json DocumentOf(const RunRecord& record);
}  // namespace sadvise::record
