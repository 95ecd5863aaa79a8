#include <algorithm>

#include "advisor/model/kernel_names.h"
#include "advisor/report/report.h"
#include "common/base/json.h"

namespace sadvise::report {
namespace {

// The slices of one thread must nest, but kernels of one stream can overlap. Such a slice goes on a
// further thread of the same name.
void AddSlices(const Timeline& timeline, std::size_t process, std::uint64_t origin_ns, Json& list) {
  struct Track {
    std::uint32_t lane = 0;
    std::uint64_t busy_until_ns = 0;
  };
  std::vector<Track> tracks;
  for (const TimelineEvent& event : timeline.events) {
    const auto free = std::ranges::find_if(tracks, [&](const Track& track) {
      return track.lane == event.lane && track.busy_until_ns <= event.start_ns;
    });
    const auto index = static_cast<std::size_t>(free - tracks.begin());
    const std::size_t thread = (process << 16) + index;
    if (index == tracks.size()) {
      tracks.push_back({event.lane});
      list.push_back({{"ph", "M"},
                      {"pid", process},
                      {"tid", thread},
                      {"name", "thread_name"},
                      {"args", {{"name", timeline.names[event.lane]}}}});
    }
    tracks[index].busy_until_ns = event.start_ns + event.ns;
    list.push_back(
        {{"ph", "X"},
         {"pid", process},
         {"tid", thread},
         {"name", model::Demangled(timeline.names[event.name])},
         {"ts", static_cast<double>(timeline.start_unix_ns - origin_ns + event.start_ns) / 1000},
         {"dur", static_cast<double>(event.ns) / 1000}});
  }
}

}  // namespace

std::string ReportPerfetto(const assess::Assessment& assessment) {
  const std::vector<Timeline>& timelines = assessment.run.timelines;
  std::uint64_t origin_ns = UINT64_MAX;
  for (const Timeline& timeline : timelines)
    origin_ns = std::min(origin_ns, timeline.start_unix_ns);
  Json events = Json::array();
  std::size_t process = 0;
  for (const Timeline& timeline : timelines) {
    events.push_back({{"ph", "M"},
                      {"pid", ++process},
                      {"name", "process_name"},
                      {"args", {{"name", "CUDA process"}}}});
    AddSlices(timeline, process, origin_ns, events);
  }
  return Dump({{"displayTimeUnit", "ns"}, {"traceEvents", events}}) + "\n";
}

}  // namespace sadvise::report
