#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/report/html/charts.h"
#include "advisor/report/html/plot.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {

Html OptionsChart(const model::Options& options, const std::optional<assess::GpuPart>& part) {
  std::vector rows{std::pair{"gpu", options.gpu}, std::pair{"batch", options.batch},
                   std::pair{"cpu", options.cpu}};
  if (part) rows.emplace_back("shared", part->estimate);
  std::vector<double> ends;
  for (const auto& [name, option] : rows) {
    if (option) ends.insert(ends.end(), {option->low, option->high});
  }
  const auto count = static_cast<double>(rows.size());
  if (ends.empty()) return {};
  const auto [least, most] = std::ranges::minmax(ends);
  Plot plot(
      most < 20 * least ? Axis{0, most * 1.05, FormatDuration} : LogAxis(ends, FormatDuration),
      {0, count}, 26 * static_cast<int>(rows.size()));
  double y = count + 0.5;
  for (const auto& [name, option] : rows) {
    plot.Label(--y, name);
    if (!option) continue;
    plot.Box({option->low, y - 0.2}, {option->high, y + 0.2}, 0,
             Format("{} to {}", FormatDuration(option->low), FormatDuration(option->high)), 0.3);
    plot.Dot({option->seconds, y}, 6, 0, FormatDuration(option->seconds));
  }
  return plot.Draw("The time of each option, with its interval");
}

Html SplitChart(const assess::Assessment& assessment) {
  const model::WallSplit& split = assessment.split;
  if (assessment.run.observed.span_ns == 0 || split.Total() <= 0) return {};
  Plot plot({0, split.Total()}, {0, 1}, 28, 0);
  std::vector<std::string> names;
  double start = 0;
  for (const auto& [what, seconds] : {std::pair{"kernels", split.kernel},
                                      {"copies", split.copy},
                                      {"launches", split.launch},
                                      {"contexts and allocations", split.setup},
                                      {"host", split.host},
                                      {"sadvise itself", split.overhead}}) {
    const std::string name = seconds > 0 ? Format("{} {} ({})", what, FormatDuration(seconds),
                                                  FormatShare(seconds / split.Total()))
                                         : "";
    if (seconds > 0)
      plot.Box({start, 0}, {start + seconds, 1}, static_cast<int>(names.size()), name);
    names.push_back(name);
    start += seconds;
  }
  return plot.Draw("The parts of the wall time") += Legend(names);
}

Html CopiesChart(const assess::Assessment& assessment) {
  const GpuProfile& gpu = assessment.projections.gpu;
  std::vector<CopyGroup> groups = assessment.run.work.copies;
  std::erase_if(groups, [](const CopyGroup& group) {
    return group.direction > Direction::kD2h || group.tally.bytes == 0 || group.tally.count == 0;
  });
  if (groups.empty() || gpu.link.empty()) return {};
  const auto point = [&](Direction direction, HostMemory memory, double bytes) {
    return Point{bytes, bytes / model::CopySeconds(gpu, direction, memory, bytes)};
  };
  const auto colour = [](HostMemory memory) { return memory == HostMemory::kPinned ? 0 : 1; };
  const auto seconds = [&](const CopyGroup& group) {
    return Seconds(group.tally.ns) +
           static_cast<double>(group.tally.count) * model::LatencySeconds(gpu);
  };
  const auto fastest = point(Direction::kD2h, HostMemory::kPinned, 1e12).y;
  Plot plot(LogAxis({1, 1 << 29}, FormatBytes, 32),
            {0, std::max(fastest, point(Direction::kH2d, HostMemory::kPinned, 1e12).y) * 1.15,
             [](double rate) { return Format("{:g} GB/s", rate / 1e9); }},
            190);
  for (const HostMemory memory : {HostMemory::kPinned, HostMemory::kPageable}) {
    for (const Direction direction : {Direction::kH2d, Direction::kD2h}) {
      std::vector<Point> curve;
      for (int bits = 0; bits <= 30; ++bits)
        curve.push_back(point(direction, memory, std::ldexp(1, bits)));
      plot.Line(curve, colour(memory), direction == Direction::kD2h);
    }
  }
  const double most_seconds = seconds(std::ranges::max(groups, {}, seconds));
  for (const CopyGroup& group : groups) {
    const double bytes =
        static_cast<double>(group.tally.bytes) / static_cast<double>(group.tally.count);
    plot.Dot(point(group.direction, group.host_memory, bytes),
             2 + 10 * std::sqrt(seconds(group) / most_seconds), colour(group.host_memory),
             Format("{} × about {} {} the GPU, {} on the device", FormatCount(group.tally.count),
                    FormatBytes(bytes), group.direction == Direction::kH2d ? "to" : "from",
                    FormatDuration(Seconds(group.tally.ns))));
  }
  Html chart =
      Tag("p class=soft",
          "The lines are what the calibrated link delivers for one copy of each size: solid to the "
          "GPU, dashed from it. The circles mark the sizes of this run's copies on them, larger "
          "for more time.");
  return (chart += plot.Draw("Copy sizes on the link's curve")) +=
         Legend({"pinned host memory, which the GPU reads directly", "ordinary host memory"});
}

}  // namespace sadvise::report
