// The charts of a report. Each is empty where the run gives nothing to draw.
#pragma once

#include "advisor/report/html/markup.h"
#include "advisor/report/report.h"

namespace sadvise {

Html OptionsChart(const Options& options, const std::optional<GpuPart>& part);
Html SplitChart(const Report& report);
Html CopiesChart(const Report& report);

Html BusyChart(const Run& run);
Html EventsChart(const Run& run);

Html HeatMap(const Communication& communication);
Html NodesTable(const Run& run, const Communication& communication);

Html HistoryChart(const Report& report);
Html SizesChart(const Report& report);

}  // namespace sadvise
