// Draws a chart as inline SVG.
#pragma once

#include "advisor/report/chart.h"
#include "advisor/report/html/markup.h"

namespace sadvise::report {

// With its caption and its legend.
Html Draw(const Chart& chart);

}  // namespace sadvise::report
