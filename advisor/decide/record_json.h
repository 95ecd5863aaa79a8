// The JSON form of the types that records and reports share.
#pragma once

#include "advisor/model/finding.h"
#include "advisor/model/options.h"
#include "profiler/format/json.h"

namespace sadvise {

SADVISE_JSON(Estimate, seconds, low, high, basis, cost, joules, cores, correction)
SADVISE_JSON(Finding, kind, saving_seconds, evidence, place, remedy)

}  // namespace sadvise
