#include <algorithm>

#include "advisor/report/section.h"
#include "common/base/quantities.h"

namespace sadvise::report {
namespace {

Content HistoryContent(const assess::Assessment& assessment) {
  const std::vector<record::RunRecord>& runs = assessment.projections.runs;
  if (runs.size() < 2) return {};
  double longest = 0;
  for (const record::RunRecord& run : runs) longest = std::max(longest, run.measured.seconds);
  auto y = static_cast<double>(runs.size());
  Chart chart{.title = "The time of each run",
              .caption = "This run, after the earlier ones that count as evidence.",
              .x = {0, longest, FormatDuration},
              .y = {0, y},
              .height = 24 * static_cast<int>(runs.size()),
              .left_margin = 190};
  for (const record::RunRecord& run : runs) {
    const bool completed = run.outcome == record::Outcome::kCompleted;
    chart.Add(LeftLabel{--y + 0.5, Format("job {}, {}{}", run.job, Name(run.way),
                                          completed ? "" : Format(" ({})", Name(run.outcome)))});
    chart.Add(Box{{0, y + 0.15},
                  {run.measured.seconds, y + 0.85},
                  completed ? 0 : 4,
                  FormatDuration(run.measured.seconds)});
  }
  return {"Runs of this job", {chart}};
}

}  // namespace

const Section kHistorySection{HistoryContent};

}  // namespace sadvise::report
