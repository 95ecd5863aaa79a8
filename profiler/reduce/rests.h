// The stretches in which a job leaves its GPU alone for long enough that NVML reads zero. They are
// measured alike in a window, from its calls, and in a gap, from NVML, so that the two compare.
#pragma once

#include <algorithm>
#include <cstdint>

#include "profiler/format/trace.h"
#include "profiler/reduce/events.h"

namespace sadvise {

// On an H200, NVML gives a new reading every 0.2 s, which is of the last 0.1 s alone. Other GPUs
// are documented to take a sixth of a second to a second.
inline constexpr std::uint64_t kNvmlPeriodNs = 200'000'000;
inline constexpr std::uint64_t kNvmlViewNs = 100'000'000;

// On average: NVML sees a short pause only if a view happens to fit inside it.
constexpr std::uint64_t RestNsOf(std::uint64_t pause_ns) {
  const std::uint64_t spare_ns = std::max(pause_ns, kNvmlViewNs) - kNvmlViewNs;
  return spare_ns + kNvmlViewNs * std::min(spare_ns, kNvmlPeriodNs) / kNvmlPeriodNs;
}

class RestsInGap {
 public:
  // NVML's busy share, read `ns` after the reading before.
  void Add(unsigned busy_percent, std::uint64_t ns) {
    // The first zero comes only when a whole view has been idle.
    if (busy_percent == 0) total_ += resting_ ? Tally{0, 0, ns} : Tally{1, 0, ns + kNvmlViewNs};
    resting_ = busy_percent == 0;
    not_busy_ns_ += ns - ns * std::min(busy_percent, 100U) / 100;
  }

  // Bursts that each fit in one view would else be left no time at all.
  Tally total() const { return {total_.count, 0, std::min(total_.ns, not_busy_ns_)}; }

 private:
  Tally total_;
  std::uint64_t not_busy_ns_ = 0;
  bool resting_ = false;
};

class RestsInWindow {
 public:
  // If the job is known to rest, a wait for its first call is the end of a rest, however short.
  RestsInWindow(std::uint64_t start_ns, bool known_to_rest)
      : last_ns_(start_ns), began_earlier_(known_to_rest) {}

  void Add(Interval call) {
    ns_ = NsUntil(call.start_ns);
    last_ns_ = std::max(last_ns_, call.end_ns);
    began_earlier_ = false;
  }

  std::uint64_t NsUntil(std::uint64_t now_ns) const {
    const std::uint64_t pause_ns = std::max(now_ns, last_ns_) - last_ns_;
    return ns_ + (began_earlier_ ? pause_ns : RestNsOf(pause_ns));
  }

 private:
  std::uint64_t ns_ = 0;
  std::uint64_t last_ns_;
  bool began_earlier_;
};

}  // namespace sadvise
