#include "profiler/reduce/recent_events.h"

#include <algorithm>
#include <map>

#include "profiler/format/result.h"

namespace sadvise {

void RecentEvents::Put(Ring& ring, const Entry& entry) const {
  if (ring.entries.size() < capacity_) return ring.entries.push_back(entry);
  Entry& oldest = ring.entries[ring.next];
  ring.forgotten_until_ns = std::max(ring.forgotten_until_ns, oldest.time.start_ns);
  oldest = entry;
  if (++ring.next == capacity_) ring.next = 0;
}

Timeline RecentEvents::Recorded() const {
  if (on_devices_.entries.empty()) return {};
  Timeline timeline;
  std::map<std::string, std::uint32_t> numbers;
  const auto number = [&](const std::string& name) {
    const auto [entry, is_new] = numbers.emplace(name, numbers.size());
    if (is_new) timeline.names.push_back(name);
    return entry->second;
  };
  // Records come later than calls, so in a checkpoint the calls may all lie past them.
  const bool calls_fit = std::ranges::any_of(on_devices_.entries, [&](const Entry& entry) {
    return entry.time.start_ns > calls_.forgotten_until_ns;
  });
  const std::uint64_t from_ns =
      std::max(on_devices_.forgotten_until_ns, calls_fit ? calls_.forgotten_until_ns : 0);
  for (const Entry& entry : on_devices_.entries) {
    if (entry.time.start_ns < from_ns) continue;
    timeline.events.push_back(
        {number(Format("GPU {} stream {}", entry.queue.device, entry.queue.stream)),
         number(std::string(entry.name)), entry.time.start_ns, entry.time.Ns()});
  }
  for (const Entry& entry : calls_.entries) {
    if (!calls_fit || entry.time.start_ns < from_ns) continue;
    timeline.events.push_back({number(Format("host thread {}", entry.queue.stream)),
                               number(std::string(entry.name)), entry.time.start_ns,
                               entry.time.Ns()});
  }
  std::ranges::sort(timeline.events, {}, &TimelineEvent::start_ns);
  if (!timeline.events.empty()) timeline.start_unix_ns = timeline.events.front().start_ns;
  for (TimelineEvent& event : timeline.events) event.start_ns -= timeline.start_unix_ns;
  return timeline;
}

}  // namespace sadvise
