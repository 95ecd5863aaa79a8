// When to hold back the job's calls, and for how long, once a window is due to open or close.
//
// Most jobs leave the GPU idle as they return from a wait, and a quick check then costs
// microseconds. A job that never does is held back until its queue of work has drained. That costs
// little if the GPU is at work, but the whole hold is lost if a kernel waits for the host. So holds
// start short, and long ones are rare.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <optional>

namespace sadvise::inject::core {

// Any thread may ask. Only one thread at a time may call Failed or Done.
class HoldSchedule {
 public:
  static constexpr std::uint64_t kQuickCheckNs = 200'000;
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
  std::optional<std::uint64_t> LongestWaitNs(bool after_wait, std::uint64_t now_ns) const {
    if (OverdueNs(now_ns) >= kDrainAfterNs && now_ns >= next_drain_ns_) return drain_ns_.load();
    if (due() && after_wait && now_ns >= next_quick_check_ns_) return kQuickCheckNs;
    return std::nullopt;
  }

  // A hold did not find the GPU idle.
  void Failed(std::uint64_t longest_wait_ns, std::uint64_t now_ns) {
    next_quick_check_ns_ =
        now_ns + std::clamp(OverdueNs(now_ns) / 16, 10 * kQuickCheckNs, kRarestQuickCheckNs);
    if (longest_wait_ns == kQuickCheckNs) return;
    const bool longest = longest_wait_ns == kLongestDrainNs;
    next_drain_ns_ =
        now_ns + (longest ? kLongestDrainNs * kPauseFactorAfterLongest : kDrainAfterNs);
    drain_ns_ = std::min(4 * longest_wait_ns, kLongestDrainNs);
  }

  // The window has opened or closed.
  void Done() {
    due_since_ns_ = 0;
    next_quick_check_ns_ = next_drain_ns_ = 0;
    drain_ns_ = kFirstDrainNs;
  }

 private:
  static constexpr std::uint64_t kFirstDrainNs = 16'000'000;
  static constexpr std::uint64_t kDrainAfterNs = 30'000'000;
  static constexpr std::uint64_t kRarestQuickCheckNs = 500'000'000;
  static constexpr std::uint64_t kPauseFactorAfterLongest =
      250;  // which keeps it to 0.4 % of the time

  std::atomic<std::uint64_t> due_since_ns_ = 0;
  std::atomic<std::uint64_t> next_quick_check_ns_ = 0;
  std::atomic<std::uint64_t> next_drain_ns_ = 0;
  std::atomic<std::uint64_t> drain_ns_ = kFirstDrainNs;
};

}  // namespace sadvise::inject::core
