// The whole run, in charts that share their axis of time.
#include <algorithm>
#include <bit>

#include "advisor/report/host_words.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostGpusDrawn = 6;
constexpr int kMargin = 100;
constexpr int kLanePixels = 22;

double SinceStart(const Run& run, std::uint64_t unix_ns) {
  return Seconds(unix_ns - std::min(unix_ns, run.start_unix_ns));
}

Chart OverTheRun(const Run& run, const char* caption, Axis y, int height) {
  return {.title = caption,
          .caption = caption,
          .x = {0, SinceStart(run, run.end_unix_ns), FormatDuration},
          .y = std::move(y),
          .height = height,
          .left_margin = kMargin};
}

std::optional<Chart> BusyChart(const Run& run) {
  Chart chart = OverTheRun(run, "How busy each GPU was, by the driver's count.",
                           {0, 100, [](double percent) { return FormatShare(percent / 100); }}, 90);
  std::size_t drawn = 0;
  for (const GpuReading& gpu : run.usage.gpus) {
    if (gpu.busy.percent.size() < 2 || drawn == kMostGpusDrawn) continue;
    std::vector<Point> line;
    for (const unsigned percent : gpu.busy.percent) {
      line.push_back({gpu.busy.step_seconds * (static_cast<double>(line.size()) + 0.5),
                      static_cast<double>(percent)});
    }
    chart.Add(Line{line, static_cast<int>(drawn++)});
  }
  if (drawn == 0) return std::nullopt;
  return chart;
}

std::optional<Chart> UsageChart(const Run& run, const char* caption,
                                double (*value)(const HostStep&), std::string (*label)(double)) {
  Chart chart = OverTheRun(run, caption, {0, 0, label}, 70);
  for (const NodeProfile& node : run.node_profiles) {
    Line line{.colour = 3};
    for (const HostStep& step : node.profile.steps) {
      const double steps = static_cast<double>(line.points.size()) + 0.5;
      line.points.push_back(
          {SinceStart(run, node.profile.start_unix_ns) + steps * node.profile.step_seconds,
           value(step)});
      chart.y.high = std::max(chart.y.high, 1.1 * value(step));
    }
    if (line.points.size() > 1) chart.Add(std::move(line));
  }
  if (chart.marks.empty() || chart.y.high <= 0) return std::nullopt;
  return chart;
}

// A stack's time is spread evenly over the steps in which it was seen.
void DrawActivities(const Run& run, const HostProfile& profile, Chart& chart) {
  const model::StackReader reader(profile, run.resources.gpus > 0);
  std::array<std::map<model::HostActivity, double>, kHostSteps> steps;
  for (const StackGroup& stack : profile.stacks) {
    const model::HostActivity activity = reader.Read(stack).activity;
    for (std::size_t i = 0; i < kHostSteps && !stack.worker; ++i) {
      if ((stack.time.steps >> i & 1) != 0)
        steps.at(i)[activity] += Seconds(stack.time.ns) / std::popcount(stack.time.steps);
    }
  }
  double x = SinceStart(run, profile.start_unix_ns);
  for (const auto& step : steps) {
    double total = 0;
    for (const auto& [activity, seconds] : step) total += seconds;
    double y = 0;
    for (const auto& [activity, seconds] : step) {
      if (seconds <= 0) continue;
      chart.Add(Box{{x, y},
                    {x + profile.step_seconds, y + seconds / total},
                    ColourOf(activity),
                    DescribeActivity(activity)});
      y += seconds / total;
    }
    x += profile.step_seconds;
  }
}

std::optional<Chart> ActivityChart(const Run& run) {
  Chart chart = OverTheRun(run, "What the host did.", {0, 1}, 44);
  chart.legend = ActivityLegend();
  for (const NodeProfile& node : run.node_profiles) {
    if (node.host == run.node_profiles.front().host) DrawActivities(run, node.profile, chart);
  }
  if (chart.marks.empty()) return std::nullopt;
  return chart;
}

std::optional<Chart> RanksChart(const Run& run) {
  if (run.phases.empty()) return std::nullopt;
  auto y = static_cast<double>(run.phases.size());
  Chart chart = OverTheRun(run,
                           "The processes that used CUDA, and their phases. The darker, the more "
                           "their kernels ran.",
                           {0, y}, kLanePixels * static_cast<int>(run.phases.size()));
  for (const ProcessPhases& process : run.phases) {
    const auto draw = [&](std::uint64_t start_ns, std::uint64_t end_ns, double half_height,
                          double share) {
      chart.Add(Box{{SinceStart(run, start_ns), y - 0.5 - half_height},
                    {SinceStart(run, end_ns), y - 0.5 + half_height},
                    0,
                    Format("kernels ran {} of the time", FormatShare(share)),
                    0.15 + 0.85 * std::min(share, 1.0)});
    };
    chart.Add(LeftLabel{
        y - 0.5, process.rank ? Format("rank {}", *process.rank) : Format("pid {}", process.pid)});
    draw(process.life.start_unix_ns, process.life.end_unix_ns, process.phases.empty() ? 0.35 : 0.08,
         process.kernel_share);
    for (const Phase& phase : process.phases) {
      if (phase.untraced_ns > 0)
        draw(phase.start_unix_ns, phase.end_unix_ns, 0.35,
             Seconds(phase.kernel_ns) / Seconds(phase.untraced_ns));
    }
    --y;
  }
  return chart;
}

Content TimelineContent(const assess::Assessment& assessment) {
  const Run& run = assessment.run;
  Content content{"The whole run"};
  content.Add(BusyChart(run));
  content.Add(ActivityChart(run));
  content.Add(RanksChart(run));
  content.Add(UsageChart(
      run, "Cores in use.", [](const HostStep& step) { return step.cores; }, FormatRoughly));
  content.Add(UsageChart(
      run, "The host's memory in use.",
      [](const HostStep& step) { return static_cast<double>(step.memory_bytes) / (1 << 20); },
      [](double mebibytes) { return FormatRoughly(mebibytes) + " MiB"; }));
  return content;
}

}  // namespace

const Section kTimelineSection{TimelineContent};

}  // namespace sadvise::report
