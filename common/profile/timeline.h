// The last events that were traced in a process, one by one.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sadvise::inline profile {

inline constexpr std::size_t kMaxTimelines = 8;  // of a run

struct TimelineEvent {
  std::uint32_t lane = 0;  // indexes into Timeline::names, as does `name`
  std::uint32_t name = 0;
  std::uint64_t start_ns = 0;  // since Timeline::start_unix_ns
  std::uint64_t ns = 0;
};

struct Timeline {
  std::uint64_t start_unix_ns = 0;
  std::vector<std::string> names;
  std::vector<TimelineEvent> events;  // by start
};

}  // namespace sadvise::inline profile
