#include "common/reduce/recent_events.h"

#include <algorithm>
#include <map>

#include "common/base/result.h"

namespace sadvise::reduce {

void RecentEvents::Put(Latest& latest, const Entry& entry) const {
  if (entry.time.start_ns < latest.forgotten_until_ns) return;
  latest.entries.push_back(entry);
  if (latest.entries.size() == 2 * capacity_) latest = Trimmed(std::move(latest));
}

RecentEvents::Latest RecentEvents::Trimmed(Latest latest) const {
  if (latest.entries.size() <= capacity_) return latest;
  const auto kept = latest.entries.end() - static_cast<std::ptrdiff_t>(capacity_);
  std::ranges::nth_element(latest.entries, kept - 1, {},
                           [](const Entry& entry) { return entry.time.start_ns; });
  latest.forgotten_until_ns = (kept - 1)->time.start_ns;
  latest.entries.erase(latest.entries.begin(), kept);
  return latest;
}

Timeline RecentEvents::Recorded() const {
  if (on_devices_.entries.empty()) return {};
  const Latest on_devices = Trimmed(on_devices_);
  const Latest calls = Trimmed(calls_);
  Timeline timeline;
  std::map<std::string, std::uint32_t> numbers;
  const auto number = [&](const std::string& name) {
    const auto [entry, is_new] = numbers.emplace(name, numbers.size());
    if (is_new) timeline.names.push_back(name);
    return entry->second;
  };
  // Records come later than calls, so in a checkpoint the calls may all lie past them.
  const bool calls_fit = std::ranges::any_of(on_devices.entries, [&](const Entry& entry) {
    return entry.time.start_ns > calls.forgotten_until_ns;
  });
  const std::uint64_t from_ns =
      std::max(on_devices.forgotten_until_ns, calls_fit ? calls.forgotten_until_ns : 0);
  for (const Entry& entry : on_devices.entries) {
    if (entry.time.start_ns < from_ns) continue;
    timeline.events.push_back(
        {number(Format("GPU {} stream {}", entry.queue.device, entry.queue.stream)),
         number(std::string(entry.name)), entry.time.start_ns, entry.time.Ns()});
  }
  for (const Entry& entry : calls.entries) {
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

}  // namespace sadvise::reduce
