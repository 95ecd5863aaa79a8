#include <algorithm>

#include "advisor/model/quantities.h"
#include "advisor/report/html/charts.h"
#include "advisor/report/html/plot.h"
#include "advisor/report/sentences.h"

namespace sadvise {

Html HistoryChart(const Report& report) {
  const std::vector<RunRecord>& runs = report.prospects.runs;
  if (runs.size() < 2) return {};
  double longest = 0;
  for (const RunRecord& run : runs) longest = std::max(longest, run.measured.seconds);
  auto y = static_cast<double>(runs.size());
  Plot plot({0, longest, SayDuration}, {0, y}, 24 * static_cast<int>(runs.size()), 190);
  for (const RunRecord& run : runs) {
    const bool completed = run.outcome == Outcome::kCompleted;
    plot.Label(--y + 0.5, Format("job {}, {}{}", run.job, Name(run.way),
                                 completed ? "" : Format(" ({})", Name(run.outcome))));
    plot.Box({0, y + 0.15}, {run.measured.seconds, y + 0.85}, completed ? 0 : 4,
             SayDuration(run.measured.seconds));
  }
  return Tag("p class=soft", "This run, after the earlier ones that count as evidence.") +=
         plot.Draw("The time of each run");
}

Html SizesChart(const Report& report) {
  if (!report.prospects.break_even) return {};
  std::vector<SizePoint> points = report.prospects.sizes;
  std::ranges::sort(points, {}, &SizePoint::size);
  std::vector<double> sizes;
  std::vector<double> times;
  for (const SizePoint& point : points) {
    sizes.push_back(point.size);
    times.insert(times.end(),
                 {point.gpu.value_or(0), point.cpu.value_or(0), point.cpu_predicted.value_or(0)});
  }
  Plot plot(LogAxis(sizes, [](double size) { return Format("{:g}", size); }),
            LogAxis(times, SayDuration), 180);
  int colour = 0;
  for (const auto series : {&SizePoint::gpu, &SizePoint::cpu, &SizePoint::cpu_predicted}) {
    std::vector<Point> line;
    for (const SizePoint& point : points) {
      if (!(point.*series)) continue;
      line.push_back({point.size, *(point.*series)});
      plot.Dot(line.back(), 4, colour, SayDuration(line.back().y));
    }
    plot.Line(line, colour++, series == &SizePoint::cpu_predicted);
  }
  Html chart = Tag("p", SayBreakEven(report));
  return (chart += plot.Draw("Time against problem size")) +=
         Legend({"GPU, measured", "CPUs, measured", "CPUs, modelled"});
}

}  // namespace sadvise
