#include <algorithm>
#include <cmath>

#include "advisor/model/curves.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

Content CopiesContent(const assess::Assessment& assessment) {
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
  Chart chart{
      .title = "Copy sizes on the link's curve",
      .caption =
          "The lines are what the calibrated link delivers for one copy of each size: solid to the "
          "GPU, dashed from it. The circles mark the sizes of this run's copies on them, larger "
          "for more time.",
      .x = LogAxis({1, 1 << 29}, FormatBytes, 32),
      .y = {0, std::max(fastest, point(Direction::kH2d, HostMemory::kPinned, 1e12).y) * 1.15,
            [](double rate) { return Format("{:g} GB/s", rate / 1e9); }},
      .height = 190,
      .legend = {"pinned host memory, which the GPU reads directly", "ordinary host memory"}};
  for (const HostMemory memory : {HostMemory::kPinned, HostMemory::kPageable}) {
    for (const Direction direction : {Direction::kH2d, Direction::kD2h}) {
      std::vector<Point> curve;
      for (int bits = 0; bits <= 30; ++bits)
        curve.push_back(point(direction, memory, std::ldexp(1, bits)));
      chart.Add(Line{curve, colour(memory), direction == Direction::kD2h});
    }
  }
  const double most_seconds = seconds(std::ranges::max(groups, {}, seconds));
  for (const CopyGroup& group : groups) {
    const double bytes =
        static_cast<double>(group.tally.bytes) / static_cast<double>(group.tally.count);
    chart.Add(
        Dot{point(group.direction, group.host_memory, bytes),
            2 + 10 * std::sqrt(seconds(group) / most_seconds), colour(group.host_memory),
            Format("{} × about {} {} the GPU, {} on the device", FormatCount(group.tally.count),
                   FormatBytes(bytes), group.direction == Direction::kH2d ? "to" : "from",
                   FormatDuration(Seconds(group.tally.ns)))});
  }
  return {"Copies and the link", {chart}};
}

}  // namespace

const Section kCopiesSection{CopiesContent};

}  // namespace sadvise::report
