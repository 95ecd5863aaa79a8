#include <algorithm>

#include "advisor/report/html/charts.h"
#include "advisor/report/html/plot.h"
#include "advisor/report/sentences.h"
#include "common/base/quantities.h"

namespace sadvise::report {

Html HistoryChart(const assess::Assessment& assessment) {
  const std::vector<record::RunRecord>& runs = assessment.projections.runs;
  if (runs.size() < 2) return {};
  double longest = 0;
  for (const record::RunRecord& run : runs) longest = std::max(longest, run.measured.seconds);
  auto y = static_cast<double>(runs.size());
  Plot plot({0, longest, FormatDuration}, {0, y}, 24 * static_cast<int>(runs.size()), 190);
  for (const record::RunRecord& run : runs) {
    const bool completed = run.outcome == record::Outcome::kCompleted;
    plot.Label(--y + 0.5, Format("job {}, {}{}", run.job, Name(run.way),
                                 completed ? "" : Format(" ({})", Name(run.outcome))));
    plot.Box({0, y + 0.15}, {run.measured.seconds, y + 0.85}, completed ? 0 : 4,
             FormatDuration(run.measured.seconds));
  }
  return Tag("p class=soft", "This run, after the earlier ones that count as evidence.") +=
         plot.Draw("The time of each run");
}

Html SizesChart(const assess::Assessment& assessment) {
  if (!assessment.projections.break_even) return {};
  std::vector<model::SizePoint> points = assessment.projections.sizes;
  std::ranges::sort(points, {}, &model::SizePoint::size);
  std::vector<double> sizes;
  std::vector<double> times;
  for (const model::SizePoint& point : points) {
    sizes.push_back(point.size);
    times.insert(times.end(),
                 {point.gpu.value_or(0), point.cpu.value_or(0), point.cpu_predicted.value_or(0)});
  }
  Plot plot(LogAxis(sizes, [](double size) { return Format("{:g}", size); }),
            LogAxis(times, FormatDuration), 180);
  int colour = 0;
  for (const auto series :
       {&model::SizePoint::gpu, &model::SizePoint::cpu, &model::SizePoint::cpu_predicted}) {
    std::vector<Point> line;
    for (const model::SizePoint& point : points) {
      if (!(point.*series)) continue;
      line.push_back({point.size, *(point.*series)});
      plot.Dot(line.back(), 4, colour, FormatDuration(line.back().y));
    }
    plot.Line(line, colour++, series == &model::SizePoint::cpu_predicted);
  }
  Html chart = Tag("p", DescribeBreakEven(assessment));
  return (chart += plot.Draw("Time against problem size")) +=
         Legend({"GPU, measured", "CPUs, measured", "CPUs, modelled"});
}

}  // namespace sadvise::report
