// The charts of a report. Each is empty where the run gives nothing to draw.
#pragma once

#include "advisor/report/html/markup.h"
#include "advisor/report/report.h"

namespace sadvise::report {

Html OptionsChart(const model::Options& options, const std::optional<assess::GpuPart>& part);
Html SplitChart(const assess::Assessment& assessment);
Html CopiesChart(const assess::Assessment& assessment);

Html BusyChart(const Run& run);
Html EventsChart(const Run& run);

Html HeatMap(const model::Communication& communication);
Html NodesTable(const Run& run, const model::Communication& communication);

Html HistoryChart(const assess::Assessment& assessment);
Html SizesChart(const assess::Assessment& assessment);

}  // namespace sadvise::report
