#include <algorithm>
#include <map>
#include <span>

#include "advisor/model/kernel_names.h"
#include "advisor/report/section.h"
#include "common/base/quantities.h"
#include "common/base/units.h"

namespace sadvise::report {
namespace {

constexpr std::size_t kMostLanes = 12;
constexpr std::size_t kMostEvents = 400;

int ColourOfEvent(const std::string& name) {
  const auto call = ParseName<CallKind>(name);
  if (name.starts_with("copy")) return 1;
  if (!call || call == CallKind::kMemset) return 0;
  if (call == CallKind::kWait) return 4;
  return call <= CallKind::kGraphLaunch ? 2 : 3;
}

std::optional<Chart> EventsChart(const Run& run) {
  if (run.timelines.empty()) return std::nullopt;
  const Timeline& timeline = run.timelines.front();
  // From the middle: a process's last events are often those of its shutdown.
  const std::size_t count = std::min(timeline.events.size(), kMostEvents);
  const std::span events =
      std::span(timeline.events).subspan((timeline.events.size() - count) / 2, count);
  std::map<std::string, double> lanes;
  std::uint64_t end_ns = 0;
  for (const TimelineEvent& event : events) {
    if (lanes.size() < kMostLanes) lanes.emplace(timeline.names[event.lane], 0);
    end_ns = std::max(end_ns, event.start_ns + event.ns);
  }
  const auto at = [&](std::uint64_t ns) { return Seconds(ns) - Seconds(events.front().start_ns); };
  auto y = static_cast<double>(lanes.size());
  Chart chart{.title = "Events on the GPU and the host",
              .caption = Format("{} of the last events that were traced, in one process.",
                                FormatCount(count)),
              .x = {0, at(end_ns), FormatDuration},
              .y = {0, y},
              .height = 24 * static_cast<int>(lanes.size()),
              .left_margin = 150,
              .legend = {"kernel", "copy", "launch", "allocation or set-up", "wait"}};
  for (auto& [name, lane] : lanes) chart.Add(LeftLabel{lane = y-- - 0.5, name});
  for (const TimelineEvent& event : events) {
    const auto lane = lanes.find(timeline.names[event.lane]);
    if (lane == lanes.end()) continue;
    const std::string& name = timeline.names[event.name];
    chart.Add(Box{{at(event.start_ns), lane->second - 0.35},
                  {at(event.start_ns + event.ns), lane->second + 0.35},
                  ColourOfEvent(name),
                  Format("{}, {}", model::FunctionName(name), FormatDuration(Seconds(event.ns)))});
  }
  return chart;
}

Content LastEventsContent(const assess::Assessment& assessment) {
  Content content{"A close look at the last steps"};
  content.Add(EventsChart(assessment.run));
  return content;
}

}  // namespace

const Section kLastEventsSection{LastEventsContent};

}  // namespace sadvise::report
