// The JSON form of the types that records and reports share.
#pragma once

#include "advisor/decide/quick_json.h"
#include "advisor/model/finding.h"
#include "advisor/model/options.h"

namespace sadvise {

SADVISE_QUICK_JSON(Estimate, seconds, low, high, basis, cost, joules, cores, correction)
SADVISE_QUICK_JSON(Finding, kind, saving_seconds, evidence, place, remedy)

}  // namespace sadvise
