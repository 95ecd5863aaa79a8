// The bytes from rank to rank, as a chart.
#pragma once

#include "advisor/model/communication.h"
#include "advisor/report/chart.h"

namespace sadvise::report {

// Nothing if no bytes are on record.
std::optional<Chart> HeatMap(const model::Communication& communication);

}  // namespace sadvise::report
