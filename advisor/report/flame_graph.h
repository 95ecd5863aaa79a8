// The stacks under which the GPU waited, outermost at the top, each as wide as its time.
#pragma once

#include "advisor/assess/assessment.h"
#include "advisor/report/chart.h"

namespace sadvise::report {

// Nothing if no stack was seen.
std::optional<Chart> FlameGraph(const assess::Assessment& assessment);

}  // namespace sadvise::report
