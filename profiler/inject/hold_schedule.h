// When to try for an idle device, and for how long, once a window is due to open or close.
//
// Most jobs leave the device idle as they return from a wait, and a glance then costs microseconds.
// One that never does is held up while its queue runs empty. That costs little if the device is at
// work, but all of it if a kernel waits for the host: so holds start short, and long ones are rare.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

namespace sadvise::inject {

// Any thread may ask. Changes are made by one at a time, but for MakeDue.
class HoldSchedule {
 public:
  static constexpr std::uint64_t kGlanceNs = 200'000;
  static constexpr std::uint64_t kLongestDrainNs = 256'000'000;

  bool due() const { return due_since_ns_.load(std::memory_order_relaxed) != 0; }
  std::uint64_t OverdueNs(std::uint64_t now_ns) const {
    const std::uint64_t since_ns = due_since_ns_;
    return since_ns != 0 && now_ns > since_ns ? now_ns - since_ns : 0;
  }
  void MakeDue(std::uint64_t now_ns) {
    if (!due()) due_since_ns_ = now_ns;
  }

  // How long to hold the job after a call, if at all.
  std::optional<std::uint64_t> PatienceNs(bool after_wait, std::uint64_t now_ns) const {
    if (OverdueNs(now_ns) >= kWaitForAWaitNs && now_ns >= next_drain_ns_) return drain_ns_.load();
    if (due() && after_wait && now_ns >= next_glance_ns_) return kGlanceNs;
    return std::nullopt;
  }

  void Failed(std::uint64_t patience_ns, std::uint64_t now_ns) {
    next_glance_ns_ = now_ns + std::clamp(OverdueNs(now_ns) / 16, 10 * kGlanceNs, kRarestGlanceNs);
    if (patience_ns == kGlanceNs) return;
    const bool longest = patience_ns == kLongestDrainNs;
    next_drain_ns_ = now_ns + (longest ? kLongestDrainNs * kPauseAfterLongest : kWaitForAWaitNs);
    drain_ns_ = std::min(4 * patience_ns, kLongestDrainNs);
  }

  void Done() {
    due_since_ns_ = 0;
    next_glance_ns_ = next_drain_ns_ = 0;
    drain_ns_ = kFirstDrainNs;
  }

 private:
  static constexpr std::uint64_t kFirstDrainNs = 16'000'000;
  static constexpr std::uint64_t kWaitForAWaitNs = 30'000'000;
  static constexpr std::uint64_t kRarestGlanceNs = 500'000'000;
  static constexpr std::uint64_t kPauseAfterLongest = 250;  // which keeps it to 0.4 % of the time

  std::atomic<std::uint64_t> due_since_ns_ = 0;
  std::atomic<std::uint64_t> next_glance_ns_ = 0;
  std::atomic<std::uint64_t> next_drain_ns_ = 0;
  std::atomic<std::uint64_t> drain_ns_ = kFirstDrainNs;
};

}  // namespace sadvise::inject
