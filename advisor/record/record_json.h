// The JSON form of the types that records and reports share.
#pragma once

#include "advisor/model/finding.h"
#include "advisor/model/options.h"
#include "common/base/quick_json.h"

namespace sadvise::inline profile {
SADVISE_QUICK_JSON(Estimate, seconds, low, high, basis, cost, joules, cores, correction)
}

namespace sadvise::model {
SADVISE_QUICK_JSON(Finding, kind, saving_seconds, evidence, place, remedy)
}
